"""What the host chose in the set-up, and the files in the data folder that remember it."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from tablecam.errors import InputError
from tablecam.files import FILE_FORMAT, read_document, write_atomically
from tablecam.model import Model
from tablecam.server.setup.anchor_layout import AnchorLayout
from tablecam.server.setup.length_fields import Unit
from tablecam.server.setup.sheets import Sheets
from tablecam.server.setup.tag_sizes import Plan
from tablecam.vision.lens import Lens
from tablecam.vision.table import Table

_Content = TypeVar("_Content")


class Preferences(Model):
    """The choices that change nothing but the set-up page itself."""

    step: Literal["camera", "print", "anchors", "join"] = "camera"
    unit: Unit = "cm"
    plan: Plan = Plan()
    sheets: Sheets = Sheets()


class SetupSettings(Preferences):
    source: str | None = None
    """As for `--source`. Empty for a table that is played from photos; None until one is chosen."""
    print_scale: Annotated[float, Field(ge=0.5, le=2)] = 1.0
    layout: AnchorLayout = AnchorLayout()
    lenses: dict[str, Lens] = Field(default_factory=dict)
    """By source."""
    address: str = ""
    """For the QR code, if the host chose one."""


class SetupStore:
    """`setup.json` and `table.toml`. One that cannot be read is reported, and never overwritten."""

    def __init__(self, folder: Path) -> None:
        self._choices_path, self._table_path = folder / "setup.json", folder / "table.toml"
        self._unread: dict[Path, str] = {}

    @property
    def problems(self) -> list[str]:
        return list(self._unread.values())

    def load_choices(self) -> SetupSettings:
        loaded = self._load(
            self._choices_path, lambda path: SetupSettings.parse(read_document(path), str(path))
        )
        return loaded or SetupSettings()

    def load_table(self) -> Table | None:
        return self._load(self._table_path, Table.load)

    def save_choices(self, choices: SetupSettings) -> None:
        self._set_aside(self._choices_path)
        document = {"format": FILE_FORMAT, **choices.model_dump(mode="json")}
        # A stream's address may hold its password.
        write_atomically(self._choices_path, json.dumps(document, indent=2).encode(), private=True)

    def save_table(self, table: Table) -> None:
        self._set_aside(self._table_path)
        table.save(self._table_path)

    def _load(self, path: Path, read: Callable[[Path], _Content]) -> _Content | None:
        try:
            return read(path) if path.exists() else None
        except InputError as error:
            self._unread[path] = f"{error} If you set up afresh, that file is kept under another name."
            return None

    def _set_aside(self, path: Path) -> None:
        if path in self._unread and path.exists():
            names = (path.with_name(f"{path.name}.unread-{number}") for number in count(1))
            try:
                path.rename(next(name for name in names if not name.exists()))
            except OSError as error:
                raise InputError(
                    f"Cannot rename {path}: {error.strerror}. Make its folder writable."
                ) from None
        self._unread.pop(path, None)
