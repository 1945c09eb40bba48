"""Small engagements for the tests."""

from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.turns import TURNS
from tablecam.rules.verdicts import OddsQuery
from tablecam.rules.views import HOST, Selection
from tests.rules.playing import game, play

BLOCK = ["###", "###", "###"]
PASS, FAIL = 1, 0
"""A check is typed as the number of successes."""


def duel(red=(), blue=(), others=(), phase=1, **fields):
    """Red's A lies six hexes ahead of blue's T. Both are at rest."""
    attacker = {"name": "A", "side": "red", "hex": [6, 0], "modules": BLOCK, "combat": 4, **dict(red)}
    target = {"name": "T", "side": "blue", "hex": [0, 0], "modules": BLOCK, **dict(blue)}
    turn = {"round": 1, "phase": f"phase {phase}"}
    return game("missile-bay", attacker, target, *others, turn=turn, **fields)


def missile(kind="warhead", q=1, **fields):
    """Red's missile M, on its way from A to T."""
    flying = {"name": "M", "kind": kind, "side": "red", "hex": [q, 0], "heading": 180}
    return {**flying, "launcher": "A", "target": "T", **fields}


def body(kind, q, **fields):
    return {"name": kind.capitalize(), "kind": kind, "hex": [q, 0], **fields}


def next_phase(state, *rolls):
    return play(state, TURNS.EndTurn.of(state, *state.all_sides), list(rolls))


def odds(state, weapon, target="T", attacker="A", **flags):
    return RULES.odds(state, state.unit(attacker), state.unit(target), OddsQuery(weapon, **flags))


def offered(state, *selected):
    return {offer.label: offer.action for offer in RULES.offers(state, HOST, Selection(*selected))}
