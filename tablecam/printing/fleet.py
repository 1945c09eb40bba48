"""A fleet's stat cards and named tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tablecam.errors import InputError, suggestion
from tablecam.model import normalise_key
from tablecam.printing.cards import UnitCard, draw_cards
from tablecam.printing.document import Document
from tablecam.printing.ids import IMITATED_ID, STAND_IDS, TAG_COUNT, check_stand_ids
from tablecam.printing.sheets import TAG_ADVICE, USUAL_STUDS, draw_anchors
from tablecam.printing.tags import Tag, black_square_mm, draw_tags
from tablecam.printing.text import printable
from tablecam.rules.colours import NEUTRAL, side_colours
from tablecam.rules.protocol import AnyRules
from tablecam.rules.state import AnyState, Unit
from tablecam.rules.views import HOST, Card, Viewer


class Printout(NamedTuple):
    pdf: bytes
    notes: tuple[str, ...]
    """What to tell the user about tags and names."""


def fleet_pdf(
    title: str, cards: Sequence[UnitCard], paper: str = "a4", *, with_anchors: bool = False
) -> bytes:
    """The cards, then their tags, and then the anchors if they are wanted."""
    if not cards:
        raise InputError("There are no units to print. Add some first.")
    document = Document(title, paper)
    draw_cards(document, cards, "Stat cards. Cross off a box for each point lost.")
    draw_tags(document, [tag for card in cards for tag in card.tags], TAG_ADVICE)
    if with_anchors:
        draw_anchors(document)
    return document.finish()


def game_pdf(
    rules: AnyRules,
    state: AnyState,
    paper: str = "a4",
    *,
    side: str | None = None,
    viewer: Viewer = HOST,
    spare_ids: Iterable[int] = STAND_IDS,
    studs: int = USUAL_STUDS,
    with_anchors: bool = False,
) -> Printout:
    """One side's units, or all, as `viewer` may see them. A unit with no tag gets the next spare id."""
    check_stand_ids(spare_ids := tuple(spare_ids))
    size_mm = black_square_mm(studs)
    used_ids = {tag.id for unit in state.units for tag in unit.tags}
    spare_tags = (Tag(tag_id, size_mm) for tag_id in spare_ids if tag_id not in used_ids)
    side = None if side is None else _spelt_as_in(state, side)
    colours = side_colours(state)
    cards, notes = [], []
    for unit in state.units if side is None else state.units_of(side):
        tags, tag_notes = _tags_of(unit, spare_tags)
        card = _card_of(rules, state, unit, viewer)
        unit_notes = [*tag_notes, *_name_notes(unit.name)]
        card = replace(card, notes=(*card.notes, *unit_notes))
        cards.append(UnitCard(unit.name, card, colours.get(unit.side, NEUTRAL), tags))
        notes += [f"{unit.name}: {note}" for note in unit_notes]
    title = " · ".join(filter(None, (side or state.name, rules.title)))
    return Printout(fleet_pdf(title, cards, paper, with_anchors=with_anchors), tuple(notes))


def _name_notes(name: str) -> list[str]:
    if printable(name).count("?") == name.count("?"):
        return []
    return [
        "The font lacks some of this name's characters, so they are printed as ?. Write the name in by hand, "
        "or add Latin, Greek or Cyrillic letters to it."
    ]


def _spelt_as_in(state: AnyState, side: str) -> str:
    for known in (*state.all_sides, ""):
        if normalise_key(known) == normalise_key(side):
            return known
    raise InputError(f"There is no side called {side!r:.62}. {suggestion(side, state.all_sides)}")


def _card_of(rules: AnyRules, state: AnyState, unit: Unit, viewer: Viewer) -> Card:
    card = rules.card(state, unit, viewer)
    card = replace(card, subtitle=" · ".join(filter(None, (unit.side, card.subtitle))))
    if not viewer.commands(unit.side):
        return card
    inspection = rules.inspect_unit(state, unit)
    shown = {stat.label for stat in card.stats} | {track.label for track in card.tracks}
    stats = (*card.stats, *(stat for stat in inspection.stats if stat.label not in shown))
    problems = (f"Not legal: {problem}" for problem in inspection.problems if problem not in card.notes)
    return replace(card, stats=stats, notes=(*card.notes, *problems))


def _tags_of(unit: Unit, spare_tags: Iterator[Tag]) -> tuple[tuple[Tag, ...], list[str]]:
    if not unit.tags:
        if (spare := next(spare_tags, None)) is None:
            return (), ["No free tag id is left. Place this unit by a tap."]
        note = (
            f"Tag {spare.id} ({spare.size_mm:g} mm) is new. Give it to this unit on the page or in the file."
        )
        return (replace(spare, name=unit.name),), [note]
    notes = []
    for tag in unit.tags:
        if tag.id >= TAG_COUNT:
            notes.append(f"Tag {tag.id} is not printed, as tablecam's own tags end at {TAG_COUNT - 1}.")
        elif tag.id not in STAND_IDS:
            reason = "LEGO parts imitate it" if tag.id == IMITATED_ID else "its id is meant for an anchor"
            notes.append(f"Tag {tag.id} is best replaced, as {reason}.")
    return tuple(Tag(tag.id, tag.size_mm, unit.name) for tag in unit.tags if tag.id < TAG_COUNT), notes
