import pytest

from tablecam.games.missile_bay import RULES
from tablecam.games.missile_bay.combat.launching import Steer
from tablecam.games.missile_bay.combat.strikes import to_hit
from tablecam.games.missile_bay.crew import Fight, StepOutside, Walk
from tablecam.games.missile_bay.turns import TURNS
from tablecam.rules.umpire import IllegalError
from tablecam.rules.views import HOST
from tests.games.missile_bay.engagements import FAIL, PASS, duel, missile, next_phase, offered
from tests.rules.playing import play

PILOT, MARINE = {"name": "Ada", "piloting": 3}, {"name": "Bo", "combat": 3}
GUARDED = {"crew": [{"name": "Guard", "module": "B1", "hit_points": 5}]}


def rescue(side):
    walker = {"name": "Cy", "kind": "spacewalker", "side": side, "hex": [3, 0]}
    return duel({"crew": [{}]}, others=[walker, missile("rescue-pod", 4, target="Cy")])


def test_boarders_land_in_the_module_struck_and_do_no_damage():
    state = duel(blue=GUARDED, others=[missile("boarding", passengers=[PILOT, MARINE])])
    assert next_phase(state, 12).unit("M").chasing
    ship = next_phase(state, 8).unit("T")
    assert [(p.name, p.module, p.side, p.acted) for p in ship.crew[1:]] == [
        ("Ada", "C1", "red", False),
        ("Bo", "C1", "red", False),
    ]
    assert ship.hull_damage == 0


def test_picking_a_module_needs_no_location_roll_and_takes_the_action_but_not_the_move():
    state = duel(blue=GUARDED, others=[missile("boarding", passengers=[PILOT, MARINE])])
    state = next_phase(play(state, offered(state, "M")["Pick the module"].but(module="B2")))
    assert [(p.module, p.acted) for p in state.unit("T").crew[1:]] == [("B2", False), ("B2", True)]
    state = play(state, Walk(unit="T", who=2, module="B1"))
    with pytest.raises(IllegalError, match="cannot act"):
        play(state, Fight(unit="T", who=2, foe=0))


@pytest.mark.parametrize(
    ("passengers", "aim", "dice"),
    [([], "", "2D6"), ([PILOT], "", "2D6+3"), ([PILOT], "A1", "2D6"), ([PILOT, MARINE], "A1", "2D6+3")],
)
def test_a_passenger_with_free_hands_pilots(passengers, aim, dice):
    state = duel(others=[missile("boarding", passengers=passengers, aim=aim)])
    assert str(to_hit(state.unit("M"), state.unit("T")).dice) == dice


def test_boarders_fight_for_their_own_side_and_capture_the_ship():
    state = next_phase(duel(blue=GUARDED, others=[missile("boarding", passengers=[MARINE])]), 7)
    fight = offered(state, "T")["Bo (red) attacks"]
    assert fight.acting_side(state) == "red"
    state = play(state, fight, [PASS, 5])
    assert (state.unit("T").side, [p.name for p in state.unit("T").crew]) == ("red", ["Bo"])
    assert state.winners == ("red",)


def test_passengers_can_turn_their_missile_home():
    state = duel(others=[missile("boarding", 5, passengers=[MARINE])])
    assert offered(state, "M", "A") == {"Make for A": Steer(unit="M", target="A")}
    ship = next_phase(play(state, Steer(unit="M", target="A")), 7).unit("A")
    assert [person.name for person in ship.own_crew.values()] == ["Bo"]


def test_a_rescue_pod_picks_up_with_no_roll_and_boards_its_launcher():
    state = next_phase(rescue("red"))
    assert (state.find("Cy"), state.unit("M").target) == (None, "A")
    state = next_phase(next_phase(next_phase(state), 2), 7)
    assert [person.name for person in state.unit("A").own_crew.values()] == ["Crew member", "Cy"]


def test_an_enemy_spacewalker_may_dodge_which_shuts_the_pod_down():
    state = next_phase(rescue("blue"), PASS)
    assert (state.find("M"), state.unit("Cy").at) == (None, (3, 0))


def test_an_enemy_who_fails_to_dodge_is_taken_prisoner():
    state = next_phase(next_phase(next_phase(rescue("blue"), FAIL)), 7)
    assert (len(state.units), len(state.unit("A").crew)) == (2, 1)


def test_someone_who_steps_outside_is_a_spacewalker():
    state = play(duel({"crew": [PILOT, MARINE]}), StepOutside(unit="A", who=1))
    assert (state.unit("Bo").at, state.unit("Bo").person.combat, len(state.unit("A").crew)) == ((6, 0), 3, 1)


def test_the_page_is_reminded_of_boarders():
    state = next_phase(duel(blue=GUARDED, others=[missile("boarding", passengers=[MARINE])]), 7)
    assert "Boarders are on T" in RULES.status(state, HOST).reminders
    assert "fight" in RULES.token(state, state.unit("T")).to_do


def test_boarders_with_no_ship_have_one_more_round_to_take_one():
    state = duel({"wrecked": True}, {"crew": [{**MARINE, "side": "red"}]}, phase=6)
    for _ in range(6):
        state = next_phase(state)
        assert "red must take a ship this round, or surrender" in RULES.status(state, HOST).reminders
    assert TURNS.sides_fighting(state) == ["red", "blue"]
    assert next_phase(state).winners == ("blue",)


def test_the_last_of_the_crew_are_asked_before_they_leave():
    def questions(*crew):
        state = duel({"crew": list(crew)})
        offers = (
            *RULES.spot_offers(state, state.unit("A"), (2, 2)),
            *RULES.unit_offers(state, state.unit("A")),
        )
        return [offer.label for offer in offers if "Leave no one aboard?" in offer.question]

    assert questions(PILOT) == ["Escape pod here", "Send crew outside"]
    assert questions(PILOT, MARINE, {}) == []
