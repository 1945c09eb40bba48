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
from tablecam.vision.table import Table, TagSpec

_Content = TypeVar("_Content")


class Preferences(Model):
    """The choices that change nothing but the set-up page itself."""

    step: Literal["camera", "print", "anchors", "join"] = "camera"
    unit: Unit = "cm"
    plan: Plan = Plan()
    sheets: Sheets = Sheets()


class AnchorTape(Model):
    """A tape reading that sets the scale of anchors which were placed from pictures."""

    between: tuple[int, int]
    length_mm: Annotated[float, Field(gt=0)]


class SetupSettings(Preferences):
    source: str | None = None
    """The first camera, as for `--source`. Empty for playing from photos; None until one is chosen."""
    more_sources: tuple[str, ...] = ()
    print_scale: Annotated[float, Field(ge=0.5, le=2)] = 1.0
    layout: AnchorLayout = AnchorLayout()
    lenses: dict[str, Lens] = Field(default_factory=dict)
    """Those that were calibrated, by source."""
    learned_lenses: dict[str, Lens] = Field(default_factory=dict)
    """Those that a second view gave, by source."""
    measured_tags: tuple[TagSpec, ...] = ()
    tape: AnchorTape | None = None
    address: str = ""
    """For the QR code, if the host chose one."""

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.source, *self.more_sources) if self.source else ()


class SetupStore:
    """`setup.json` and `table.toml`. One that cannot be read is reported, and never overwritten."""

    def __init__(self, folder: Path) -> None:
        self._settings_path, self._table_path = folder / "setup.json", folder / "table.toml"
        self._unread: dict[Path, str] = {}

    @property
    def problems(self) -> list[str]:
        return list(self._unread.values())

    def load_settings(self) -> SetupSettings:
        loaded = self._load(
            self._settings_path, lambda path: SetupSettings.parse(read_document(path), str(path))
        )
        return loaded or SetupSettings()

    def load_table(self) -> Table | None:
        return self._load(self._table_path, Table.load)

    def save_settings(self, settings: SetupSettings) -> None:
        self._set_aside(self._settings_path)
        document = {"format": FILE_FORMAT, **settings.model_dump(mode="json")}
        # A stream's address may hold its password.
        write_atomically(self._settings_path, json.dumps(document, indent=2).encode(), private=True)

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
