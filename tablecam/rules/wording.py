"""Small phrases that every game's messages need."""


def counted(count: int, noun: str) -> str:
    """`1 action`, `2 actions`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
