"""Small battles for the tests."""

from tablecam.games.hex_fleets import RULES
from tablecam.games.hex_fleets.turns import TURNS
from tablecam.rules.verdicts import OddsQuery
from tablecam.rules.views import HOST, Selection
from tests.rules.playing import game, play


def duel(red=(), blue=(), phase="fire", others=(), **fields):
    """Red's cruiser A faces blue's cruiser T, three hexes away."""
    attacker = {"name": "A", "side": "red", "hex": [0, 0], **dict(red)}
    target = {"name": "T", "side": "blue", "hex": [3, 0], "heading": 180, **dict(blue)}
    turn = {"round": 1, "phase": phase, "side": "red" if phase == "move" else "", "order": ["red", "blue"]}
    return game("hex-fleets", attacker, target, *others, turn=turn, **fields)


def odds(state, weapon, count=None):
    return RULES.odds(state, state.unit("A"), state.unit("T"), OddsQuery(weapon, count=count))


def done(state, *sides, rolls=()):
    """These sides end their movement, or their fire."""
    return play(state, TURNS.EndTurn.of(state, *sides), rolls)


def offered(state, unit=None):
    return {offer.label: offer.action for offer in RULES.offers(state, HOST, Selection(unit))}
