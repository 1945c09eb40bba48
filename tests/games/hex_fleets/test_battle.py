import pytest

from tablecam.errors import InputError
from tablecam.games.hex_fleets import RULES
from tablecam.games.hex_fleets.firing import Fire
from tablecam.games.hex_fleets.repairs import Repair, RepairFleet, RollFleetRepairs
from tablecam.games.hex_fleets.turns import TURNS, ChooseFirstMover, NextBattle
from tablecam.geometry.hexes import Hex
from tablecam.play.gamefile import ready_files, ready_game
from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.rules.common_actions import Place
from tablecam.rules.umpire import IllegalError, RefusedError
from tablecam.rules.views import HOST, Viewer
from tests.games.hex_fleets.battles import done, duel, offered
from tests.rules.playing import play

FAR = {"hex": [40, 0]}
DOCK = {"name": "Dock", "side": "red", "kind": "dock", "hex": [-30, 0]}


def both_move(state, rolls=()):
    first, second = state.turn.order
    return done(done(state, first), second, rolls=rolls)


@pytest.mark.parametrize(
    ("kind", "shields", "torpedoes", "pulsars"),
    [
        ("destroyer", 10, 1, 1),
        ("cruiser", 10, 2, 2),
        ("carrier", 10, 4, 4),
        ("fighter", 4, 0, 2),
        ("freighter", 6, 0, 2),
    ],
)
def test_the_status_table_of_each_class(kind, shields, torpedoes, pulsars):
    state = duel({"kind": kind})
    tracks = {track.label: track.full for track in RULES.card(state, state.unit("A"), HOST).tracks}
    expected = {"Shields": shields, "Engines": 4, "Crew": 4, "Torpedoes": torpedoes, "Pulsars": pulsars}
    assert tracks == {label: full for label, full in expected.items() if full} | {"Generator": 1}


def test_the_status_panel_shows_damage():
    rows = RULES.panels(duel({"shields": 4, "generator": False}), HOST)[0].sheets[0].rows
    assert rows == (("A", "4/10", "4/4", "4/4", "2/2", "2/2", "0/1"),)


def test_a_freighter_may_be_unarmed_but_a_fighter_has_no_torpedoes():
    state = duel({"kind": "freighter", "built_pulsars": 0}, {"kind": "fighter", "built_torpedoes": 1})
    assert not RULES.shots(state, *state.units)
    assert [RULES.inspect_unit(state, ship).problems for ship in state.units] == [
        (),
        ("A fighter carries no torpedoes.",),
    ]


def test_absurd_movement_dice_are_refused():
    with pytest.raises(InputError, match="between 0 and 100"):
        duel({"movement": "200D100"})


def test_a_fleet_file_keeps_the_design_and_not_the_damage():
    built = RULES.as_built(
        duel({"built_pulsars": 3, "pulsars": 1, "generator": False, "moved": True}).unit("A")
    )
    assert (built.left("pulsars"), built.generator, built.moved) == (3, True, False)


def test_a_round_is_move_then_shields_then_fire_and_the_first_move_goes_round():
    state = both_move(
        duel({"shields": 3}, {"shields": 5}, phase="move", others=[{**DOCK, "shields": 2}]), [4, 5]
    )
    assert (state.turn.phase, [ship.shields_up for ship in state.units]) == ("fire", [False, True, None])
    state = done(state, "red")
    assert TURNS.sides_to_act(state) == ["blue"]
    state = done(state, "blue")
    assert (state.turn.round, state.turn.phase, state.turn.side) == (2, "move", "blue")


def test_one_side_cannot_end_the_round_for_the_other():
    with pytest.raises(RefusedError, match="waits for blue"):
        done(done(duel(), "red"), "red")


def test_both_sides_may_say_at_once_that_they_are_done_firing(tmp_path):
    match = SavedGames(tmp_path).create(duel())
    for side in ("red", "blue"):
        action = TURNS.EndTurn.of(duel(), side).document()
        request = Request(revision=0, request_id=f"{side} is done", action=action)
        match.submit(request, Viewer(frozenset([side])), side, catch_up=True)
    assert match.now.state.turn.round == 2
    match.store.close()


def test_a_file_may_say_who_is_done_firing_and_who_has_withdrawn():
    third = {"name": "G", "side": "green", "hex": [1, 1], "in_hyperspace": True}
    state = duel(others=[third], done_firing=["red"], withdrawn=["green"])
    assert (TURNS.sides_fighting(state), TURNS.sides_to_act(state)) == (["red", "blue"], ["blue"])
    assert not Fire(unit="A", target="T", weapon="pulsar").verdict(state).allows
    assert done(state, "blue").done_firing == ()


def test_a_ship_that_stays_in_hyperspace_has_withdrawn():
    state = duel(blue={"in_hyperspace": True}, phase="move")
    for _ in range(3):
        state = both_move(state)
    assert RULES.status(state, HOST).reminders == ("T must come back this round, or it withdraws",)
    state = both_move(state)
    assert (state.winners, RULES.presence(state, state.unit("T")).whereabouts) == (("red",), "withdrawn")
    assert play(state, NextBattle()).unit("T").is_present


def test_conceding_does_not_save_a_doomed_ship():
    state = play(duel(blue={"criticals": ["hyperdrive"]}), TURNS.Concede(side="blue"))
    assert state.unit("T").exploded


def test_ships_that_flee_off_the_table_do_not_count_when_points_decide():
    state = duel(blue=FAR, phase="move", others=[{**FAR, "name": "U", "side": "blue"}])
    assert play(state, TURNS.CallTheBattle(side="red", also=("blue",))).winners == ("red",)


def test_crews_repair_a_point_a_section_after_a_round_out_of_combat():
    state = both_move(duel({"shields": 2, "crew": 3, "pulsars": 1}, FAR, phase="move"))
    assert {"Repair shields +3", "Repair pulsars +1"} == {
        label for label in offered(state, "A") if "Repair" in label
    }
    ship = both_move(play(state, Repair(unit="A", system="pulsars"))).unit("A")
    assert [ship.left(system) for system in ("pulsars", "shields", "crew")] == [2, 4, 3]


def test_ships_that_fired_or_were_fired_at_do_not_repair():
    state = play(duel(others=[DOCK]), Fire(unit="A", target="T", weapon="pulsar"), [1])
    state = done(state, "red", "blue")
    assert [ship.repair_points for ship in state.units] == [0, 0, 4]


def test_no_crew_means_no_repairs():
    state = both_move(both_move(duel({"shields": 2, "crew": 0}, FAR, phase="move")))
    assert state.unit("A").shields == 2


def test_after_the_battle_each_yard_rolls_a_die_for_the_fleet():
    yards = [{**DOCK, "name": kind, "kind": kind} for kind in ("dock", "space-station", "freighter")]
    state = duel({"shields": 0, "crew": 0}, phase="move", others=[*yards, {**DOCK, "crew": 0}])
    state = play(state, TURNS.Concede(side="blue"))
    assert state.winners == ("red",)
    state = play(state, offered(state)["Roll red's repairs, 3D10"], [12])
    with pytest.raises(IllegalError, match="has rolled"):
        play(state, RollFleetRepairs(side="red"))
    with pytest.raises(IllegalError, match="no crew"):
        play(state, Repair(unit="A", system="shields"))
    state = play(play(state, Repair(unit="A", system="crew", points=2)), RepairFleet(side="red"))
    assert (state.unit("A").left("crew"), state.unit("A").shields, state.fleet_repair_points) == (
        4,
        4,
        {"red": 0},
    )
    state = play(state, NextBattle())
    assert (state.in_set_up, state.result, state.unit("A").shields) == (True, "", 4)


def test_a_scenario_starts_once_it_is_deployed_with_the_side_that_was_chosen():
    state = ready_game(RULES, "scenarios", "convoy")
    with pytest.raises(IllegalError, match="Not on the table"):
        play(state, TURNS.StartBattle())
    for row, ship in enumerate(state.units):
        state = play(state, Place(unit=ship.id, at=Hex(0, row).centre))
    state = play(play(state, ChooseFirstMover(first="blue")), TURNS.StartBattle())
    assert (state.turn.round, state.turn.side) == (1, "blue")


@pytest.mark.parametrize("shelf", ["scenarios", "fleets"])
def test_ready_files_are_legal(shelf):
    states = [ready_game(RULES, shelf, name) for name in ready_files(RULES, shelf)]
    assert len(states) >= 2
    assert not [
        ship.name for state in states for ship in state.units if RULES.inspect_unit(state, ship).problems
    ]
