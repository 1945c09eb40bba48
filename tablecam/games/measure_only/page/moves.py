"""How far a stand was moved. Every move is allowed."""

import math

from tablecam.games.measure_only.actions import Move
from tablecam.games.measure_only.state import Measuring, Piece
from tablecam.geometry.plane import turn_deg
from tablecam.rules import shapes
from tablecam.rules.legality import Verdict
from tablecam.rules.verdicts import MoveVerdict, Placement
from tablecam.rules.views import Offer, Stat


def judge_move(state: Measuring, unit: Piece, placement: Placement) -> MoveVerdict:
    end, show = placement.pose, state.length_unit.show
    distance, turned_deg = math.dist(unit.position, end.at), turn_deg(unit.heading, end.heading_deg)
    turn = f"{abs(turned_deg):.0f}° {'left' if turned_deg > 0 else 'right'}" if round(turned_deg) else ""
    in_all = f"{show(unit.moved + distance)} this round" if unit.moved else ""
    return MoveVerdict(
        Verdict("yes", rule="Distance moved"),
        " · ".join(filter(None, [f"Moved {show(distance)}", turn])),
        end,
        Offer("Confirm", Move.to(unit, end), rank="main"),
        details=(in_all,) if in_all else (),
        shapes=(shapes.arrow([unit.position, end.at], "good", show(distance)),),
        facts={"distance": distance, "turned": turned_deg},
        headline=", ".join(filter(None, [f"{unit.name} moves", turn and f"turning {turn}", in_all])),
        figure=Stat("moved", show(distance)),
    )
