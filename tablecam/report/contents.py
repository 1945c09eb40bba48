"""All that a report says and shows, ready to be written in any form."""

import io
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from PIL import Image

from tablecam.play.exports import Export
from tablecam.play.pictures import WholePicture
from tablecam.report import story
from tablecam.report.balance import TurningPoint, turning_point
from tablecam.report.chronicle import chronicle_of, span_of_step
from tablecam.report.drawing.chart import strength_chart
from tablecam.report.drawing.scene import Scene, busiest_maps
from tablecam.report.luck import Luck, luck_of_sides, upsets
from tablecam.report.photos import Photos
from tablecam.report.records import ONLOOKER, Chronicle, Side, Span, UnitRecord, joined
from tablecam.report.story import Highlight
from tablecam.report.words import listed, percent
from tablecam.rules.state import AnyState
from tablecam.rules.wording import counted

MAX_CHAPTERS = 24
PICTURES_BUDGET_BYTES = 6_500_000
"""Base 64 adds a third, and the words must fit too, within 10 MB."""

_MOST_MAPS_A_CHAPTER = 2
_MOST_LOG_CHARACTERS = 250_000
_WIDTH_PX, _EM = 1280, 28
_JPEG_QUALITY = 84
_SHRINKING_STEP = 0.85


@dataclass
class Figure:
    name: str
    """Of its file, with no ending. It holds nothing that a player typed."""
    description: str
    draw: Callable[[], Image.Image]
    caption: str = ""
    author: str = ""
    jpeg: bytes = b""
    size_px: tuple[int, int] = (0, 0)

    def render(self, most_bytes: int) -> None:
        image = self.draw()
        while True:
            file = io.BytesIO()
            # Full colour resolution keeps thin red and blue lines sharp.
            image.save(file, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4", optimize=True)
            self.jpeg, self.size_px = file.getvalue(), image.size
            if len(self.jpeg) <= most_bytes:
                return
            image.thumbnail((max(image.size) * _SHRINKING_STEP,) * 2, Image.Resampling.LANCZOS)


@dataclass(frozen=True)
class UnitRow:
    name: str
    kind: str
    travelled: str
    hits: str
    victims: str
    times_harmed: int
    fate: str
    is_lost: bool


@dataclass(frozen=True)
class Force:
    side: Side
    has_won: bool
    score: str
    units: list[UnitRow]

    @property
    def standing(self) -> str:
        return f"{sum(not unit.is_lost for unit in self.units)} of {len(self.units)} left"


@dataclass(frozen=True)
class Chapter:
    label: str
    headline: str
    maps: list[Figure]
    highlights: list[Highlight]
    tally: str
    log: list[str]
    close_ups: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Contents:
    title: str
    facts: list[str]
    """The game, the date and the length."""
    verdict: str
    how: str
    cover: Figure | None
    story: list[str]
    forces: list[Force]
    opening: Figure
    opening_close_ups: list[Figure]
    chapters: list[Chapter]
    turning: TurningPoint | None
    turning_figure: Figure | None
    chart: Figure | None
    luck: list[Luck]
    upsets: list[tuple[str, Highlight]]
    credit: str

    @property
    def figures(self) -> list[Figure]:
        """In the order in which they appear."""
        of_chapters = [figure for chapter in self.chapters for figure in (*chapter.maps, *chapter.close_ups)]
        first, last = (self.cover, self.opening, *self.opening_close_ups), (self.turning_figure, self.chart)
        return [figure for figure in (*first, *of_chapters, *last) if figure]


def contents_of(export: Export) -> Contents:
    chronicle, photos = chronicle_of(export), Photos(export)
    rules, final, spans = chronicle.rules, chronicle.final, chronicle.chapters(MAX_CHAPTERS)
    turning, luck = turning_point(chronicle), luck_of_sides(chronicle)
    verdict, how = story.verdict(chronicle)
    scores = {stat.label: stat.value for stat in rules.status(final, ONLOOKER).stats}
    close_ups = _close_ups_by_chapter(photos, spans)
    was_harm_done = any(blow.did_harm and blow.target for blow in chronicle.blows)
    chart = partial(strength_chart, chronicle, turning.step if turning else None)
    contents = Contents(
        title=final.name or rules.title,
        facts=[rules.title, *_date(chronicle), *([counted(len(chronicle.rounds), "round")] if spans else [])],
        verdict=verdict,
        how=how,
        cover=_cover(chronicle, photos) if len(spans) > 1 else None,
        story=story.story(chronicle, turning, luck),
        forces=[_force(chronicle, side, scores.get(side.name, "")) for side in chronicle.sides],
        opening=_opening(chronicle, photos),
        opening_close_ups=close_ups[0],
        chapters=[
            _chapter(chronicle, photos, span, close_ups[number], _MOST_LOG_CHARACTERS // len(spans))
            for number, span in enumerate(spans, 1)
        ],
        turning=turning,
        turning_figure=_turning_figure(export, chronicle, photos, turning),
        chart=Figure("strength", "Each side's strength, round by round", chart) if was_harm_done else None,
        luck=luck,
        upsets=[(title, Highlight.of(blow)) for title, blow in upsets(chronicle)],
        credit=rules.credit,
    )
    figures, bytes_left = contents.figures, PICTURES_BUDGET_BYTES
    for number, figure in enumerate(figures):
        figure.name = f"{number + 1:02}-{figure.name}"
        figure.render(bytes_left // (len(figures) - number))
        bytes_left -= len(figure.jpeg)
    return contents


def _map_figure(name: str, title: str, scene: Scene, caption: str = "") -> Figure:
    return Figure(
        name, f"{title}: the table from above", partial(scene.picture, _WIDTH_PX, _EM, title), caption
    )


def _cover(chronicle: Chronicle, photos: Photos) -> Figure:
    battle = joined([span for span in chronicle.rounds if span.battle == chronicle.rounds[-1].battle])
    (map_name,) = busiest_maps(battle, 1)
    scene = Scene(chronicle, battle, map_name, photos.at_end_of(battle, map_name), with_shots=False)
    return _map_figure("battle", "The whole battle" if chronicle.final.result else "The battle so far", scene)


def _opening(chronicle: Chronicle, photos: Photos) -> Figure:
    state = chronicle.opening
    revision = chronicle.steps[0].revision if chronicle.rounds else 0
    photo = photos.showing(state, state.map_on_table, revision)
    scene = Scene(chronicle, Span(0, 0, 1, state, state, []), state.map_on_table, photo)
    return _map_figure("deployment", "Deployment", scene)


def _chapter(
    chronicle: Chronicle, photos: Photos, span: Span, close_ups: list[Figure], most_characters: int
) -> Chapter:
    has_several_maps = len({unit.map for unit in span.after.units}) > 1
    maps = [
        _map_figure(
            f"round-{span.first_round}",
            f"{span.label} · {map_name}" if has_several_maps else span.label,
            Scene(chronicle, span, map_name, photos.at_end_of(span, map_name)),
        )
        for map_name in busiest_maps(span, _MOST_MAPS_A_CHAPTER)
    ]
    log: list[str] = []
    for text in (" ".join(step.lines) for step in span.steps if step.lines):
        if (most_characters := most_characters - len(text)) < 0:
            log.append("The game's own log has the rest.")
            break
        log.append(text)
    headline, tally = story.headline(chronicle, span), story.tally(chronicle, span)
    return Chapter(span.label, headline, maps, story.highlights(span), tally, log, close_ups)


def _turning_figure(
    export: Export, chronicle: Chronicle, photos: Photos, turning: TurningPoint | None
) -> Figure | None:
    if turning is None or turning.is_a_whole_round:
        return None
    span = span_of_step(export, turning.step)
    (map_name,) = busiest_maps(span, 1)
    scene = Scene(chronicle, span, map_name, photos.at_end_of(span, map_name))
    return _map_figure("turning-point", "The turning point", scene)


def _close_ups_by_chapter(photos: Photos, spans: list[Span]) -> list[list[Figure]]:
    """The first list is of those from before the battle. One taken as a round ends is that round's."""
    last_revisions = (
        [spans[0].steps[0].revision - 1, *(span.steps[-1].revision for span in spans)] if spans else [0]
    )
    figures: list[list[Figure]] = [[] for _ in last_revisions]
    for picture in photos.close_ups:
        facts = picture.facts
        figure = Figure(
            "close-up", facts.caption or "A close-up", partial(_pixels, picture), facts.caption, facts.author
        )
        figures[min(bisect_left(last_revisions, facts.revision), len(spans))].append(figure)
    return figures


def _pixels(picture: WholePicture) -> Image.Image:
    """Nothing else of the file, whose notes may say where it was taken."""
    with Image.open(io.BytesIO(picture.jpeg), formats=["JPEG"]) as file:
        return Image.frombytes("RGB", file.size, file.convert("RGB").tobytes())


def _force(chronicle: Chronicle, side: Side, score: str) -> Force:
    rows = [_row(chronicle.final, unit) for unit in chronicle.units_of(side)]
    return Force(side, side in chronicle.winners, score, rows)


def _row(final: AnyState, unit: UnitRecord) -> UnitRow:
    if unit.fate:
        fate = (f"round {unit.lost_in_round}: " if unit.lost_in_round else "") + unit.fate.removeprefix("is ")
    elif unit.health is not None and unit.health < 1:
        fate = f"{percent(unit.health)} left" if unit.health > 0 else "barely fighting"
    else:
        fate = "still fighting" if unit.times_harmed else "unharmed"
    length_unit, distance = final.length_unit, round(unit.distance_mm / final.mm_per_unit)
    symbol = length_unit.symbol if distance == 1 else length_unit.plural or length_unit.symbol
    harmful = unit.harmful_attacks
    return UnitRow(
        name=unit.name,
        kind=unit.kind,
        travelled=f"{distance} {symbol}",
        hits=f"{harmful} of {unit.attacks}" if unit.attacks >= max(harmful, 1) else str(harmful or ""),
        victims=listed([victim.name for victim in unit.victims], 6),
        times_harmed=unit.times_harmed,
        fate=fate[:1].upper() + fate[1:],
        is_lost=bool(unit.fate),
    )


def _date(chronicle: Chronicle) -> list[str]:
    with suppress(ValueError, OverflowError, OSError):
        day = datetime.fromisoformat(chronicle.played_on).astimezone()
        return [f"{day.day} {day:%B %Y}"]
    return []
