from random import Random

import pytest
from icepool import d6, d10

from tablecam.errors import InputError
from tablecam.games.hex_fleets import RULES
from tablecam.games.hex_fleets.firing import Fire
from tablecam.rules.umpire import IllegalError, TooCloseError, Umpire
from tests.games.hex_fleets.battles import done, duel, odds
from tests.rules.playing import play

PULSAR = Fire(unit="A", target="T", weapon="pulsar")


def after_the_round(state):
    return done(state, "red", "blue")


@pytest.mark.parametrize(("weapon", "limits"), [("torpedo", (6, 12, 18)), ("pulsar", (4, 8, 12))])
def test_each_band_includes_its_limit(weapon, limits):
    ranges = [limit + past for limit in limits for past in (0, 1)]
    hits = [odds(duel(blue={"hex": [q, 0]}), weapon).facts.get("hit") for q in ranges]
    assert hits == [0.9, 0.6, 0.6, 0.3, 0.3, None]


@pytest.mark.parametrize(
    ("kind", "weapon", "where", "bears"),
    [
        ("cruiser", "torpedo", [-1, 2], True),
        ("cruiser", "torpedo", [1, -2], True),
        ("cruiser", "torpedo", [-2, 3], False),
        ("cruiser", "torpedo", [0, 0], True),
        ("cruiser", "pulsar", [-3, 0], True),
        ("fighter", "pulsar", [-1, 2], True),
        ("fighter", "pulsar", [-3, 0], False),
        ("fighter", "torpedo", [3, 0], False),
        ("freighter", "torpedo", [3, 0], False),
    ],
)
def test_arcs_include_their_boundary(kind, weapon, where, bears):
    assert odds(duel({"kind": kind}, {"hex": where}), weapon).verdict.allows == bears


@pytest.mark.parametrize(
    ("distance", "face", "lost"),
    [(3, 1, 0), (3, 2, 3), (3, 9, 3), (8, 6, 2), (8, 7, 0), (12, 3, 1), (12, 4, 0)],
)
def test_a_hit_costs_shield_points_by_range(distance, face, lost):
    state = after_the_round(play(duel(blue={"hex": [distance, 0]}), PULSAR, [face]))
    assert state.unit("T").left("shields") == 10 - lost


@pytest.mark.parametrize(
    ("face", "system", "left"),
    [(1, "torpedoes", 1), (2, "pulsars", 1), (3, "generator", 0), (5, "engines", 3), (6, "crew", 3)],
)
def test_a_0_costs_one_shield_point_and_a_critical_even_at_long_range(face, system, left):
    target = after_the_round(play(duel(blue={"hex": [12, 0]}), PULSAR, [10, face])).unit("T")
    assert (target.left("shields"), target.left(system)) == (9, left)


def test_a_critical_on_a_system_with_nothing_left_has_no_effect():
    target = after_the_round(play(duel(blue={"kind": "freighter"}), PULSAR, [10, 1])).unit("T")
    assert (target.left("torpedoes"), target.left("pulsars"), target.exploded) == (0, 2, False)


def test_with_shields_down_every_hit_is_critical():
    state = play(duel(blue={"shields": 5}), PULSAR.but(mounts=2), [6, 2, 1, 5])
    assert (state.unit("T").shield_hits, state.unit("T").criticals) == (1, ("engines",))


def test_shields_are_rolled_once_a_round():
    state = play(duel(blue={"shields": 5}), PULSAR, [5, 2])
    assert play(state, PULSAR, [2]).unit("T").shield_hits == 6
    assert after_the_round(state).unit("T").shields_up is None


@pytest.mark.parametrize(
    ("blue", "up"),
    [
        ({"shields": 3}, 0.3),
        ({"kind": "freighter", "shields": 3}, 0.5),
        ({"kind": "fighter", "shields": 3}, 0.75),
        ({"generator": False}, 0),
        ({"shields": 3, "shields_up": True}, 1),
    ],
)
def test_odds_take_in_the_chance_of_raising_shields(blue, up):
    assert odds(duel(blue=blue), "pulsar").facts["critical"] == pytest.approx(0.1 * up + 0.9 * (1 - up))


def test_all_fire_takes_effect_at_once():
    state = play(duel(), PULSAR, [10, 4])
    state = play(state, Fire(unit="T", target="A", weapon="torpedo"), [10, 4])
    assert not any(ship.exploded for ship in state.units)
    assert after_the_round(state).result.startswith("A draw")


def test_a_mount_fires_once_a_round_and_mounts_may_be_split():
    state = play(play(duel(), PULSAR, [1]), PULSAR, [1])
    with pytest.raises(IllegalError, match="has fired"):
        play(state, PULSAR)
    assert odds(state, "torpedo").verdict.allows
    assert not odds(duel(), "pulsar", count=3).verdict.allows


def test_explosion_odds_agree_with_icepool():
    def volley(shield_roll):
        critical = d10.map(lambda face: face == 10 or (shield_roll > 4 and 2 <= face <= 6))
        return (4 @ (critical & (d6 == 4))) > 0

    shown = odds(duel({"kind": "carrier"}, {"hex": [7, 0], "shields": 4}), "pulsar").facts["explode"]
    assert shown == pytest.approx(float(d10.map(volley).probability(True)))


def test_odds_agree_with_resolving_the_volley_many_times():
    state, dice = duel({"kind": "carrier"}, {"hex": [7, 0], "shields": 6}), Random(1)
    struck = [PULSAR.but(mounts=4).resolve(state, Umpire(dice)).unit("T") for _ in range(3000)]
    shown = odds(state, "pulsar")
    assert sum(ship.is_doomed for ship in struck) / 3000 == pytest.approx(shown.facts["explode"], abs=0.02)
    mean = sum(points * chance for points, chance in enumerate(shown.histogram.bars))
    assert sum(ship.shield_hits for ship in struck) / 3000 == pytest.approx(mean, abs=0.12)


def test_without_a_grid_a_band_edge_is_too_close_to_call():
    state = duel({"error": 0.05}, {"hex": [4, 0]}, grid=False)
    assert odds(state, "pulsar").verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, PULSAR)
    assert play(state, PULSAR, [5], tape=4.1).unit("T").shield_hits == 2


def test_the_page_shows_odds_while_ships_move_but_does_not_allow_the_shot():
    state = duel(phase="move")
    shots = [shot.checked(state) for shot in RULES.shots(state, *state.units)]
    assert [(len(shot.chances), shot.verdict.answer, shot.is_untimely) for shot in shots] == [
        (2, "no", True)
    ] * 2
    early = shots[0].fire.action
    with pytest.raises(IllegalError, match="for the fire phase"):
        play(state, early)
    assert play(state, early, [2, 2], overrule=True).unit("T").shield_hits == 6


def test_an_unknown_weapon_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'pulsar'"):
        odds(duel(), "pulser")


def test_a_volley_is_recorded_with_its_chance_its_dice_and_its_damage():
    umpire = Umpire(typed_rolls=[5, 10, 4])
    PULSAR.but(mounts=2).resolve(duel(), umpire)
    attack = umpire.events[0]
    assert (attack.chance, attack.rolls, attack.harmed) == (pytest.approx(0.99), (0, 1, 2), True)
    assert [line.text for line in umpire.lines] == [
        "A fires 2 pulsars at T, 3 hexes away.",
        "T takes 4 shield damage, with 6 left.",
        "T takes 1 critical hit on the hyperdrive, and will explode when the round ends.",
    ]
