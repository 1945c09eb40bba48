"""The manual's files, which ship with the program."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

from tablecam.errors import InputError
from tablecam.manual.markdown import Markup, parse

_PAGES = ("docs/**/*.md", "markers/README.md", "calibration/README.md")
_PICTURES = ("docs/**/*.svg", "markers/*.svg")


@dataclass(frozen=True)
class ManualPage:
    file: str
    """Its path in the repository, which is also how links name it."""
    title: str
    blocks: tuple[Markup, ...]

    @classmethod
    def of(cls, source: str, file: str, usual_title: str) -> "ManualPage":
        blocks = parse(source, file, manual_files())
        if blocks and blocks[0].heading_level == 1:
            return cls(file, blocks[0].words, blocks[1:])
        return cls(file, usual_title, blocks)

    def sections(self) -> Iterator[tuple[Markup, tuple[Markup, ...]]]:
        """Each heading, with the blocks up to the next."""
        for index, block in enumerate(self.blocks):
            if block.heading_level:
                yield block, tuple(takewhile(lambda later: not later.heading_level, self.blocks[index + 1 :]))

    def section(self, anchor: str) -> Markup:
        """Empty if there is no such heading."""
        return Markup("", next((body for heading, body in self.sections() if heading.anchor == anchor), ()))


@cache
def manual_files() -> Mapping[str, Path]:
    """They are inside the package when it came from a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    root = package if (package / "docs").is_dir() else package.parent
    paths = sorted(path for pattern in (*_PAGES, *_PICTURES) for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path for path in paths}


def manual_path(file: str, suffix: str) -> Path:
    """Only a file of the manual is found, whatever `file` holds."""
    if file not in manual_files() or not file.endswith(suffix):
        raise InputError(f"The manual has no {file!r:.60}.")
    return manual_files()[file]


@cache
def manual_page(file: str) -> ManualPage:
    return ManualPage.of(manual_path(file, ".md").read_text("utf-8"), file, usual_title=file)
