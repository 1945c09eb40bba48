import pytest
from icepool import d6, d10

from tablecam.games.deep_space.combat.firing import Fire
from tablecam.games.deep_space.missiles.launching import DropMine, Launch, SendDrone
from tablecam.games.deep_space.movement.moves import Move, Steer
from tablecam.games.deep_space.orders import CaptureIff
from tablecam.games.deep_space_campaign import RULES
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError, Umpire
from tablecam.rules.views import HOST
from tests.games.deep_space.pieces import EndTurn, armed, battle, blue, end_turn, judge, next_round, odds, red
from tests.rules.playing import play

HEAVY, LIGHT, TORPEDO = "anti-capital-missile", "anti-fighter-missile", "anti-capital-torpedo"


def launched(kind, target, *others, count=1, **ship):
    state = battle(red(weapons=[armed(kind, count)], **ship), target, *others)
    return play(state, Launch(unit="A", target="T", weapon=kind, count=count), [])


def missiles(state):
    return [unit for unit in state.units if unit.is_missile]


def mine(at, **fields):
    return blue("M", "mine", at, **fields)


@pytest.mark.parametrize(
    ("weapons", "at", "can_launch"),
    [
        ([armed(HEAVY)], (20, 20), True),
        ([armed(HEAVY)], (20, 21), False),
        ([armed(HEAVY, facing="left")], (0, 20), True),
        ([armed(TORPEDO)], (20, 8), True),
        ([armed(TORPEDO)], (20, 9), False),
        ([armed(HEAVY, 1, "hold")], (20, 0), False),
        ([armed(HEAVY, 1, "hold"), armed("small-launcher")], (20, 0), False),
        ([armed(LIGHT, 1, "hold"), armed("large-launcher", facing="aft")], (-20, 0), True),
        ([armed("rocket", 5, "hold"), armed("small-launcher", facing="aft")], (-20, 0), False),
        ([armed("rocket", 5, "hold"), armed("small-launcher")], (20, 0), True),
    ],
)
def test_launch_arcs_and_launchers(weapons, at, can_launch):
    assert odds(battle(red(weapons=weapons), blue(at=at)), weapons[0]["kind"]).verdict.allows == can_launch


def test_a_missile_starts_with_its_launchers_velocity_and_stores_run_out():
    state = launched(HEAVY, blue(at=(90, 0)), speed=7, course=90)
    assert missiles(state)[0].velocity == state.unit("A").velocity
    with pytest.raises(RefusedError, match="0 anti-capital missiles left"):
        play(next_round(state), Launch(unit="A", target="T", weapon=HEAVY))


def test_a_guided_missile_burns_fuel_over_several_turns_and_shows_when_it_arrives():
    state = launched(HEAVY, blue(at=(100, 0)))
    assert [shape.label for shape in RULES.map_shapes(state, HOST, "main")] == ["2 moves"]
    state = next_round(state)
    assert (missiles(state)[0].at, missiles(state)[0].fuel_used) == ((36, 0), 36)
    state = end_turn(state, [1, 40, 20])
    assert (state.unit("T").hp, missiles(state)) == (2, [])


def test_the_shown_path_allows_once_for_the_targets_drift_whenever_it_is_asked():
    def point_of_impact(state):
        return next(s for s in RULES.map_shapes(state, HOST, "main") if s.kind == "arrow").paths[0][-1]

    state = launched(HEAVY, blue(at=(70, 0), speed=10, heading=90))
    on_blues_turn = end_turn(state, [])
    moments = (state, on_blues_turn, play(on_blues_turn, Move(unit="T")), next_round(state))
    assert {point_of_impact(moment) for moment in moments} == {(70, 10)}


def test_it_pays_to_cancel_a_sideways_drift():
    (missile,) = missiles(end_turn(launched(HEAVY, blue(at=(150, 0)), speed=20, course=90), []))
    assert missile.at == pytest.approx(((36**2 - 20**2) ** 0.5, 0))
    assert missile.fuel_used == pytest.approx(36)


def test_it_follows_a_target_that_dodges_but_a_torpedo_does_not():
    for kind, attacks in ((HEAVY, True), (TORPEDO, False)):
        state = end_turn(launched(kind, blue(at=(50, 0), heading=90)), [])
        state = end_turn(play(state, Move(unit="T", thrust=8), []), [])
        assert not missiles(end_turn(state, [0] if attacks else []))


def test_a_miss_removes_it():
    state = end_turn(launched(HEAVY, blue()), [0])
    assert (state.unit("T").hp, missiles(state)) == (3, [])


def test_a_detector_goes_off_at_one_under_the_silhouette():
    shown = odds(battle(red(weapons=[armed(HEAVY)]), blue()), HEAVY)
    hit = float((2 @ d6 - 1 >= 7 - 1).mean())
    assert (shown.facts["hit"], shown.facts["breach"]) == pytest.approx(
        (hit, hit * float((6 @ d10 > 3 @ d10).mean()))
    )


def test_the_blast_takes_one_damage_roll_to_everything_near_against_its_own_armor():
    near, far = red("B", at=(20, 12), armor="2d10"), blue("U", at=(20, -12.5), armor="2d10")
    state = end_turn(launched(HEAVY, blue(), near, far), [1, 25, 25, 20])
    assert [state.unit(name).hp for name in "ATBU"] == [3, 3, 2, 3]


def test_players_who_roll_their_own_dice_roll_for_detectors_and_blasts_too():
    state = launched(HEAVY, blue(at=(30, 0), weapons=[armed("chaingun")]), blue("U", at=(24, 4)))
    umpire = Umpire(typed_rolls=[0, 0, 1, 6, 20, 20], own_dice=True)
    EndTurn(side="red").resolve(state, umpire)
    assert [roll.label for roll in umpire.rolls if not roll.shown] == [
        *("Missile's detector", "Chaingun to hit", "Anti-capital missile to hit"),
        *("Damage", "T's armor", "U's armor"),
    ]


@pytest.mark.parametrize(("width", "ranges"), [(0, "models"), (3, "models"), (3, "centres")])
def test_a_launcher_does_not_hide_its_own_missile(width, ranges):
    boat = red(length=10, width=width, weapons=[armed("anti-fighter-missile")])
    state = battle(boat, blue(at=(20, 8), weapons=[armed("chaingun")]), options={"ranges": ranges})
    state = play(state, Launch(unit="A", target="T", weapon="anti-fighter-missile"))
    assert odds(state, "chaingun", "T", "Missile").verdict.answer == "yes"


def test_unarmed_it_needs_a_true_hit_and_has_no_blast():
    state = launched(HEAVY, blue(at=(10, 0)))
    with pytest.raises(RollNeededError, match=r"need 9\+"):
        end_turn(state, [])
    assert [ship.hp for ship in end_turn(state, [1, 30, 20]).units] == [3, 2]


@pytest.mark.parametrize(("gap", "need"), [(4, 4), (3.1, 4), (3, 3), (1.5, 2)])
def test_a_passer_by_sets_it_off_more_easily_for_each_inch_closer(gap, need):
    state = launched(HEAVY, blue(at=(100, 0)), blue("U", at=(20, gap)))
    with pytest.raises(RollNeededError, match=rf"1D6, need {need}\+"):
        end_turn(state, [])
    assert end_turn(state, [1, 30, 20]).unit("U").hp == 2
    assert missiles(end_turn(state, [0]))


def test_it_is_not_armed_until_its_launcher_is_outside_the_blast():
    assert missiles(end_turn(launched(HEAVY, blue(at=(100, 0)), blue("U", at=(7, 0))), []))
    overtaken = play(launched(HEAVY, blue(at=(100, 0))), Move(unit="A", thrust=20), [])
    assert missiles(end_turn(overtaken, []))


def test_each_further_rocket_is_one_worse():
    state = battle(red(weapons=[armed("rocket", 5)]), blue(kind="battleship", at=(15, 0)))
    total = sum((2 @ d6 - 2 - 1 - earlier > 4).if_else(3 @ d6, 0) for earlier in range(3))
    assert odds(state, "rocket", count=3).facts["breach"] == pytest.approx(float((total > 5 @ d10).mean()))
    state = play(state, Launch(unit="A", target="T", weapon="rocket", count=3), [])
    assert odds(state, "rocket").to_roll == "2 × 2D6, need 11+"
    with pytest.raises(RollNeededError, match=r"need 8\+, 9\+, 10\+"):
        end_turn(state, [])


def test_chainguns_fire_first_by_standing_order_and_each_hit_kills_one():
    guard = blue(weapons=[armed("chaingun", 2)])
    assert not missiles(end_turn(launched(HEAVY, guard, count=2), [2]))
    with pytest.raises(RollNeededError, match="missile to hit: roll 1 × 2D6"):
        end_turn(launched(HEAVY, guard, count=2), [1])
    assert end_turn(launched(HEAVY, guard | {"shoots_missiles": False}), [1, 30, 20]).unit("T").hp == 2


def test_any_gun_can_shoot_at_a_missile_and_a_mine_is_easier():
    state = battle(red(weapons=[armed("laser")]), blue(kind=HEAVY), mine((0, 20)))
    assert [odds(state, target=name).to_roll for name in "TM"] == ["1 × 2D6, need 9+", "1 × 2D6, need 8+"]
    assert odds(state).facts["breach"] == pytest.approx(odds(state).facts["hit"])
    assert play(state, Fire(unit="A", target="T", weapon="laser"), [1]).find("T") is None


def test_a_mine_keeps_the_ships_velocity_and_can_be_steered_on_its_fuel():
    state = play(battle(red(speed=6, weapons=[armed("mine")]), blue(at=(90, 0))), DropMine(unit="A"))
    assert end_turn(state, []).unit("Mine").at == (6, 0)
    assert not judge(state, (6, 11), 0, "Mine").verdict.allows
    steered = play(state, Steer(unit="Mine", to=(6, 10))).unit("Mine")
    assert (*steered.at, steered.fuel_used) == pytest.approx((6, 10, 10))


def test_a_mine_catches_a_ship_where_it_passes():
    state = battle(red(speed=60), mine((30, 7.5)), blue(at=(0, 90)))
    assert "may go off" in judge(state, (60, 0), 0).warnings[0]
    state = play(state, Move(unit="A"), [1, 30, 20])
    assert (state.unit("A").hp, state.unit("A").at, missiles(state)) == (2, (60, 0), [])


def test_a_detector_tests_each_passer_by_once_a_turn():
    state = play(battle(red(speed=10), mine((5, 8)), blue(at=(0, 90))), Move(unit="A", distance=5), [0])
    assert missiles(play(state, Move(unit="A"), []))


def test_mines_ignore_their_own_side_and_whoever_has_captured_the_code():
    own = battle(red(speed=20), red("M", "mine", (10, 0)))
    assert missiles(play(own, Move(unit="A"), []))
    state = play(
        battle(red(speed=20), red("B", at=(0, 50)), mine((10, 0))), CaptureIff(unit="B", code_of="blue")
    )
    assert missiles(play(state, Move(unit="A"), []))


def test_a_loaded_drone_flies_in_and_fires_its_load():
    state = battle(red(kind="drone", weapons=[armed(HEAVY, 2, "hold")]), blue(at=(25, 0)))
    state = next_round(play(state, SendDrone(unit="A", target="T")))
    assert state.unit("A").at == (10, 0)
    state = end_turn(state, [2, 50, 30])
    assert (state.unit("A").destroyed, state.unit("T").hp) == (True, 2)
    with pytest.raises(IllegalError, match="no missiles"):
        play(battle(red(kind="drone"), blue()), SendDrone(unit="A", target="T"))


def test_in_microscale_a_missile_strikes_at_once_within_its_fuel():
    target = blue(at=(60, 0), equipment=["ecm"], weapons=[armed("chaingun", 2, used=1)])
    state = battle(red(weapons=[armed(LIGHT)]), target, microscale=True)
    assert [modifier.value for modifier in odds(state, LIGHT).modifiers] == ["+2", "-3", "-2", "+2"]
    assert play(state, Launch(unit="A", target="T", weapon=LIGHT), [1, 20, 15]).unit("T").hp == 2
    assert odds(state.with_units(state.unit("T").but(at=(61, 0))), LIGHT).verdict.rule == "Range"


def test_the_best_shot_is_a_missile_when_the_guns_are_out_of_range():
    ship = red(weapons=[armed("laser", 4), armed(HEAVY)])
    states = [battle(ship, blue(at=at)) for at in ((20, 0), (60, 0), (-60, 0))]
    best = [RULES.best_shot(state, *state.units) for state in states]
    assert [shot and shot.label for shot in best] == ["4 × laser", "1 × anti-capital missile", None]


def test_a_launch_that_endangers_a_friend_says_so_and_ranks_below_the_guns():
    state = battle(red(weapons=[armed(HEAVY), armed("laser")]), blue(at=(30, 0)), red("B", at=(15, 3)))
    laser, missile, _ = RULES.shots(state, state.unit("A"), state.unit("T"))
    assert laser.label == "1 × laser"
    assert missile.note.startswith("It endangers your own B!")
