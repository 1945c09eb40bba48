"""The rules files that ship with tablecam. A file's name, without its ending, is its game's id."""

from collections.abc import Mapping
from functools import cache
from importlib import resources

OWN_RULES_ID = "rules-file"
"""The `rules` of a game whose file is none of the examples."""


@cache
def example_texts() -> Mapping[str, str]:
    files = sorted(resources.files(__name__).iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): file.read_text(encoding="utf-8")
        for file in files
        if file.name.endswith(".toml")
    }
