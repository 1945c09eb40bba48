import math

import pytest
from icepool import Die, d6, d10

from tablecam.errors import InputError
from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.orders import GiveOrders
from tablecam.games.deep_space_campaign import RULES
from tablecam.geometry.plane import Pose
from tablecam.rules.umpire import IllegalError, RollNeededError, TooCloseError, Umpire
from tablecam.rules.verdicts import Placement
from tests.games.deep_space.pieces import armed, battle, blue, end_turn, judge, next_round, odds, red
from tests.rules.playing import play

LASERS = {"weapons": [armed("laser", 4)]}
FIRE = Fire(unit="A", target="T", weapon="laser")
ALPHA = {"equipment": ["comms", "sensors"], "squadron": "Alpha", "weapons": [armed("laser", 2)]}


def modifier(state, **query):
    return sum(int(modifier.value) for modifier in odds(state, **query).modifiers)


@pytest.mark.parametrize(
    ("course", "speed", "expected"),
    [
        (0, 0, 2),
        (180, 50, -1),
        (135, 23, 0),
        (135, 48, -2),
        (90, 7, 0),
        (90, 17, -2),
        (45, 24, -1),
        (20, 5, 2),
    ],
)
def test_the_movement_modifier(course, speed, expected):
    assert modifier(battle(red(**LASERS), blue(course=course, speed=speed))) == expected


def test_movement_is_relative_unless_the_option_is_on():
    units = red(**LASERS, speed=16, course=90), blue(speed=16, course=90)
    assert modifier(battle(*units)) == 2
    assert modifier(battle(*units, options={"own_velocity": True})) == -2


def test_sensors_ecm_and_missing_crew():
    attacker = red(kind="cruiser", **LASERS, equipment=["sensors"], crew=3)
    assert modifier(battle(attacker, blue(equipment=["ecm"]))) == 2 + 1 - 1 - 3


@pytest.mark.parametrize(
    ("fields", "can_fire"),
    [
        ({"crew": 1}, False),
        ({"crew": 1, "civilian": True}, True),
        ({"crew": 0, "civilian": True}, False),
        ({"kind": "spacedock", "class": 2, "crew": 1}, True),
        ({"kind": "drone"}, True),
        ({"damage": 3}, False),
    ],
)
def test_who_can_fire(fields, can_fire):
    assert odds(battle(red(**LASERS, **fields), blue())).verdict.allows == can_fire


def test_the_odds_of_combined_fire_match_icepool():
    mixed = red(kind="destroyer", weapons=[armed("laser", 2), armed("laser", 1, "fixed")])
    hits = 2 @ d6 + 2 > 7
    total = 2 @ hits.if_else(2 @ d6 + 3, 0) + hits.if_else(4 @ d6 + 3, 0)
    assert odds(battle(mixed, blue())).facts["breach"] == pytest.approx(float((total > 3 @ d10).mean()))


def test_a_pilot_adds_two_to_accuracy_damage_and_armor():
    state = battle(
        red(kind="fighter", pilot=True, weapons=[armed("laser", 2, "fixed")]),
        blue(kind="fighter", pilot=True),
    )
    total = 2 @ (2 @ d6 + 2 + 2 > 8).if_else(2 @ d6 + 3 + 2, 0)
    assert odds(state).facts["breach"] == pytest.approx(float((total > 2 @ d10 + 2).mean()))


@pytest.mark.parametrize(("armor", "left"), [("3d10", 2 @ d10), ("1d10", Die([1]))])
def test_a_component_is_harder_to_hit_and_has_a_die_less(armor, left):
    total = (2 @ d6 + 2 > 7 + 2).if_else(2 @ d6 + 3, 0)
    shown = odds(battle(red(**LASERS), blue(armor=armor)), count=1, component=True)
    assert shown.facts["breach"] == pytest.approx(float((total > left).mean()))


def test_range_runs_between_hulls_by_the_option_chosen():
    units = red(**LASERS, length=10, width=2), blue(at=(46, 0), length=10, width=2)
    assert odds(battle(*units)).verdict.answer == "yes"
    ranges = [
        odds(battle(*units, scale=0.5, options={"ranges": r})).facts["range"]
        for r in ("models", "scaled-hulls", "centres")
    ]
    assert ranges == [26, 36, 46]


def test_a_range_within_its_error_goes_to_the_tape():
    state = battle(red(**LASERS, error=0.1), blue(at=(36.05, 0)))
    assert odds(state).verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, FIRE)
    with pytest.raises(IllegalError, match="Out of range"):
        play(state, FIRE, tape=36.1)
    assert play(state, FIRE, [0], tape=36).unit("A").weapons[0].used == 4


def test_a_fixed_gun_bears_on_any_part_within_its_arc():
    fixed, edge = red(weapons=[armed("laser", 1, "fixed")]), 20 * math.tan(math.radians(22.5))
    assert odds(battle(fixed, blue(at=(20, edge)))).verdict.allows
    assert odds(battle(fixed, blue(at=(20, edge + 0.1)))).verdict.rule == "Fixed guns"
    assert odds(battle(fixed, blue(at=(20, edge + 1), length=4, width=2))).verdict.allows


def test_hulls_asteroids_and_drawn_terrain_block_sight():
    pair, rock = (
        (red(**LASERS), blue()),
        {"name": "R", "kind": "asteroid", "at": [10, 0], "length": 3, "width": 3},
    )
    drawn = [{"id": "Cloud", "kind": "debris", "outline": [[9, -1], [11, -1], [10, 2]]}]
    assert odds(battle(*pair, rock)).verdict.reason == "Blocked by R."
    assert odds(battle(*pair, terrain=drawn)).verdict.reason == "Blocked by Cloud."
    assert odds(battle(pair[0], blue(length=2, width=8), rock)).verdict.allows
    assert odds(battle(*pair, rock | {"altitude": 1}, options={"altitude": True})).verdict.allows


def test_the_page_lists_no_shots_at_a_friend():
    state = battle(red(**LASERS), red("B", at=(9, 0)), red("W", at=(0, 9), damage=3))
    assert [len(RULES.shots(state, state.unit("A"), state.unit(name))) for name in "BW"] == [0, 1]


def test_an_unknown_weapon_is_an_error_and_a_missing_one_a_no():
    state = battle(red(**LASERS), blue())
    with pytest.raises(InputError, match="Did you mean 'laser'"):
        odds(state, "lazer")
    assert (odds(state, "Particle Beam").verdict.answer, odds(state, "railgun").facts["range"]) == ("no", 20)
    assert odds(state, count=5).verdict.answer == "no"


def test_a_volley_asks_for_three_numbers_and_says_what_to_roll():
    state = battle(red(**LASERS), blue())
    with pytest.raises(RollNeededError, match=r"4 × 2D6, need 6\+"):
        play(state, FIRE, [])
    with pytest.raises(RollNeededError, match=r"6D6\+9"):
        play(state, FIRE, [3])
    assert play(state, FIRE, [3, 20, 19]).unit("T").hp == 2
    assert play(state, FIRE, [3, 20, 20]).unit("T").hp == 3


def test_each_gun_fires_once_a_round():
    state = play(battle(red(**LASERS), blue()), FIRE.but(count=3), [0])
    state = play(state, FIRE, [0])
    with pytest.raises(IllegalError, match="all fired"):
        play(state, FIRE)
    assert odds(next_round(state)).label == "4 × laser"


@pytest.mark.parametrize(
    ("damage", "armor", "any_blow", "hp", "destroyed"),
    [(2, 10, False, 0, False), (2, 9, False, 0, True), (0, 9, False, 2, False), (0, 9, True, 0, True)],
)
def test_wrecks_and_overkill(damage, armor, any_blow, hp, destroyed):
    state = battle(red(**LASERS), blue(damage=damage), options={"overkill_on_any_blow": any_blow})
    target = play(state, FIRE, [2, 20, armor, 0] if not hp and not destroyed else [2, 20, armor]).unit("T")
    assert (target.hp, target.destroyed) == (hp, destroyed)


def test_any_hit_destroys_a_wreck_and_its_tag_is_ignored():
    state = play(battle(red(**LASERS), blue(damage=3)), FIRE, [1])
    assert not RULES.presence(state, state.unit("T")).on_map


def test_what_the_loss_of_a_component_does():
    state = battle(
        red(**LASERS), blue(speed=1, equipment=["ecm"], weapons=[armed("laser", 2)], returns_fire=False)
    )
    for component in ("engine", "ecm", "weapon-1"):
        state = play(state, FIRE.but(count=1, component=component), [1, 10, 5])
    assert state.unit("T").hp == 3
    assert judge(state, (25, 0), 0, "T").verdict.rule == "Drift"
    assert modifier(state) == 2
    assert odds(state, attacker="T", target="A").label == "1 × laser"


def test_sensors_serve_their_first_target_for_the_turn():
    state = battle(red(**LASERS, equipment=["sensors"]), blue(), blue("U", at=(0, 20)))
    kept = play(state, FIRE.but(count=1, use_sensors=False), [0])
    state = play(state, FIRE.but(count=1), [0])
    assert (modifier(state), modifier(state, target="U"), modifier(kept, target="U")) == (3, 2, 3)
    assert modifier(next_round(state), target="U") == 3


def test_a_ship_that_held_its_fire_answers_by_its_standing_order_and_the_odds_say_so():
    state = next_round(battle(red(**LASERS), blue(**LASERS)))
    assert RULES.shots(state, state.unit("A"), state.unit("T"))[0].note.endswith("T may fire back.")
    assert play(state, FIRE, [0, 0]).unit("T").weapons[0].used == 4
    quiet = play(state, GiveOrders(unit="T", returns_fire=False))
    assert "fire back" not in RULES.shots(quiet, quiet.unit("A"), quiet.unit("T"))[0].note
    assert play(quiet, FIRE, [0]).unit("T").weapons[0].used == 0


def test_a_bystander_returns_fire_only_by_a_tap():
    bystander = red("G", at=(0, 20), **LASERS) | {"side": "green"}
    state = play(end_turn(next_round(battle(red(**LASERS), blue(), bystander)), []), FIRE, [0])
    assert state.unit("G").this_turn.held_fire
    assert state.unit("G").weapons[0].used == 0
    assert play(state, Fire(unit="G", target="A", weapon="laser"), [0]).unit("G").weapons[0].used == 4


def test_a_shot_is_recorded_with_its_exact_odds_its_dice_and_its_harm():
    state, umpire = battle(red(**LASERS), blue(damage=2)), Umpire(typed_rolls=[2, 12, 9, 0], own_dice=True)
    RULES.play(state, FIRE, umpire)
    attack, damage, loss = umpire.events
    assert (attack.chance, attack.harmed, attack.rolls) == (odds(state).facts["breach"], True, (0, 1, 2, 3))
    assert attack.words() == "A fires 4 lasers at T, 20.0 in away."
    assert (damage.words(), loss.words()) == ("T takes 1 damage.", "T is wrecked.")


def test_return_fire_by_hand_waits_for_an_attack_and_needs_a_quiet_turn():
    state, reply = (
        battle(red(**LASERS), blue(**LASERS, returns_fire=False)),
        Fire(unit="T", target="A", weapon="laser"),
    )
    with pytest.raises(IllegalError, match="not attacked yet"):
        play(state, reply)
    state = play(end_turn(play(state, FIRE.but(count=1), [0]), []), reply, [0])
    assert state.unit("A").weapons[0].used == 1
    with pytest.raises(IllegalError, match="its own turn"):
        play(state, FIRE)


def test_return_fire_uses_up_the_rounds_shot_and_the_next_is_the_players_own():
    reply = Fire(unit="T", target="A", weapon="laser")
    state = next_round(battle(red(**LASERS, kind="battleship"), blue(**LASERS)))
    state = end_turn(play(state, FIRE, [0, 0]), [])
    with pytest.raises(IllegalError, match="all fired this round"):
        play(state, reply)
    state = play(end_turn(state, []), FIRE, [0])
    assert play(end_turn(state, []), reply, [0]).unit("T").weapons[0].used == 4


def test_a_wreck_harms_everyone_aboard():
    state, umpire = battle(red(**LASERS), blue(damage=2, marines=2)), Umpire(typed_rolls=[1, 10, 9, 2, 1])
    wreck = FIRE.resolve(state, umpire).unit("T")
    assert [roll.instruction for roll in umpire.rolls[3:]] == ["2 × 2D6, need 3+", "2 × 2D6, need 6+"]
    assert (wreck.crew_lost, wreck.marines_lost) == (2, 1)


def test_a_bare_station_has_component_odds():
    assert odds(battle(red(**LASERS), blue(kind="spacedock")), component=True).to_roll == "4 × 2D6, need 8+"


def test_a_squadron_aims_from_its_best_placed_member():
    crossing = blue(speed=24, course=90)
    assert modifier(battle(red(**ALPHA), crossing)) == -3 + 1
    shown = odds(battle(red(**ALPHA), red("B", at=(20, -50), **ALPHA), crossing))
    assert [m.value for m in shown.modifiers] == ["+2", "+1", "+1"]
    assert shown.facts["hit"] == pytest.approx(float((2 @ d6 + 3 + (d6 >= 5) > 7).mean()))


def test_each_ship_joins_a_squadron_attack_on_a_six_and_tries_once():
    state = battle(red(**ALPHA), red("B", at=(0, 5), **ALPHA), red("C", at=(-30, 0), **ALPHA), blue())
    joint = FIRE.but(with_squadron=True)
    state = play(state, joint, [0, 1, 0, 0])
    assert [ship.weapons[0].used for ship in state.units[:3]] == [0, 2, 0]
    assert [
        shot.label
        for shot in RULES.shots(state, state.unit("A"), state.unit("T"))
        if "Squadron" in shot.label
    ] == []
    assert play(state, FIRE, [0, 0]).unit("A").weapons[0].used == 2


def test_a_microscale_squad_fires_together_and_loses_a_ship_at_a_time():
    squad = blue(
        kind="fighter", heading=180, weapons=[armed("laser", 2, "fixed")], damage=1, returns_fire=False
    )
    state = battle(red(**LASERS), squad, microscale=True)
    assert odds(state, attacker="T", target="A").label == "8 × laser"
    state = play(state, FIRE, [1, 10, 9])
    assert (odds(state, attacker="T", target="A").label, state.unit("T").hp) == ("6 × laser", 2)


def test_the_best_shot_from_a_planned_move_uses_its_new_speed():
    state = battle(red(**LASERS, heading=90), blue(at=(20, 16)))
    move = RULES.propose_move(state, state.unit("A"), Placement(Pose((0, 16), 90)))
    moved = RULES.after_move(state, state.unit("A"), move)
    weighed = RULES.best_shot(state.with_units(moved), moved, state.unit("T"))
    assert weighed.chances == odds(play(state, Move(unit="A", thrust=16))).chances != odds(state).chances


def test_component_shots_and_pointless_ones_are_listed_last_as_minor():
    state = battle(red(weapons=[armed("chaingun"), armed("laser", 3), armed("particle-beam")]), blue())
    assert [(shot.label, shot.is_minor) for shot in RULES.shots(state, *state.units)] == [
        ("3 × laser", False),
        ("1 × particle beam", False),
        ("1 × chaingun", True),
        ("3 × laser at a component", True),
        ("1 × particle beam at a component", True),
    ]
