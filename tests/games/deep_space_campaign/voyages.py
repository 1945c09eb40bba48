"""Small campaigns, written as a game file has them."""

from random import Random

from tablecam.games.deep_space_campaign import people, sides
from tablecam.games.deep_space_campaign.rules import CampaignRules
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import HOST, Selection, Viewer
from tests.rules.playing import game, play

RULES = CampaignRules()
StartBattle, EndTurn, Concede, _ = RULES.turns.actions
MARINE = people.MARINE.label
TROOPER = "Trooper (gyro rifle)"


def campaign(*units, credits=None, books=None, settings=None, **fields):
    """A role-playing game on red's turn. Red and blue have 100 credits unless told otherwise."""
    accounts = [{"side": side, "credits": n} for side, n in (credits or {"red": 100, "blue": 100}).items()]
    return game(
        "deep-space",
        *units,
        campaign={"role_playing": True, "boarding": "minifigs", **(settings or {})},
        books={"accounts": accounts, **(books or {})},
        **{
            "sides": ["red", "blue"],
            "turn": {"round": 1, "phase": "battle", "side": "red", "order": ["red", "blue"]},
            **fields,
        },
    )


def ship(name="Ship", side="red", kind="cutter", *, aboard=None, cargo=None, **fields):
    hold = {"cargo": cargo or {}, **(aboard or {})}
    return {"name": name, "side": side, "kind": kind, "at": [0, 0], "aboard": hold, **fields}


def dock(name="Dock", side="gm", size=1, *, ore=50, saved=50, aboard=None, **fields):
    hold = {"saved_production": saved, **(aboard or {})}
    return ship(name, side, "spacedock", station_class=size, cargo={"ore": ore}, aboard=hold, **fields)


def platform(name="Mine", side="gm", size=1, *, ore=0, **fields):
    return ship(name, side, "mining-platform", station_class=size, cargo={"ore": ore}, **fields)


def rock(name="Rock", at=(3, 0)):
    return {"name": name, "kind": "asteroid", "at": list(at)}


def purse(state, side="red"):
    return sides.account(state, side).credits


def hold(state, name="Ship"):
    return {good: n for good, n in state.unit(name).aboard.cargo.model_dump().items() if n}


def crew(state, name="Ship"):
    return {(party.side, party.label): party.count for party in people.roster(state.unit(name))}


def end_turn(state, rolls=None):
    return play(state, EndTurn(side=state.turn.side), rolls)


def next_round(state):
    side, state = state.turn.side, end_turn(state)
    while state.turn.side != side:
        state = end_turn(state)
    return state


def seat(side):
    return Viewer(frozenset([side]))


def offers(state, unit=None, target=None, viewer=HOST):
    return {offer.label: offer for offer in RULES.offers(state, viewer, Selection(unit, target))}


def heard_by(side, state, action, rolls=()):
    """The log of an action, as one side reads it."""
    umpire = Umpire(Random(0), rolls)
    action.resolve(state, umpire)
    return " ".join(line.text for line in umpire.lines if not line.only_for or side in line.only_for)
