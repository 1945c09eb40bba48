"""A whole game as one JSON file: its start, its log and its pictures."""

import json
from collections.abc import Iterable
from copy import deepcopy

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tablecam.errors import InputError
from tablecam.files import parse_document
from tablecam.play.album import BUDGET_BYTES, MAX_CLOSE_UPS
from tablecam.play.changes import Document, MismatchError
from tablecam.play.entries import Entry
from tablecam.play.gamefile import parse_stored_game
from tablecam.play.history import replay
from tablecam.play.pictures import WholePicture
from tablecam.play.store import SAVE_FORMAT
from tablecam.rules.state import AnyState

MAX_EXPORT_BYTES = 64_000_000


class Export(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    start: Document
    entries: list[Entry] = Field(fail_fast=True)
    pictures: list[WholePicture] = Field([], fail_fast=True)
    keeps_pictures: bool = True

    def as_file(self) -> bytes:
        left_out = {"pictures", "keeps_pictures"} if self.keeps_pictures and not self.pictures else set()
        return json.dumps({"format": SAVE_FORMAT, **self.model_dump(mode="json", exclude=left_out)}).encode()


def export_file(start: Document, entries: Iterable[Entry]) -> bytes:
    return Export(start=start, entries=list(entries)).as_file()


def read_export(content: bytes, source: str) -> tuple[Export, AnyState] | None:
    return export_in(parse_document(content, source, MAX_EXPORT_BYTES, SAVE_FORMAT), source)


def export_in(document: Document, source: str) -> tuple[Export, AnyState] | None:
    """An export, checked, and the state that it leads to. `None` for some other kind of document."""
    if "start" not in document and "entries" not in document:
        return None
    try:
        export = Export.model_validate(document)
        final = deepcopy(export.start)
        _check(export)
        replay(final, export.entries)
    except MismatchError as error:
        raise InputError(f"{source} is damaged ({error!s:.200}). Export the game again.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{source} is damaged, or from a newer tablecam ({' > '.join(map(str, problem['loc'])):.80}: "
            f"{problem['msg'].lower()}). Export the game again, or update tablecam."
        ) from None
    parse_stored_game(export.start, source)
    return export, parse_stored_game(final, source)[1]


def _check(export: Export) -> None:
    if "rules" not in export.start:
        raise MismatchError("its start names no rules")
    if len({entry.request_id for entry in export.entries}) < len(export.entries):
        raise MismatchError("an entry is there twice")
    if sum(len(picture.jpeg) for picture in export.pictures) > BUDGET_BYTES:
        raise MismatchError(f"its pictures take more than {BUDGET_BYTES // 1_000_000} MB")
    if sum(picture.facts.is_close_up for picture in export.pictures) > MAX_CLOSE_UPS:
        raise MismatchError(f"it has more than {MAX_CLOSE_UPS} close-ups")
