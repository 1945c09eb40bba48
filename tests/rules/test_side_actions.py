import json

import pytest

from tablecam.errors import InputError
from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import ready_game
from tablecam.rules.side_actions import RemoveSide, RenameSide
from tablecam.rules.umpire import Umpire
from tests.rules.playing import game


@pytest.mark.parametrize("rules_id", rules_ids())
def test_a_renamed_side_is_renamed_in_every_record(rules_id):
    state = ready_game(rules_for(rules_id), "scenarios", "demo").but(computer={"blue": "easy"})
    renamed = RenameSide(side="blue", name="Azure").resolve(state, Umpire())
    assert json.dumps(renamed.document()) == json.dumps(state.document()).replace('"blue"', '"Azure"')


def test_renaming_spares_units_and_fixed_words_that_read_like_the_side():
    ships = {"name": "Vega", "side": "Vega"}, {"name": "Tug", "side": "laser", "docked_to": "Vega"}
    state = game(
        "deep-space", *({"kind": "corvette", "weapons": [{"kind": "laser"}], **ship} for ship in ships)
    )
    for old, new in ("Vega", "red"), ("laser", "blue"):
        state = RenameSide(side=old, name=new).resolve(state, Umpire())
    vega, tug = state.units
    assert (vega.id, vega.side, tug.side, tug.docked_to, tug.weapons[0].kind) == (
        "Vega",
        "red",
        "blue",
        "Vega",
        "laser",
    )


def test_a_name_that_is_taken_is_refused_but_its_own_may_be_respelt():
    state = game("measure-only", sides=["red", "bleu"])
    with pytest.raises(InputError, match="already"):
        RenameSide(side="bleu", name="Red").resolve(state, Umpire())
    assert RenameSide(side="red", name="Red").resolve(state, Umpire()).all_sides == ("Red", "bleu")


def test_a_removed_side_takes_its_units_along_unless_it_is_its_turn():
    state = ready_game(rules_for("deep-space"), "scenarios", "demo")
    left = RemoveSide(side="blue").resolve(state, Umpire())
    assert (left.all_sides, left.turn_order, left.units_of("red")) == (
        ("red",),
        ("red",),
        state.units_of("red"),
    )
    with pytest.raises(InputError, match="red's turn"):
        RemoveSide(side="red").resolve(state, Umpire())
