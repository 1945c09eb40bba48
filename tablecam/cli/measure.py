"""`tablecam measure`: the positions of the tags in pictures or videos."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import click
import rich.box
import rich.table
from rich.console import Console
from rich.progress import Progress

from tablecam.errors import InputError
from tablecam.geometry.plane import Point
from tablecam.vision.camera import Camera
from tablecam.vision.observation import Observation
from tablecam.vision.sources import open_recording
from tablecam.vision.sources.frames import Frame
from tablecam.vision.table import Table
from tablecam.vision.tracker import Tracker


def _parse_pixels(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> list[Point]:
    pixels = []
    for text in texts:
        try:
            x, y = map(float, re.split(r"\s*[,;]\s*|\s+", text.strip("()[] ")))
        except ValueError:
            x = y = math.nan
        if not (math.isfinite(x) and math.isfinite(y)):
            raise click.BadParameter(f"{text!r:.40} is not a pixel. Write it as X,Y, such as 960,540.")
        pixels.append((x, y))
    return pixels


@click.command("measure")
@click.argument(
    "paths", metavar="PICTURE_OR_VIDEO...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--table",
    "table_path",
    metavar="FILE",
    type=click.Path(path_type=Path),
    required=True,
    help="The table file.",
)
@click.option(
    "--pixel",
    "pixels",
    metavar="X,Y",
    multiple=True,
    callback=_parse_pixels,
    help="Also place this pixel, of the first file, on the table.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each frame.")
def measure_command(paths: Sequence[Path], table_path: Path, pixels: list[Point], as_json: bool) -> None:
    """Measure the tags in a picture or a video. Several files are several cameras on one table."""
    table = Table.load(table_path)
    waiting: list[str] = []  # so that a recording that never shows the anchors prints only its error
    last = Observation()
    for number, last in enumerate(_observe(paths, table, pixels, show_progress=not as_json)):
        if as_json:
            waiting.append(json.dumps(_as_json(number, last, pixels)))
            if last.camera:
                click.echo("\n".join(waiting))
                waiting.clear()
    if last.camera is None:
        # With several cameras, each warning already starts with its file's name.
        raise InputError(
            "\n".join(last.warnings) if len(paths) > 1 else f"{paths[0]}: {' '.join(last.warnings)}"
        )
    if not as_json:
        _print_readable(last, table, pixels)


def _observe(
    paths: Sequence[Path], table: Table, pixels: list[Point], *, show_progress: bool
) -> Iterator[Observation]:
    """One for each moment. A file that ends before the others is a camera that has stopped."""
    recordings = [open_recording(paths[0]).for_lens(table.lens), *map(open_recording, paths[1:])]
    names = [f"{path} (file {i + 1})" if paths.count(path) > 1 else str(path) for i, path in enumerate(paths)]
    tracker, console = Tracker(table), Console(stderr=True)
    tracker.set_cameras(dict.fromkeys(names))
    has_video = any(recording.is_video for recording in recordings)
    total = max(recording.frame_count or 0 for recording in recordings) or None
    # JSON lines on the same terminal would tear the bar apart.
    wanted = has_video and console.is_terminal and (show_progress or not Console().is_terminal)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not wanted) as progress:
        for frames in progress.track(zip_longest(*recordings), total=total, description="Measuring"):
            if frames[0]:
                _check_first_camera(frames[0], table, pixels)
            for name, frame in zip(names, frames, strict=True):
                observation = (
                    tracker.update(frame.pixels, frame.time_s, name) if frame else tracker.lose_camera(name)
                )
            yield observation


def _check_first_camera(frame: Frame, table: Table, pixels: list[Point]) -> None:
    """No later frame can cure these, so they fail at once."""
    width, height = frame.size_px
    for x, y in pixels:
        if not (-0.5 <= x <= width - 0.5 and -0.5 <= y <= height - 0.5):
            raise InputError(
                f"--pixel {x:g},{y:g} lies outside the {width}x{height} picture. "
                "Count from its top left corner, X first."
            )
    if table.lens:
        table.lens.for_size(width, height)


def _first_camera(observation: Observation) -> Camera | None:
    return next(iter(observation.cameras.values())).camera


def _points(observation: Observation, pixels: list[Point]) -> list[list[float] | None]:
    camera = _first_camera(observation)
    if camera is None or not pixels:
        return [None] * len(pixels)
    places = camera.table_from_pixels(pixels).tolist()
    return [[round(x, 2), round(y, 2)] if math.isfinite(x) else None for x, y in places]


def _as_json(number: int, observation: Observation, pixels: list[Point]) -> dict[str, object]:
    return {
        "frame": number,
        "tags": [tag.as_json() for tag in observation.tags],
        "points": _points(observation, pixels),
        "warnings": observation.warnings,
    }


def _print_readable(observation: Observation, table: Table, pixels: list[Point]) -> None:
    roles = {tag.id: "" for tag in table.tags} | {anchor.id: "anchor" for anchor in table.anchors}
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False)
    for title in ("tag", "x mm", "y mm", "heading", "height mm", "error mm"):
        grid.add_column(title, justify="right")
    grid.add_column("")
    for tag in observation.tags:
        notes = [
            roles.get(tag.id, "unlisted"),
            "" if tag.seen else "covered",
            "" if tag.resting else "moving",
        ]
        figures = (tag.x_mm, tag.y_mm, round(tag.heading_deg, 1) % 360, tag.height_mm, tag.error_mm)
        grid.add_row(str(tag.id), *(f"{figure:z.1f}" for figure in figures), ", ".join(filter(None, notes)))
    Console().print(grid)
    for (x, y), point in zip(pixels, _points(observation, pixels), strict=True):
        nowhere = "is above the table's horizon" if _first_camera(observation) else "cannot be placed"
        where = f"is at {point[0]:z.1f}, {point[1]:z.1f} mm" if point else nowhere
        click.echo(f"Pixel {x:g},{y:g} {where}.")
    for warning in observation.warnings:
        click.echo(f"Warning: {warning}")
