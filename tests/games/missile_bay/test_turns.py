import pytest

from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.turns import TURNS
from tablecam.rules.umpire import RefusedError, Umpire
from tablecam.rules.views import HOST
from tests.games.missile_bay.engagements import body, duel, missile, next_phase
from tests.rules.playing import play


def test_a_phase_ends_only_when_every_side_has_ended_it():
    state = play(duel(), TURNS.EndTurn.of(duel(), "red"))
    with pytest.raises(RefusedError, match="waits for blue"):
        play(state, TURNS.EndTurn.of(state, "red"))
    assert play(state, TURNS.EndTurn.of(duel(), "blue")).phase_number == 2


def test_a_second_tap_does_not_end_the_next_phase():
    tap = TURNS.EndTurn.of(duel(), "red", "blue")
    with pytest.raises(RefusedError, match="ended already"):
        play(play(duel(), tap), tap)


def test_a_manned_ship_is_warned_of_the_edge_and_an_empty_one_stops_there():
    empty = {"name": "E", "side": "red", "hex": [0, 0], "heading": 180, "speed": 6, "abandoned": True}
    state = duel(blue={"heading": 180, "speed": 6}, others=[empty])
    assert RULES.status(state, HOST).reminders == ("T will drift off the table unless it turns",)
    assert [next_phase(state).unit(name).at for name in "TE"] == [(-1, 0), (0, 0)]


def test_ships_that_cannot_be_wrecked_are_ranked_by_damage_after_the_last_round():
    assert next_phase(duel({"hull_damage": 40}, {"hull_damage": 41}, phase=6, last_round=1)).winners == (
        "red",
    )


def test_an_attack_is_recorded_with_its_own_dice_and_not_the_next_missile_s():
    state = duel(others=[missile(), missile(name="N", q=5), body("asteroid", 4)])
    umpire = Umpire(typed_rolls=[7, 2, 1, 1])
    RULES.play(state, TURNS.EndTurn.of(state, "red", "blue"), umpire)
    assert [event.type for event in umpire.events] == ["move", "attack", "damage", "move", "move", "turn"]
    attack = umpire.events[1]
    assert (attack.unit.name, attack.rolls, attack.harmed) == ("A", (0, 1, 2), True)
    assert attack.chance == pytest.approx(16 / 36)
