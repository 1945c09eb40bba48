"""The names that a rules file gives to its profiles, weapons, stats and the rest."""

from tablecam.model import normalise_key


def key_of(name: str) -> str:
    """One spelling for `Heavy Gun`, `heavy_gun` and `heavy-gun`: the last."""
    return normalise_key(name).replace("_", "-")


def in_words(key: str) -> str:
    """`heavy-gun` as `Heavy gun`. A name with capitals, such as `T-Rex`, keeps its hyphens."""
    words = key.replace("_", " ").replace("-", " " if key.islower() else "-").strip()
    return words[:1].upper() + words[1:]
