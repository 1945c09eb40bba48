"""Short ways to set a Territory table."""

from tablecam.games.territory import RULES
from tablecam.geometry.plane import Pose
from tablecam.rules.verdicts import Placement
from tablecam.rules.views import HOST, Selection
from tests.rules.playing import game

RIFLE = ["Example rifle"]


def red(name, at=None, kind="trooper", **fields):
    return {"name": name, "side": "red", "kind": kind, "at": at, **fields}


def blue(name, at=None, kind="trooper", **fields):
    return {**red(name, at, kind, **fields), "side": "blue"}


def set_up(*units, **fields):
    return game("territory", *units, **fields)


def battle(*units, **fields):
    """Red to play in round 1."""
    turn = {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]}
    return set_up(*units, **{"turn": turn, **fields})


def box(kind, x0, y0, x1, y1):
    return {"id": f"{kind} {x0} {y0}", "kind": kind, "outline": [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]}


def proposed(state, name, to, error=0.0):
    return RULES.propose_move(state, state.unit(name), Placement(Pose(to, 0), error)).checked(state)


def offered(state, **selection):
    """The page's buttons, by label."""
    return {offer.label: offer.checked(state) for offer in RULES.offers(state, HOST, Selection(**selection))}


def plates(state, side):
    return RULES.inspect_side(state, side).facts["plates"]


def first_shot(state, attacker, target):
    return RULES.shots(state, state.unit(attacker), state.unit(target))[0].checked(state)
