"""The host's editor for rules files: examples, checking, and starting a game from the text."""

from dataclasses import dataclass
from typing import Literal

from flask import Blueprint, Response, request

from tablecam.computer.quick_battle import quick_battle
from tablecam.errors import InputError
from tablecam.files import text_of
from tablecam.model import Model
from tablecam.play.rules_files import empty_game, rules_from, text_in
from tablecam.printing.tags import black_square_mm
from tablecam.rules.wording import counted
from tablecam.server.access import current_server, host_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.setup.parts import current_camera_setup
from tablecam.skirmish.examples import example_texts
from tablecam.skirmish.rulebook.checks import warnings_about
from tablecam.skirmish.rulebook.reading import MAX_RULES_CHARACTERS, Mistake, RulesFileError, rulebook_of

blueprint = Blueprint("rules_files", __name__, url_prefix="/ui/rules")

_MOST_BYTES = 1_000_000
"""Room for the longest rules file in any encoding, or as JSON text."""
_MOST_WARNINGS = 5
_SOURCE = "The rules"


@dataclass(frozen=True)
class RulesText:
    title: str
    text: str


@dataclass(frozen=True)
class RulesFilesView:
    examples: list[RulesText]
    of_the_open_game: RulesText | None


@dataclass(frozen=True)
class RulesCheck:
    mistakes: tuple[Mistake, ...] = ()
    warnings: tuple[str, ...] = ()
    title: str = ""
    summary: str = ""


class _Draft(Model):
    text: str


class _NewGame(_Draft):
    start: Literal["ready-forces", "empty-table"]


@blueprint.before_request
def _limit_the_size() -> None:
    request.max_content_length = _MOST_BYTES


@blueprint.get("")
@host_only
def list_texts() -> Response:
    now = current_server().match.now
    examples = [RulesText(rulebook_of(text).title, text) for text in example_texts().values()]
    in_play = text_in(now.state)
    return json_response(RulesFilesView(examples, RulesText(now.rules.title, in_play) if in_play else None))


@blueprint.post("/read")
@host_only
def read() -> Response:
    """An uploaded file's text, however its editor saved it. It may still have mistakes."""
    name = request.args.get("name", "The file")
    text = text_of(request.get_data(), name)
    if len(text) > MAX_RULES_CHARACTERS:
        raise InputError(f"{name} is longer than {MAX_RULES_CHARACTERS:,} characters. Is it a rules file?")
    return json_response(RulesText(name, text))


@blueprint.post("/check")
@host_only
def check() -> Response:
    try:
        book = rulebook_of(_typed(body_as(_Draft)))
    except RulesFileError as error:
        return json_response(RulesCheck(error.mistakes))
    warnings = [warning for profile in book.profiles.values() for warning in warnings_about(book, profile)]
    summary = f"{counted(len(book.profiles), 'profile')} and {counted(len(book.weapons), 'weapon')}"
    return json_response(RulesCheck((), tuple(warnings[:_MOST_WARNINGS]), book.title, summary))


@blueprint.post("/start")
@host_only
def start() -> Response:
    server, wanted = current_server(), body_as(_NewGame)
    rules = rules_from(_typed(wanted), _SOURCE)
    if wanted.start == "empty-table":
        state = empty_game(rules).but(name=rules.title, sides=("red", "blue"))
    elif server.demo_table:  # Its models are on the table already.
        state = server.scenario(rules, "demo")
    else:
        state = quick_battle(rules, black_square_mm(current_camera_setup().settings.sheets.studs))
    server.switch_to(server.saved_games.create(server.on_this_table(state)))
    return json_response({})


def _typed(draft: _Draft) -> str:
    """Pasted text gets the same tidying as a file's."""
    return text_of(draft.text.encode(), _SOURCE)
