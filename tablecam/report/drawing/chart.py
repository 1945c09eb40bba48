"""Each side's strength through the battle, as a chart."""

import math

from PIL import Image

from tablecam.geometry.plane import Point
from tablecam.report.balance import shares_of_strength
from tablecam.report.drawing.canvas import INK, MUTED, Canvas, faded
from tablecam.report.records import Chronicle, Step
from tablecam.report.words import side_name

_SIZE_PX = (1280, 640)
_EM = 38
_PANEL, _ACCENT = "#151a24", "#ffd23f"
_MOST_ROUND_NUMBERS = 12


def strength_chart(chronicle: Chronicle, turning_step: Step | None) -> Image.Image:
    canvas = Canvas.blank(_SIZE_PX, _PANEL, _EM)
    left, top, right, bottom = 3.4 * _EM, 2.2 * _EM, canvas.width - 5 * _EM, canvas.height - 2.2 * _EM
    rounds = chronicle.rounds

    def place(rounds_gone: float, share: float) -> Point:
        return left + (right - left) * rounds_gone / len(rounds), bottom - (bottom - top) * share

    for share in (0, 0.5, 1):
        canvas.line([place(0, share), place(len(rounds), share)], faded(MUTED, 0.25), 1)
        canvas.text((left - 0.4 * _EM, place(0, share)[1]), f"{share:.0%}", MUTED, 0.8, "rm")
    canvas.text((left - 0.4 * _EM, bottom + 1.1 * _EM), "Round", MUTED, 0.8, "rm")
    for index in range(0, len(rounds), math.ceil(len(rounds) / _MOST_ROUND_NUMBERS)):
        canvas.line([place(index, 0), place(index, 1)], faded(MUTED, 0.12), 1)
        canvas.text(
            (place(index + 0.5, 0)[0], bottom + 1.1 * _EM), str(rounds[index].first_round), MUTED, 0.8, "mm"
        )

    # Every round is as wide as any other, and its steps share it out.
    times = [
        index + number / len(span.steps)
        for index, span in enumerate(rounds)
        for number in range(1, len(span.steps) + 1)
    ]
    if turning_step:
        time = times[[step.revision for step in chronicle.steps].index(turning_step.revision)]
        x = place(time, 0)[0]
        canvas.dashed([(x, bottom), (x, top - 0.5 * _EM)], _ACCENT, 2, 7)
        canvas.text((x, top - 1.1 * _EM), "Turning point", _ACCENT, 0.85, "mm")

    shares, name_y = shares_of_strength(chronicle), -math.inf
    strongest_first = sorted(chronicle.sides, key=lambda side: -shares[-1][side])
    for rank, side in enumerate(strongest_first):
        # Sides of equal strength are drawn a hair apart, so that both show.
        line = [(x, y + 3 * rank) for x, y in map(place, [0, *times], [each[side] for each in shares])]
        canvas.polygon([*line, place(len(rounds), 0), place(0, 0)], faded(side.colour, 0.1))
        canvas.line(line, INK, 8)
        canvas.line(line, side.colour, 5)
        name_y = min(max(line[-1][1], name_y + _EM), canvas.height - _EM * (len(strongest_first) - rank))
        canvas.disc(line[-1], 7, side.colour)
        canvas.text(
            (right + 0.6 * _EM, name_y), canvas.shortened(side_name(side), 4.2 * _EM, 0.9), side.colour, 0.9
        )
    return canvas.finished()
