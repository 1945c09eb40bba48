"""A report as a short GIF, which every forum and chat plays: each round's moves, then its shots."""

import io
from collections.abc import Iterator

from PIL import Image

from tablecam.play.exports import Export
from tablecam.report import story
from tablecam.report.chronicle import chronicle_of
from tablecam.report.drawing.canvas import FIRE, INK, MUTED, PAPER, SPARK, Canvas, faded
from tablecam.report.drawing.framing import Frame
from tablecam.report.drawing.scene import Scene, busiest_maps
from tablecam.report.photos import Photos
from tablecam.report.records import Chronicle, Span

MAX_SCENES = 12

_WIDTH_PX, _EM = 720, 18
_MOVING_FRAMES = 6
_MOVING_MS, _SHOTS_MS, _QUIET_MS, _TITLE_MS, _VERDICT_MS = 110, 1500, 500, 1600, 3000
_GIF_COLOURS = 255
"""One more is kept for the pixels that a frame leaves as they were."""

_Frames = list[tuple[Image.Image, int]]
"""Pictures, each with the milliseconds for which it shows."""


def as_gif(export: Export) -> bytes:
    pictures, durations_ms = zip(*_frames(chronicle_of(export), Photos(export)), strict=True)
    file = io.BytesIO()
    pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], duration=durations_ms, loop=0)
    return file.getvalue()


def _frames(chronicle: Chronicle, photos: Photos) -> Iterator[tuple[Image.Image, int]]:
    rules, opening, spans = chronicle.rules, chronicle.opening, chronicle.chapters(MAX_SCENES)
    photo = photos.showing(opening, opening.map_on_table, 0)
    scenes = [Scene(chronicle, Span(0, 0, 1, opening, opening, []), opening.map_on_table, photo)]
    for span in spans:
        (map_name,) = busiest_maps(span, 1)
        scenes.append(Scene(chronicle, span, map_name, photos.at_end_of(span, map_name)))
    # One view for all, so that the eye can follow a unit from round to round.
    frame = Frame.around([at for scene in scenes for at in scene.places_mm], scenes[0].table_mm, _WIDTH_PX)

    last = scenes[0].background(frame, _EM)
    scenes[0].draw(last, frame)
    yield from _in_few_colours([(_card(last, chronicle.final.name or rules.title, rules.title), _TITLE_MS)])
    for span, scene in zip(spans, scenes[1:], strict=True):
        background, frames = scene.background(frame, _EM), _Frames()
        for number in range(1, _MOVING_FRAMES + 1) if span.moves else ():
            canvas = background.copy()
            scene.draw(canvas, frame, moved=number / _MOVING_FRAMES, has_fired=False, title=span.label)
            frames.append((canvas.finished(), _MOVING_MS))
        last = background
        scene.draw(last, frame, title=f"{span.label} · {story.headline(chronicle, span)}")
        yield from _in_few_colours([*frames, (last.finished(), _SHOTS_MS if span.blows else _QUIET_MS)])
    yield from _in_few_colours([(_card(last, *story.verdict(chronicle)), _VERDICT_MS)])


def _card(scene: Canvas, headline: str, subtitle: str) -> Image.Image:
    """Words on a band across the foot of a scene."""
    canvas, em = scene.copy(), scene.em
    middle, bottom, room = canvas.width / 2, canvas.height, canvas.width - 2 * em
    canvas.plate((0, bottom - 5 * em, canvas.width, bottom), faded(INK, 0.88))
    canvas.text((middle, bottom - 3.2 * em), canvas.shortened(headline, room, 1.9), PAPER, 1.9, "mm")
    canvas.text((middle, bottom - 1.3 * em), canvas.shortened(subtitle, room), MUTED, 1, "mm")
    return canvas.finished()


def _in_few_colours(frames: _Frames) -> _Frames:
    """One palette for a scene, and no dithering, so that what stays still costs nothing after one frame."""
    fullest = frames[-1][0]
    sample = Image.new("RGB", (fullest.width, fullest.height + 2 * _EM))
    sample.paste(fullest)
    # Small bright marks would be lost among the ground's many shades, so they get swatches of their own.
    swatches = (FIRE, SPARK, PAPER)
    for number, colour in enumerate(swatches):
        left = sample.width * number // len(swatches)
        sample.paste(colour, (left, fullest.height, sample.width, sample.height))
    palette = sample.quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return [(picture.quantize(palette=palette, dither=Image.Dither.NONE), ms) for picture, ms in frames]
