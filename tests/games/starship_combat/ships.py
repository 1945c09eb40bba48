"""Two plain ships 10 cm apart, for tests to vary."""

from tablecam.games.starship_combat import RULES
from tablecam.rules.verdicts import OddsQuery
from tests.rules.playing import game

CANNON = {"kind": "cannon", "arc": "front", "fire_control": "1D", "damage": "5D", "range": [10, 20, 30]}
RED = {"name": "A", "side": "red", "at": [0, 0], "length": 10, "width": 4, "gunnery": "3D", "space": 6}
BLUE = {"name": "T", "side": "blue", "at": [20, 0], "length": 10, "width": 4, "hull": "3D", "space": 6}
RED_TO_ACT = {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]}


def duel(attacker=None, target=None, weapon=None, others=(), **fields):
    red = {**RED, "weapons": [{**CANNON, **(weapon or {})}], **(attacker or {})}
    return game("starship-combat", red, {**BLUE, **(target or {})}, *others, **{"turn": RED_TO_ACT, **fields})


def odds(state, weapon="cannon", **query):
    return RULES.odds(state, state.unit("A"), state.unit("T"), OddsQuery(weapon, **query))


def shots(state):
    return RULES.shots(state, state.unit("A"), state.unit("T"))


def facts(state, name="T"):
    return RULES.inspect_unit(state, state.unit(name)).facts
