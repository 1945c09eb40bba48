"""`tablecam print`: sheets to print at actual size."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tablecam.errors import InputError
from tablecam.files import write_atomically

if TYPE_CHECKING:
    from click.decorators import FC

_paper_option = click.option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), default="a4", show_default=True
)
_studs_option = click.option(
    "--studs", default=6, show_default=True, help="A new tag's width once cut out, from 2 to 20."
)


def _output_option(default: str) -> "Callable[[FC], FC]":
    kind = click.Path(dir_okay=False, path_type=Path)
    return click.option(
        "-o", "--output", type=kind, default=default, show_default=True, help="The PDF to write."
    )


@click.group("print")
def print_command() -> None:
    """Make PDFs of tags, anchors, stat cards or the calibration board."""


@print_command.command()
@click.option("--ids", default="10-22", show_default=True, help="Such as 10-21,30. Tag 17 is left out.")
@_studs_option
@_paper_option
@_output_option("tags.pdf")
def tags(ids: str, studs: int, paper: str, output: Path) -> None:
    """Tags for stands."""
    from tablecam.printing import parse_ids, tags_pdf

    wanted = parse_ids(ids)
    _save(output, tags_pdf(wanted.ids, studs, paper), wanted.notes)


@print_command.command()
@click.option("--ids", default="0-3", show_default=True, help="4 to 9 are spares.")
@_paper_option
@_output_option("anchors.pdf")
def anchors(ids: str, paper: str, output: Path) -> None:
    """The 80 mm tags for the table's corners."""
    from tablecam.printing import anchors_pdf, parse_ids

    wanted = parse_ids(ids)
    _save(output, anchors_pdf(paper, wanted.ids), wanted.notes)


@print_command.command()
@_paper_option
@_output_option("board.pdf")
def board(paper: str, output: Path) -> None:
    """The board for `tablecam calibrate`."""
    from tablecam.printing import board_pdf

    _save(output, board_pdf(paper))


@print_command.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--side", help="Only this side's units.")
@click.option("--ids", default="10-99", show_default=True, help="Ids for units that have no tag yet.")
@_studs_option
@_paper_option
@_output_option("fleet.pdf")
def fleet(file: Path, side: str | None, ids: str, studs: int, paper: str, output: Path) -> None:
    """A stat card and a named tag for each unit of a game file."""
    from tablecam.play.gamefile import load_game
    from tablecam.printing import game_pdf, parse_ids

    rules, state = load_game(file)
    if output.exists() and output.samefile(file):
        raise InputError(f"The PDF would replace {file}. Give -o another name.")
    _save(output, *game_pdf(rules, state, paper, side=side, spare_ids=parse_ids(ids).ids, studs=studs))


def _save(output: Path, pdf: bytes, notes: Iterable[str] = ()) -> None:
    write_atomically(output, pdf)
    for note in notes:
        click.echo(note)
    click.echo(f"Wrote {output}. Print it at actual size (100%), not fitted to the page.")
