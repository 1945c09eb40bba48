"""What the map shows: the grid, who holds each plate, and the reach of orders, legs and weapons."""

from collections.abc import Iterator

import shapely

from tablecam.games.territory import aiming, command, field, movement, turns
from tablecam.games.territory.aiming import shots_left
from tablecam.games.territory.state import Piece, Territory
from tablecam.games.territory.tables import FIELD_STUDS, PLATE_STUDS, PLATES_ACROSS
from tablecam.games.territory.vehicles import DOOR_STUDS
from tablecam.rules import shapes
from tablecam.rules.shapes import Shape
from tablecam.rules.state import MAIN_MAP
from tablecam.rules.views import Viewer

_LINES = range(0, FIELD_STUDS + 1, PLATE_STUDS)
_GRID = [*([(x, 0), (x, FIELD_STUDS)] for x in _LINES), *([(0, y), (FIELD_STUDS, y)] for y in _LINES)]
_GRID_SHAPE = shapes.lines(_GRID, "faint")
_RIM_STUDS = 4
_FRAME_INSET_STUDS = 1


def link_shapes(state: Territory, piece: Piece) -> list[Shape]:
    hops = (hop for hop in command.link(state, piece).hops if hop.limit.length)
    return [shapes.line(hop.ends, "info" if hop.holds else "bad", dashed=True) for hop in hops]


def map_shapes(state: Territory, viewer: Viewer, map_name: str) -> Iterator[Shape]:
    if map_name != MAIN_MAP:
        return
    held = field.holdings(state)
    for side in state.all_sides:
        if plates := held.of(side):
            frames = [field.plate_square(plate).buffer(-_FRAME_INSET_STUDS) for plate in plates]
            squares = shapely.MultiPolygon(frames)
            # A tint alone is lost over the picture of coloured plates.
            yield shapes.area(squares, "plain", side=side)
            yield shapes.outline(squares, "plain", side=side)
    yield _GRID_SHAPE
    yield from _rim_labels()
    # A figure shows whose its plate is. An empty plate needs words, as colour alone is not enough.
    for plate, side in held.surrounded.items():
        yield shapes.label(field.plate_centre(plate), side, side=side)
    yield from (shapes.label(field.plate_centre(plate), "✕", "warn") for plate in held.denied)
    if state.arrival and (turns.newcomer(state, landed=False) or turns.ambushes(state)):
        yield shapes.outline(field.plate_square(state.arrival.plate), "good")
    for shot in turns.ambushes(state):
        yield shapes.arrow([shot.attacker.position, shot.target.position], "bad", dashed=True)
    for piece in state.fielded:
        if piece.waypoints:
            yield shapes.arrow([piece.position, *piece.waypoints], "plain", dashed=True)
    if state.in_battle:
        yield from _command_range(state, state.turn.side, radio=False)


def unit_shapes(state: Territory, unit: Piece) -> Iterator[Shape]:
    if not state.is_fielded(unit):
        return
    if state.in_battle and (region := movement.reachable(state, unit)):
        yield shapes.area(region, "good")
    if unit.weapons:
        reach = max(weapon.reach_studs for weapon in unit.weapons)
        yield shapes.outline(aiming.within(state, unit, reach), "warn", "Range", dashed=True)
    for target in {shot.target.id: shot.target for shot in shots_left(state, unit)}.values():
        yield shapes.line([unit.position, target.position], "warn")
    if unit.is_vehicle:
        yield shapes.outline(aiming.within(state, unit, DOOR_STUDS), "faint")
    if unit.kind == "officer" or unit.aerial:
        yield from _command_range(state, unit.side, radio=False, label="Command")
        yield from _command_range(state, unit.side, radio=True, label="With a radio")
        for officer in command.officers(state, unit.side) if command.aerials(state, unit.side) else []:
            disc = _disc(state, officer, command.reach(officer, radio=False, aerial=True))
            yield shapes.outline(disc & field.FIELD, "info", "Link to the aerial", dashed=True)
    else:
        yield from _command_range(state, unit.side, radio=unit.radio, label="Command")
    yield from link_shapes(state, unit)


def _command_range(state: Territory, side: str, *, radio: bool, label: str = "") -> Iterator[Shape]:
    """Where a troop with or without a radio is in command."""
    linked = [aerial for aerial in command.aerials(state, side) if command.in_command(state, aerial)]
    senders = [*command.officers(state, side), *linked]
    discs = [_disc(state, sender, command.reach(sender, radio=radio)) for sender in senders]
    if discs:
        yield shapes.outline(shapely.union_all(discs) & field.FIELD, "info", label, dashed=radio, side=side)


def _disc(state: Territory, centre: Piece, radius: float) -> shapely.Polygon:
    return shapely.Point(state.where(centre) or centre.position).buffer(radius, quad_segs=24)


def _rim_labels() -> Iterator[Shape]:
    for index in range(PLATES_ACROSS):
        name = field.plate_name((index, index))
        middle = (index + 0.5) * PLATE_STUDS
        yield shapes.label((middle, FIELD_STUDS - _RIM_STUDS), name[0], "faint")
        yield shapes.label((_RIM_STUDS, middle), name[1], "faint")
