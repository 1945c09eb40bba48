"""From a rules file's text to its rulebook, or to its mistakes, each by line and cause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from tablecam.documents import parse_text
from tablecam.errors import InputError
from tablecam.model import FieldProblem, FormError, normalise_key
from tablecam.rules.tabletop.length_units import unit_named_in
from tablecam.skirmish.rulebook.checks import problems_in
from tablecam.skirmish.rulebook.lines import line_of
from tablecam.skirmish.rulebook.schema import Rulebook

MAX_RULES_CHARACTERS = 64_000

_MOST_MISTAKES_SHOWN = 5
_UNNAMED = "The rules file"


@dataclass(frozen=True)
class Mistake:
    line: int | None
    cause: str


class RulesFileError(InputError):
    def __init__(self, mistakes: Sequence[Mistake], source: str = _UNNAMED) -> None:
        self.mistakes = tuple(mistakes)
        super().__init__("\n".join(_in_a_sentence(mistake, source) for mistake in mistakes))


def read_rulebook(text: str, source: str) -> Rulebook:
    try:
        return rulebook_of(text)
    except RulesFileError as error:
        raise RulesFileError(error.mistakes, source) from None


@lru_cache(maxsize=16)
def rulebook_of(text: str) -> Rulebook:
    """A game holds only its rules' text, and asks for this at every step."""
    if len(text) > MAX_RULES_CHARACTERS:
        raise RulesFileError([Mistake(None, f"it is longer than {MAX_RULES_CHARACTERS:,} characters.")])
    try:
        document = parse_text(_without_fence(text), "it")
    except InputError as error:
        place = re.search(r"line (\d+)", str(error))
        raise RulesFileError([Mistake(int(place[1]) if place else None, str(error))]) from None
    if {"rules", "start"} & set(map(normalise_key, document)):
        raise RulesFileError([Mistake(None, "it is a game file or a saved game, not a rules file.")])
    try:
        book = Rulebook.parse(document, unit_mm=unit_named_in(document, "measure_in").mm)
        problems = list(islice(problems_in(book), _MOST_MISTAKES_SHOWN))
    except FormError as error:
        problems = error.problems
    except InputError as error:
        problems = [FieldProblem((), str(error))]
    if problems:
        mistakes = dict.fromkeys(_located(problem, text) for problem in problems)
        raise RulesFileError(sorted(mistakes, key=lambda mistake: mistake.line or 0))
    return book


def _without_fence(text: str) -> str:
    """Rules copied from a forum often come inside a Markdown fence. Every line keeps its number."""
    fenced = re.fullmatch(r"(\s*)```\w*(\s.*)```", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def _located(problem: FieldProblem, text: str) -> Mistake:
    # No one typed a base's `length` and `width`, or pydantic's mark for a fault in a key.
    path = problem.path[:3] if "base" in problem.path[2:3] else problem.path
    path = tuple(step for step in path if step != "[key]")
    # The path of an unknown key stops at its table.
    stray_key = re.match(r"unknown key '([^']*)'", problem.cause)
    line = line_of(text, (*path, stray_key[1]) if stray_key else path)
    place = "".join(f" #{step + 1}" if isinstance(step, int) else f" > {step:.60}" for step in path)
    return Mistake(line, ": ".join(filter(None, [place.removeprefix(" > "), problem.cause])))


def _in_a_sentence(mistake: Mistake, source: str) -> str:
    return f"{source}, line {mistake.line}: {mistake.cause}" if mistake.line else f"{source}: {mistake.cause}"
