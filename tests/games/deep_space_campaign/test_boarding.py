from collections import Counter
from random import Random

import icepool
import pytest

from tablecam.games.deep_space import building
from tablecam.games.deep_space.combat import damage
from tablecam.games.deep_space.movement.moves import Move
from tablecam.games.deep_space.movement.plans import why_adrift
from tablecam.games.deep_space_campaign import boarding, fights, people
from tablecam.games.deep_space_campaign.bar import Dismiss, Embark
from tablecam.games.deep_space_campaign.boarding import (
    BoardByDice,
    CrossOver,
    JetAcross,
    StepOutside,
    TakeOnTroops,
)
from tablecam.games.deep_space_campaign.fights import Fight, HoldFire
from tablecam.games.deep_space_campaign.market import Load
from tablecam.games.deep_space_campaign.prizes import SeizeComputer, Surrender, TakeOver
from tablecam.games.deep_space_campaign.repairs import FieldRepair
from tablecam.rules.umpire import IllegalError, RefusedError, Umpire
from tablecam.rules.verdicts import OddsQuery
from tests.games.deep_space_campaign.voyages import (
    MARINE,
    RULES,
    campaign,
    crew,
    dock,
    end_turn,
    hold,
    next_round,
    offers,
    purse,
    ship,
)
from tests.rules.playing import play

RAIDERS = {"side": "red", "kind": "marine", "count": 4, "weapon": "gyro pistol"}
JET = {"side": "red", "vessel": "Ship", "party": MARINE}


def boarded(raiders=RAIDERS, aboard=None, **fields):
    prize = ship("Prize", "blue", "destroyer", aboard={"people": [raiders], **(aboard or {})}, **fields)
    return campaign(ship(), prize)


def attack(target, count=1, **more):
    return Fight(side="red", vessel="Prize", party=MARINE, target=target, count=count, **more)


def test_marines_board_a_docked_ship():
    state = campaign(ship(marines=4), ship("Prize", "blue", docked_to="Ship"))
    state = play(state, CrossOver(**JET, count=3, to="Prize"))
    assert crew(state, "Prize") == {("blue", "Crewman"): 2, ("red", MARINE): 3}
    assert crew(state)["red", MARINE] == 1


@pytest.mark.parametrize(
    ("own", "other", "impact"),
    [
        ({}, {"at": [10, 0]}, 10),
        ({}, {"at": [10.5, 0]}, None),
        ({"speed": 40}, {"at": [0, 8], "speed": 40}, 8),
        ({"speed": 20}, {"at": [5, 0]}, 10),
        ({"speed": 12}, {"at": [9, 0], "speed": 9, "heading": 180}, 11),
        ({"speed": 11}, {"at": [0, 1]}, None),
    ],
)
def test_a_jetpack_lands_as_softly_as_10_dp_allow(own, other, impact):
    state = campaign(ship(marines=1, **own), ship("Prize", "blue", **other))
    flight = boarding.leap(state, *state.units)
    assert (flight and flight.impact_speed) == impact


def test_an_impact_above_10_does_4d6():
    state = campaign(ship(marines=4, speed=21), ship("Prize", "blue", at=[5, 0]))
    assert crew(play(state, JetAcross(**JET, count=4, to="Prize"), [3]), "Prize")["red", MARINE] == 1
    survives = float((4 @ icepool.d6).probability("<=", 7))
    assert boarding.leap(state, *state.units).chance_to_survive(people.MARINE) == pytest.approx(survives)
    gentle = state.with_units(state.unit("Ship").but(speed=20))
    assert crew(play(gentle, JetAcross(**JET, count=4, to="Prize"), []), "Prize")["red", MARINE] == 4


def test_crewmen_have_no_jetpacks():
    with pytest.raises(IllegalError, match="no jetpack"):
        play(campaign(ship()), StepOutside(side="red", vessel="Ship", party="Crewman"))


def test_a_minifig_in_space_is_shot_at_silhouette_9_or_lands():
    state = campaign(ship(marines=2), ship("Prize", "blue", weapons=[{"kind": "laser"}], at=[6, 0]))
    state = play(state, StepOutside(**JET, count=2))
    facts = RULES.odds(state, state.unit("Prize"), state.unit("Marine"), OddsQuery("laser")).facts
    assert facts["hit"] == pytest.approx(float((2 @ icepool.d6 + 2).probability(">", 9)))
    assert not damage.strike(state, "Marine", 7, Umpire()).unit("Marine").destroyed
    state = damage.strike(state, "Marine", 8, Umpire())
    state = play(state, offers(state, "Marine 2", "Prize")["Jet across to Prize"].action)
    assert crew(state, "Prize")["red", MARINE] == 1
    assert [unit.name for unit in end_turn(play(state, HoldFire(side="red", vessel="Prize"))).units] == [
        "Ship",
        "Prize",
    ]


def test_a_wreck_does_2d6_plus_2_to_everyone_aboard():
    umpire = Umpire(Random(4), typed_rolls=[10])
    state = damage.strike(boarded(damage=3), "Prize", 11, umpire)
    crewmen, marines = (
        sum(total + 2 <= armor for total in roll.shown)
        for roll, armor in zip(umpire.rolls[1:], (4, 7), strict=True)
    )
    assert Counter(crew(state, "Prize")) == Counter({("blue", "Crewman"): crewmen, ("red", MARINE): marines})
    assert 0 < marines < 4
    assert [roll.instruction for roll in umpire.rolls[1:]] == ["4 × 2D6, need 3+", "4 × 2D6, need 6+"]


def test_the_odds_of_a_fight_agree_with_icepool_and_with_seeded_dice():
    state, fight = boarded(marines=1), attack(f"blue/{MARINE}", modifier=-2)
    prize = state.unit("Prize")
    shown = fights.attack(
        state, people.find(prize, "red", MARINE), fights.targets(prize, "red")[0], -2
    ).kill_chance
    assert shown == pytest.approx(
        float(icepool.d6.probability(">=", 3) * (2 @ icepool.d6 + 1).probability(">", 7))
    )
    random = Random(1)
    kills = sum(fight.resolve(state, Umpire(random)).unit("Prize").marines_lost for _ in range(1000))
    assert kills / 1000 == pytest.approx(shown, abs=0.045)


def test_each_figure_acts_once_a_turn_and_within_range():
    state = play(boarded(), attack("console", 4), [3, 9] * 4)
    with pytest.raises(IllegalError, match="once a turn"):
        play(state, attack("console"))
    with pytest.raises(IllegalError, match="reaches 8"):
        play(boarded(), attack("console", range_inches=9))


def test_a_lost_console_counts_as_a_missing_crewman_and_the_last_stops_the_ship():
    state = play(boarded(), attack("console", 3), [9, 8] * 3)
    assert (state.unit("Prize").crew_missing, bool(why_adrift(state.unit("Prize")))) == (3, False)
    assert why_adrift(play(state, attack("console"), [9, 8]).unit("Prize"))


@pytest.mark.parametrize(
    ("damage_roll", "armor_roll", "blocks"), [(5, 5, 0), (6, 5, 1), (10, 5, 1), (11, 5, 2), (13, 2, 6)]
)
def test_the_engine_loses_a_block_or_more_by_overkill(damage_roll, armor_roll, blocks):
    prize = play(boarded(), attack("engine"), [damage_roll, armor_roll]).unit("Prize")
    assert (prize.aboard.engine_blocks_lost, prize.engine_lost) == (blocks, blocks == 6)


def test_a_small_ship_has_no_interior_to_attack():
    assert [target.key for target in fights.targets(campaign(ship()).unit("Ship"), "blue")] == ["red/Crewman"]


def test_fights_are_settled_at_the_end_of_the_turn_unless_fire_is_held():
    assert crew(end_turn(boarded(), [5, 5, 4, 4]), "Prize")["blue", "Crewman"] == 2
    assert (
        crew(end_turn(play(boarded(), HoldFire(side="red", vessel="Prize")), []), "Prize")["blue", "Crewman"]
        == 4
    )


def test_capture_takes_the_ship_its_cargo_its_code_and_what_the_computer_gives():
    take = TakeOver(side="red", vessel="Prize")
    with pytest.raises(IllegalError, match="defenders"):
        play(boarded(), take)
    state = play(boarded(crew_lost=4, cargo={"food": 9}), take, [7])
    prize = state.unit("Prize")
    assert (prize.side, hold(state, "Prize"), crew(state, "Prize")) == (
        "red",
        {"food": 9},
        {("red", MARINE): 4},
    )
    assert (purse(state), purse(state, "blue"), prize.iff_codes) == (170, 30, ("blue",))
    assert not why_adrift(prize)


def test_a_surrendered_crew_works_for_its_captor():
    state = play(boarded(marines=2), Surrender(unit="Prize", to="red"), [2])
    assert crew(state, "Prize") == {("red", "Crewman"): 4, ("red", MARINE): 4}


@pytest.mark.parametrize(("hacker", "dice"), [(False, "2D6"), (True, "3D6")])
def test_a_seized_computer_gives_up_credits_once(hacker, dice):
    umpire, seize = Umpire(typed_rolls=[12]), SeizeComputer(side="red", vessel="Prize")
    state = seize.resolve(boarded({**RAIDERS, "hacker": hacker}), umpire)
    assert (umpire.rolls[0].instruction, purse(state), purse(state, "blue")) == (dice, 200, 0)
    with pytest.raises(RefusedError, match="no computer"):
        play(state, seize)
    with pytest.raises(IllegalError, match="guard"):
        play(boarded(marines=1), seize)


def test_mechanix_mend_inside_and_with_a_jetpack_outside():
    mechanix = [{"kind": "mechanik"}, {"kind": "mechanik", "jetpack": True, "count": 2}]
    state = campaign(
        ship(
            kind="destroyer", damage=3, engine_lost=True, aboard={"people": mechanix, "engine_blocks_lost": 6}
        )
    )
    with pytest.raises(IllegalError, match="jetpack"):
        play(state, FieldRepair(unit="Ship", party="Mechanik", fault="Hull"))
    state = play(state, FieldRepair(unit="Ship", party="Mechanik", fault="Engine blocks"), [1])
    outside = FieldRepair(unit="Ship", party="Mechanik (jetpack)", fault="Hull", count=2)
    mended = play(state, outside, [2]).unit("Ship")
    assert (mended.engine_lost, mended.damage) == (False, 1)
    with pytest.raises(IllegalError, match="wreck"):
        play(state.with_units(state.unit("Ship").but(damage=4)), outside)


@pytest.mark.parametrize(("troopers", "can_fly"), [(1, False), (2, True)])
def test_it_takes_a_whole_crew_of_regular_minifigs_to_fly(troopers, can_fly):
    craft = campaign(ship(crew=0, aboard={"people": [{"kind": "trooper", "count": troopers}]})).unit("Ship")
    assert (not why_adrift(craft)) == can_fly


def grappled():
    prize = ship("Prize", "blue", docked_to="Ship", cargo={"ore": 7})
    return campaign(ship(kind="destroyer"), prize, dock(at=[50, 0]), settings={"boarding": "dice"})


def test_boarding_by_dice_shows_exact_odds():
    margin = 8 @ icepool.d6 - 4 @ icepool.d6
    expected = [float(margin.probability(sign, 0)) for sign in (">", "==", "<")]
    state = grappled()
    assert list(boarding.chances(state, *state.units[:2])) == pytest.approx(expected)


def test_boarding_by_dice_captures_wrecks_or_is_repelled():
    board = BoardByDice(unit="Ship", target="Prize")
    assert play(grappled(), board, [21, 20, 2]).unit("Prize").side == "red"
    tied = play(play(grappled(), board, [20, 20]), Load(unit="Ship", partner="Prize", amount=7))
    assert (tied.unit("Prize").is_wrecked, tied.unit("Ship").aboard.troops_spent, hold(tied)) == (
        True,
        False,
        {"ore": 7},
    )
    repelled = next_round(play(grappled(), board, [19, 20]))
    with pytest.raises(RefusedError, match="no troops"):
        play(repelled, board)
    at_base = repelled.with_units(repelled.unit("Ship").but(docked_to="Dock"))
    assert not play(at_base, TakeOnTroops(unit="Ship", base="Dock")).unit("Ship").aboard.troops_spent


def test_a_minifig_in_space_flies_on_10_dp():
    state = play(campaign(ship(marines=1)), StepOutside(**JET))
    assert play(state, Move(unit="Marine", thrust=10)).unit("Marine").speed == 10
    with pytest.raises(IllegalError):
        play(state, Move(unit="Marine", thrust=11))


def test_minifigs_are_bought_with_the_ship_in_set_up():
    state = campaign(ship(), turn={})
    embark = Embark(unit="Ship", kind="mechanik", count=2, weapon="Example gyro pistol", jetpack=True)
    crewed = play(state, embark)
    assert building.cost(crewed, crewed.unit("Ship")) == building.cost(state, state.unit("Ship")) + 2 * (
        8 + 4 + 1
    )
    assert play(crewed, Dismiss(unit="Ship", party="Mechanik (gyro pistol, jetpack)", count=2)) == state
    with pytest.raises(IllegalError, match="in a bar"):
        play(campaign(ship()), embark)


def test_overspeed_harms_the_passengers_too():
    state = campaign(ship(speed=61, aboard={"people": [{"kind": "trooper", "count": 3}]}))
    assert crew(end_turn(state, [0, 5, 20, 2]))["red", "Trooper"] == 1


def test_capturing_the_last_enemy_ship_ends_the_battle_at_once():
    state = campaign(ship(), ship("Prize", "blue"), settings={"role_playing": False})
    assert play(state, Surrender(unit="Prize", to="red")).winners == ("red",)


def test_ending_the_turn_says_that_it_rolls_for_the_boarders():
    assert offers(boarded())["End turn"].detail == "Also rolls the attacks of your minifigs aboard."
