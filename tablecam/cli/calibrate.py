"""`tablecam calibrate`: pictures of a ChArUco board in, a lens file out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click
from rich.console import Console
from rich.progress import track

from tablecam.errors import InputError
from tablecam.vision.calibration.board import OWN_BOARD, Board
from tablecam.vision.calibration.fit import calibrate
from tablecam.vision.calibration.views import BoardFinder, View
from tablecam.vision.pictures import is_picture, read_start
from tablecam.vision.sources import open_recording
from tablecam.vision.table import TAG_COUNTS, dictionary_name

_MOST_FRAMES_A_VIDEO = 150
_FEWEST_SQUARES, _MOST_SQUARES = 4, 60

_Item = TypeVar("_Item")


@click.command("calibrate")
@click.argument("pictures", metavar="PICTURES_OR_VIDEO...", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", type=Path, default="lens.json", show_default=True, help="The lens file.")
@click.option("--squares", metavar="5x7", help="Another board's squares, across and down.")
@click.option("--marker-ratio", type=float, help="Its tags' side, as a share of a square's.")
@click.option("--dictionary", metavar="6X6_250", help="Its tags' OpenCV dictionary.")
def calibrate_command(
    pictures: tuple[Path, ...],
    output: Path,
    squares: str | None,
    marker_ratio: float | None,
    dictionary: str | None,
) -> None:
    """Measure a lens from pictures, or a video, of the board from `tablecam print board`.

    Show the board about 15 times, tilted, all over the picture and right into its corners.
    """
    board = _board(squares, marker_ratio, dictionary)
    if output in pictures or (output.is_file() and is_picture(output)):
        raise InputError(f"{output} is a picture or a video. Name a file for the lens, as in -o lens.json.")
    views, skipped = _find_views(list(_files(pictures)), BoardFinder(board))
    try:
        if not views:
            raise InputError(
                f"No board of {board.columns}x{board.rows} squares with {board.dictionary} tags was found. "
                "Use the one from `tablecam print board`, or describe yours with --squares, --marker-ratio "
                "and --dictionary."
            )
        calibration = calibrate(views)
    except InputError as error:
        raise InputError("\n".join([str(error), *(f"Skipped {line}" for line in skipped[:5])])) from None
    calibration.lens.save(output)
    for line in (*skipped, *calibration.skipped):
        click.echo(f"Skipped {line}")
    click.echo("\n".join(calibration.summary()))
    click.echo(f'Saved {output}. To use it, put lens = "{output.name}" in a table file beside it.')


def _board(squares: str | None, marker_ratio: float | None, dictionary: str | None) -> Board:
    board = OWN_BOARD
    if squares is not None:
        match = re.fullmatch(r"\s*(\d{1,4})\s*[x×*,]\s*(\d{1,4})\s*", squares.lower())
        if not match or not all(_FEWEST_SQUARES <= int(count) <= _MOST_SQUARES for count in match.groups()):
            raise InputError(
                f"--squares should be like 5x7, with {_FEWEST_SQUARES} to {_MOST_SQUARES} a side, "
                f"not '{squares:.40}'."
            )
        board = replace(board, columns=int(match[1]), rows=int(match[2]))
    if marker_ratio is not None:
        if not 0.2 <= marker_ratio <= 0.95:
            raise InputError(
                f"--marker-ratio should be from 0.2 to 0.95, not {marker_ratio:g}. "
                "Divide a tag's side by a square's."
            )
        board = replace(board, marker_ratio=marker_ratio)
    if dictionary is not None:
        board = replace(board, dictionary=dictionary_name(dictionary))
    if board.tag_count > TAG_COUNTS[board.dictionary]:
        raise InputError(
            f"A {board.columns}x{board.rows} board has {board.tag_count} tags, more than {board.dictionary} "
            "holds. Check --squares and --dictionary."
        )
    return board


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from sorted(file for file in path.glob("[!.]*") if file.is_file())
        else:
            read_start(path, 1)  # A misspelt name is an error, not a bad view.
            yield path


def _find_views(files: Sequence[Path], finder: BoardFinder) -> tuple[list[View], list[str]]:
    views: list[View] = []
    skipped = []
    for path in _with_progress(files, len(files), shown=len(files) > 1):
        count_before = len(views)
        try:
            views.extend(_views_in(path, finder, shown=len(files) == 1))
            if len(views) == count_before:
                skipped.append(f"{path}: too little of the board can be read.")
        except InputError as error:
            skipped.append(f"{path}: {str(error).replace(str(path), 'it', 1)}")
    return views, skipped


def _views_in(path: Path, finder: BoardFinder, shown: bool) -> Iterator[View]:
    recording = open_recording(path)
    step = 1 + recording.frame_count // _MOST_FRAMES_A_VIDEO if recording.frame_count else 5
    for number, frame in enumerate(_with_progress(recording, recording.frame_count, shown)):
        name = f"{path} at {frame.time_s:.1f} s" if recording.is_video else str(path)
        if number % step == 0 and (view := finder.find(frame.bgr, name)):
            yield view


def _with_progress(items: Iterable[_Item], total: int, shown: bool) -> Iterable[_Item]:
    console = Console(stderr=True)
    hidden = not (shown and console.is_terminal)
    return track(items, "Finding the board", total or None, console=console, transient=True, disable=hidden)
