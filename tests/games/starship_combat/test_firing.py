import pytest

from tablecam.games.starship_combat import RULES
from tablecam.games.starship_combat.combat.firing import Fire
from tablecam.games.starship_combat.movement import Move
from tablecam.games.starship_combat.orders import Declare
from tablecam.rules.common_actions import EditUnit
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError, TooCloseError, Umpire
from tests.games.starship_combat.ships import CANNON, duel, facts, odds, shots
from tests.rules.playing import play

FIRE = Fire(unit="A", target="T")
VOLLEY = FIRE.but(gunners=7)
SEVEN = {"count": 7}
WING = {"scale": "starfighter", "fighters": 3, "hull": "1D"}


def asked_for(state, action, rolls):
    with pytest.raises(RollNeededError) as needed:
        play(state, action, rolls)
    return needed.value.request.instruction


def test_the_sources_example_of_damage():
    assert facts(play(duel(), FIRE, [10, 16]))["hull_left"] == 300 - 16


def test_a_volley_is_recorded_with_its_chance_its_dice_and_its_harm():
    state, umpire = duel(target={"hull_damage": 260}, weapon=SEVEN), Umpire(typed_rolls=[15, 10, 20])
    RULES.play(state, VOLLEY, umpire)
    attack, damage, loss, end = umpire.events
    assert attack.chance == pytest.approx(odds(state).chances[-2].value)
    assert (attack.rolls, attack.harmed, damage.amount) == ((0, 1, 2), True, 20)
    assert (loss.words(), end.winners) == ("T is crippled, beyond repair.", ("red",))


def test_a_miss_rolls_no_damage():
    assert facts(play(duel(), FIRE, [9]))["hull_left"] == 300


@pytest.mark.parametrize(
    ("weapon", "left"),
    [
        ({"kind": "Ion Cannon"}, (300, 340)),
        ({"kind": "ion"}, (300, 340)),
        ({"kind": "fusion beam"}, (280, 360)),
        ({"kind": "stunner", "damages": "system"}, (300, 340)),
    ],
)
def test_ion_weapons_take_system_points_instead(weapon, left):
    found = facts(play(duel(weapon=weapon), FIRE, [10, 20]))
    assert (found["hull_left"], found["system_left"]) == left


@pytest.mark.parametrize(("points", "condition"), [(9, "fighting"), (10, "crippled"), (30, "crippled")])
def test_a_tenth_of_the_hull_or_less_is_crippled(points, condition):
    assert facts(play(duel(target={"hull_damage": 260}), FIRE, [10, points]))["condition"] == condition


def test_at_no_hull_a_ship_blows_up_and_leaves_the_map():
    state = play(duel(target={"hull_damage": 290}), FIRE, [10, 10])
    assert not RULES.presence(state, state.unit("T")).on_map
    assert not odds(state).verdict.allows


@pytest.mark.parametrize("damage", [{"hull_damage": 270}, {"system_damage": 360}])
def test_a_crippled_or_disabled_ship_cannot_fire(damage):
    assert not odds(duel(damage)).verdict.allows
    with pytest.raises(IllegalError):
        play(duel(damage), FIRE)


def test_scale_dice_are_rolled_against_a_smaller_target():
    state = duel(target={"scale": "starfighter"})
    assert facts(play(state, FIRE, [19, 10]))["hull_left"] == 300
    assert asked_for(state, FIRE, [20, 10]) == "11D6"


def test_scale_dice_come_off_the_damage_to_a_larger_target():
    state = duel({"scale": "starfighter"})
    assert facts(play(state, FIRE, [10, 25, 20]))["hull_left"] == 295
    assert facts(play(state, FIRE, [10, 15, 20]))["hull_left"] == 300


def test_a_passed_command_roll_makes_one_shot_with_the_bonus_as_split():
    state, split = duel(weapon=SEVEN), VOLLEY.but(attack_dice=1, attack_pips=1)
    assert asked_for(state, VOLLEY, [15, 10]) == "7D6+1"
    assert (asked_for(state, split, [15]), asked_for(state, split, [15, 10])) == ("5D6+1", "6D6")
    with pytest.raises(RefusedError, match=r"only 2D\+1 to share"):
        play(state, VOLLEY.but(attack_dice=3))


def test_after_a_failed_command_roll_they_fire_singly():
    state = duel(weapon=SEVEN)
    assert asked_for(state, VOLLEY, [14]) == "7 × (4D against 10)"
    assert facts(play(state, VOLLEY, [14, 3, 50]))["hull_left"] == 250
    assert facts(play(state, VOLLEY.but(combined=False), [3, 50]))["hull_left"] == 250


def test_the_log_shows_what_each_gunner_rolled():
    umpire = Umpire()
    RULES.play(duel(weapon=SEVEN), VOLLEY.but(combined=False), umpire)
    hits = umpire.rolls[0]
    assert [4 <= total <= 24 for total in hits.shown] == [True] * 7
    assert hits.result == sum(total >= 10 for total in hits.shown)


def test_a_typed_total_may_pass_the_highest_face_with_the_wild_die():
    assert facts(play(duel(wild_die=True), FIRE, [10, 41]))["hull_left"] == 259


def test_a_single_hit_downs_one_fighter_at_most():
    state = duel({"scale": "starfighter"}, {**WING, "hull_damage": 80}, {"damage": "30D"})
    wing = play(state, FIRE, [10, 180]).unit("T")
    assert (wing.fighters_left, wing.hull_damage) == (2, 0)


def test_single_shots_go_on_to_the_next_fighter_and_the_last_stays_on_the_base():
    state = duel({"scale": "starfighter"}, WING, {**SEVEN, "damage": "9D"})
    wing = play(state, VOLLEY.but(combined=False), [7, 100]).unit("T")
    assert (wing.fighters_left, wing.hull_damage) == (2, 10)
    after = play(state, VOLLEY.but(combined=False), [7, 275])
    assert (after.unit("T").fighters_left, facts(after)["condition"]) == (1, "crippled")


def test_the_first_roll_fixes_the_number_of_actions():
    state = duel({"weapons": [CANNON, CANNON]})
    with pytest.raises(IllegalError, match="every action that it declared"):
        play(play(state, FIRE, [4]), FIRE.but(weapon=1))
    declared = play(state, Declare(unit="A", actions=3))
    assert asked_for(declared, FIRE, []) == "2D6"
    fired = play(declared, FIRE, [2])
    assert asked_for(fired, FIRE.but(weapon=1), []) == "2D6"
    with pytest.raises(IllegalError, match="3 actions, with 2 left"):
        play(fired, Move(unit="A", at=(0, 12), heading=90))


def test_without_declaring_a_roll_pays_for_the_actions_before_it():
    state = play(duel({"weapons": [CANNON, CANNON]}, house_rules={"declare_actions": False}), FIRE, [4])
    assert asked_for(state, FIRE.but(weapon=1), []) == "3D6"


def test_each_gunner_fires_once_a_round_unless_the_house_allows_more():
    three = FIRE.but(gunners=3, combined=False, declare=3)
    state = play(duel(weapon=SEVEN), three, [0])
    assert shots(state)[0].label.startswith("4 × cannon")
    with pytest.raises(IllegalError, match="Only 4 gunners"):
        play(state, VOLLEY)
    again = play(duel(weapon=SEVEN, house_rules={"shots_per_round": 2}), three, [0])
    assert shots(again)[0].label.startswith("7 × cannon")


def test_a_range_on_a_limit_is_settled_by_the_tape():
    state = duel(target={"at": [20.02, 0], "error": 0.1})
    assert odds(state).verdict.answer == "close"
    with pytest.raises(TooCloseError):
        play(state, FIRE)
    assert facts(play(state, FIRE, [10, 5], tape=10))["hull_left"] == 295
    assert facts(play(state, FIRE, [10], tape=10.1))["hull_left"] == 300
    with pytest.raises(IllegalError, match="Out of range"):
        play(duel(target={"at": [39.98, 0], "error": 0.1}), FIRE, tape=30.05)


def test_a_forbidden_shot_can_be_overruled_but_not_an_impossible_one():
    state = duel(target={"at": [50, 0]})
    assert facts(play(state, shots(state)[0].fire.action, [20, 5], overrule=True))["hull_left"] == 295
    with pytest.raises(RefusedError, match="no longer has"):
        play(state, FIRE.but(weapon=1), overrule=True)


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        ({"hull_damage": 89}, (3, 11, 160, "fighting")),
        ({"hull_damage": 90}, (2, 100, 160, "fighting")),
        ({"hull_damage": 200}, (1, 80, 160, "fighting")),
        ({"hull_damage": 999}, (1, 0, 160, "destroyed")),
        ({"system_damage": 170}, (2, 100, 150, "fighting")),
        ({"hull_damage": 100, "system_damage": 5}, (2, 90, 155, "fighting")),
    ],
)
def test_damage_typed_in_for_a_wing_costs_it_fighters_one_by_one(changes, left):
    edited = play(duel(target=WING), EditUnit(unit="T", changes=changes))
    found = facts(edited)
    assert (
        edited.unit("T").fighters_left,
        found["hull_left"],
        found["system_left"],
        found["condition"],
    ) == left
    assert edited == duel(target={**WING, **changes})
