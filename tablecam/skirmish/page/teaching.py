"""Help and the coach's words for one rules file."""

import re

from tablecam.skirmish.page import wording
from tablecam.skirmish.state import Skirmish


def manual(state: Skirmish) -> str:
    """The page that it links to explains each rule that an objection cites."""
    book = state.book
    meanings = [row for sheet in wording.explanations(book) for row in sheet.rows]
    return "\n\n".join(
        [
            _plain(book.credit),
            *wording.course_of_play(state),
            "Profiles and weapons are in the menu, under The rules. See [how it plays](rules-file.md).",
            "## Your first turn",
            "\n".join(f"- **{topic}.** {words}" for topic, words in _lessons(state).items()),
            "## Terms" if meanings else "",
            "\n".join(
                ["| Term | Meaning |", "|---|---|", *(f"| {_plain(a)} | {_plain(b)} |" for a, b in meanings)]
                if meanings
                else []
            ),
        ]
    )


def _lessons(state: Skirmish) -> dict[str, str]:
    lessons = {"Goal": "Take out the enemy, and keep your own units alive."}
    if any(profile.templates for profile in state.book.profiles.values()):
        lessons["Move"] = "Put the model at the tip of a green arrow, facing along it. Then confirm."
    else:
        lessons["Move"] = "Move the model anywhere in the green area. Then confirm."
    if state.book.turns == "alternating":
        lessons["End"] = "One unit acts at a time. End the turn, and the enemy plays one of theirs."
    return lessons


def _plain(text: str) -> str:
    """Players' own words, kept from being read as Markdown."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
