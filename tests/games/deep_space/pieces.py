"""Ships and battles for the tests, written as a game file has them."""

from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import Pose
from tablecam.rules.verdicts import OddsQuery, Placement
from tablecam.rules.views import HOST, Selection
from tests.rules.playing import game, play

StartBattle, EndTurn, Concede, CallTheBattle = RULES.turns.actions
REDS_TURN = {"round": 2, "phase": "battle", "side": "red", "order": ["red", "blue"]}


def red(name="A", kind="corvette", at=(0, 0), **fields):
    return {"name": name, "side": "red", "kind": kind, "at": list(at), **fields}


def blue(name="T", kind="corvette", at=(20, 0), **fields):
    return {**red(name, kind, at, **fields), "side": "blue"}


def armed(kind, count=1, mount="turret", **fields):
    return {"kind": kind, "count": count, "mount": mount, **fields}


def battle(*units, **fields):
    """Red's turn in round 2. It does not end when a fleet is gone, unless the test asks for that."""
    return game("deep-space", *units, **{"turn": REDS_TURN, "last_fleet_wins": False, **fields})


def judge(state, to, heading, name="A", error=0):
    return RULES.judge_move(state, state.unit(name), Placement(Pose(to, heading), error))


def odds(state, weapon="laser", attacker="A", target="T", **query):
    return RULES.odds(state, state.unit(attacker), state.unit(target), OddsQuery(weapon, **query))


def offer(state, label, *selection, **spot):
    offers = RULES.offers(state, HOST, Selection(*selection, **spot))
    return next(offer for offer in offers if offer.label.startswith(label))


def end_turn(state, rolls=None, **options):
    return play(state, EndTurn(side=state.turn.side), rolls, **options)


def next_round(state):
    return end_turn(end_turn(state, []), [])
