from random import Random

import pytest
from icepool import d6

from tablecam.errors import InputError
from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.combat.strikes import Strike, face_attacked
from tablecam.games.missile_bay.modules import ModuleGrid
from tablecam.rules.umpire import Umpire
from tablecam.rules.views import HOST
from tests.games.missile_bay.engagements import FAIL, PASS, duel, missile, next_phase, odds

ARROW = ("..#..", ".###.", "#####", ".#.#.")


@pytest.mark.parametrize(("kind", "dice"), [("warhead", 2), ("seeker", 3), ("heavy", 1), ("boarding", 2)])
def test_a_missile_hits_on_the_targets_speed_or_more(kind, dice):
    wide = duel(blue={"speed": 5, "modules": ["#" * 11]})
    assert odds(wide, kind).facts["hit"] == pytest.approx(float((dice @ d6).probability(">=", 5)))


@pytest.mark.parametrize(
    ("kind", "mean"), [("warhead", 7), ("seeker", 3.5), ("heavy", 10.5), ("boarding", 0), ("probe", 0)]
)
def test_damage_dice(kind, mean):
    assert odds(duel(blue={"modules": ["#" * 11] * 2}), kind).facts["mean_damage"] == pytest.approx(mean)


def test_dice_that_reach_no_module_add_1_each():
    expected = (d6.highest(3) + 2).mean() * (2 @ d6).probability(7)
    assert odds(duel(blue={"modules": ["#"]}), "heavy").facts["mean_damage"] == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("heading", "face"),
    [
        (0, "bow"),
        (45, "bow"),
        (46, "starboard"),
        (134, "starboard"),
        (135, "stern"),
        (225, "stern"),
        (270, "port"),
        (315, "bow"),
    ],
)
def test_the_face_attacked(heading, face):
    state = duel(blue={"heading": heading}, others=[missile()])
    assert face_attacked(state, state.unit("M"), state.unit("T")) == face


@pytest.mark.parametrize(
    ("face", "struck"),
    [
        ("bow", [None, "A3", "B2", "C1", "D2", "E3", None]),
        ("stern", [None, "A3", "B4", "C3", "D4", "E3", None]),
        ("port", [None, None, "C1", "B2", "A3", "B4", None]),
        ("starboard", [None, None, "C1", "D2", "E3", "D4", None]),
    ],
)
def test_the_first_module_in_the_lane_is_struck(face, struck):
    assert [ModuleGrid(ARROW).first_in_lane(face, lane) for lane in range(-3, 4)] == struck


def test_the_hit_location_table_can_be_edited():
    table = [{"roll": roll, "lane": 0} for roll in range(2, 12)]
    assert odds(duel(blue={"modules": ["#"]}, hit_location=table), "warhead").facts["hit"] == pytest.approx(
        35 / 36
    )
    with pytest.raises(InputError, match="listed twice"):
        duel(hit_location=table * 2)


def test_a_hole_in_the_hull_is_not_an_outer_facing():
    grid = ModuleGrid(("#####", "#####", "##.##", "#####", "#####"))
    assert "C2" not in grid.outer_facing
    assert len(grid.outer_facing) == 16


def test_dice_go_highest_first_to_the_module_its_edges_and_its_corners():
    crew = [{"module": module, "hit_points": 20} for module in ("B1", "B2", "A2", "B3")]
    state = duel(blue={"crew": crew}, others=[missile("heavy")])
    # Location 7; dice 3, 6 and 4; then 2D6 for B1's occupant, 2D6 for B2's and 1D6 for A2's.
    ship = next_phase(state, 7, 3, 6, 4, 12, 11, 1).unit("T")
    assert (ship.hull_damage, ship.broken) == (13, ("B1", "A1", "C1", "B2"))
    assert [person.damage for person in ship.crew] == [12, 11, 1, 0]
    assert RULES.card(state, ship, HOST).diagram == ("xxx", "#x#", "###")


def test_a_low_die_hurts_with_one_die_and_breaks_nothing():
    state = duel(blue={"crew": [{"module": "B1"}]}, others=[missile("seeker")])
    with pytest.raises(InputError, match="1 to 6"):
        next_phase(state, 7, 3, 7)
    assert next_phase(state, 7, 3, 6).unit("T").broken == ()


def test_a_miss_or_an_empty_lane_chases_and_attacks_again_every_phase():
    state = next_phase(duel(blue={"speed": 3, "heading": 180}, others=[missile()]), FAIL)
    assert state.unit("M").chasing
    state = next_phase(state, PASS, 12)
    assert state.unit("M").at == state.unit("T").at == (-1, 0)
    state = next_phase(state, PASS, 7, 2, 1)
    assert (state.find("M"), state.unit("T").hull_damage) == (None, 3)


def test_at_its_hull_limit_a_ship_is_wrecked_its_crew_is_adrift_and_the_game_ends():
    blue = {"hull_limit": 3, "crew": [{"name": "Ada", "module": "C3"}]}
    state = next_phase(duel(blue=blue, others=[missile()]), 7, 2, 1)
    assert (state.unit("Ada").kind, state.unit("Ada").side) == ("spacewalker", "blue")
    assert state.winners == ("red",)


def test_odds_agree_with_resolving_the_attack_many_times():
    blue = {"modules": ARROW, "speed": 3, "heading": 120, "dodging": True}
    state, dice = duel(blue=blue, others=[missile("seeker")]), Random(1)
    strike = Strike(state, state.unit("M"), state.unit("T"))
    damage = [strike.resolve(Umpire(dice)).unit("T").hull_damage for _ in range(3000)]
    shown = odds(state, "seeker").facts
    assert sum(map(bool, damage)) / 3000 == pytest.approx(shown["hit"], abs=0.025)
    assert sum(damage) / 3000 == pytest.approx(shown["mean_damage"], abs=0.1)
