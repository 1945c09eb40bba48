from random import Random

from tablecam.computer.player import Player
from tablecam.games.missile_bay import RULES
from tests.games.missile_bay.engagements import body, duel, missile
from tests.rules.playing import play

MARINES = [{"name": "Ada", "combat": 3}, {"name": "Bo", "combat": 3}]


def phase_of(state, side):
    """What the computer does until it ends its phase."""
    player, actions = Player(RULES, side, "hard", Random(0)), []
    while (action := player.next_step(state).action).type_name() != "end-turn":
        actions.append(action)
        state = play(state, action)
    return actions


def named(actions, field):
    return [getattr(action, field) for action in actions if hasattr(action, field)]


def test_it_shoots_at_boarders_from_afar_but_saves_its_defences_for_a_warhead_until_it_is_near():
    assert named(phase_of(duel(others=[missile("boarding", 6, passengers=MARINES)]), "blue"), "using") == [
        "cannon"
    ]
    assert named(phase_of(duel(others=[missile(q=6)]), "blue"), "using") == []
    assert named(phase_of(duel(others=[missile(q=2)]), "blue"), "using") == ["ecm", "tractor"]


def test_it_steers_a_missile_into_a_star():
    state = duel(others=[missile(q=6), body("star", 8)])
    assert named(phase_of(state, "blue"), "steer_to") == [(8, 0)]


def test_it_boards_a_weak_crew_but_not_a_strong_one():
    red = {"crew": [*MARINES, {}, {}]}
    assert named(phase_of(duel(red, {"crew": [{}]}), "red"), "kind") == ["boarding"]
    assert named(phase_of(duel(red, {"crew": MARINES * 2}), "red"), "kind") != ["boarding"]


def test_its_boarders_seek_out_the_crew_and_fight():
    crew = [{"module": "C3"}, {**MARINES[0], "side": "red"}]
    walk, fight, *_ = phase_of(duel(blue={"crew": crew}), "red")
    assert (walk.module, fight.who, fight.foe) == ("C3", 1, 0)


def test_it_sends_someone_to_repair_a_bay():
    actions = phase_of(duel({"broken": ["A1"], "crew": [{"module": "C3"}]}), "red")
    assert [action.type_name() for action in actions[:3]] == ["set-speed", "walk", "repair"]


def test_it_steers_clear_of_the_edge_and_of_a_star():
    state = duel({"speed": 6, "heading": 240}, others=[body("star", 6, hex=[5, 1])])
    (end,) = named(phase_of(state, "red"), "to")
    assert state.is_on_table(end, inside_by=0.5)
    assert end != state.unit("Star").at
