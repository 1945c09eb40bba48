"""Moves, attacks and turns under rules that each test writes for itself."""

import math

import pytest
import shapely

from tablecam.games import rules_for
from tablecam.geometry.plane import Pose
from tablecam.rules.common_actions import AddUnits
from tablecam.rules.side_actions import RenameSide
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError, TooCloseError, Umpire
from tablecam.rules.verdicts import OddsQuery, Placement
from tablecam.skirmish import routes
from tablecam.skirmish.combat.firing import Attack, TickModifiers
from tablecam.skirmish.corrections import ChangeRules
from tablecam.skirmish.movement import FollowTemplate, Move
from tablecam.skirmish.turns import TURNS, Hold
from tests.rules.playing import play
from tests.skirmish.games import CORE, rules_text, skirmish, trooper

RULES = rules_for("rules-file")
FIRE = Attack(unit="Ann", target="Bo", weapon="gun")


def odds(state):
    return RULES.odds(state, state.unit("Ann"), state.unit("Bo"), OddsQuery("gun"))


def judged(state, at, heading=0, error=0):
    return RULES.judge_move(state, state.unit("Ann"), Placement(Pose(at, heading), error))


def end_turn(state):
    return play(state, TURNS.EndTurn.of(state, state.turn.side))


def area(kind, left, right):
    return {"id": kind.title(), "kind": kind, "outline": [[left, 15], [right, 15], [right, 25], [left, 25]]}


@pytest.mark.parametrize(
    ("profile", "top", "distance"),
    [({}, {}, 10), ({"base": 2}, {}, 8), ({"base": [4, 1]}, {}, 6), ({"base": 2}, {"ranges": "centre"}, 10)],
)
def test_range_runs_between_bases(profile, top, distance):
    assert odds(skirmish(rules_text(profile, **top))).facts["range"] == pytest.approx(distance)


def test_an_arc_holds_only_what_it_faces():
    text = rules_text(weapon={"arc": 90, "facing": 90})
    assert odds(skirmish(text)).verdict.reason == "45.0° outside the arc of its Gun."
    assert odds(skirmish(text, red={"heading": -50})).verdict.allows


def test_terrain_blocks_sight_or_gives_cover():
    text = rules_text(terrain={"wall": {"blocks_sight": True}, "hedge": {"cover": -1}, "ruin": {"cover": -2}})
    assert odds(skirmish(text, terrain=[area("wall", 24, 26)])).verdict.reason == "Terrain hides Bo."
    hits = [
        odds(skirmish(text, terrain=areas)).facts["hit"] * 6
        for areas in (
            [area("hedge", 24, 26)],
            [area("hedge", 24, 26), area("ruin", 29, 31)],
            [area("ruin", 19, 21), area("wall", 29, 31)],
        )
    ]
    assert hits == pytest.approx([2, 1, 3])


def test_a_tick_changes_the_odds_for_one_attack_and_spends_its_counter():
    lucky = {"reroll": "failed", "spends": "luck"}
    state = skirmish(rules_text({"wounds": 3, "counters": {"luck": 1}}, modifiers={"lucky": lucky}))
    state = play(state, TickModifiers(unit="Ann", ticked=("lucky",)))
    assert odds(state).facts["hit"] == 0.75
    state = play(state, FIRE, rolls=[0, 1])
    assert (state.unit("Bo").damage, state.unit("Ann").ticked) == (1, ())
    assert odds(play(state, TickModifiers(unit="Ann", ticked=("lucky",)))).facts["hit"] == 0.5


def test_a_modifier_follows_a_move():
    state = skirmish(rules_text(modifiers={"hasty": {"when": "attacker.moved", "add": -1}}))
    after = odds(play(state, Move(unit="Ann", at=(21, 20))))
    assert (odds(state).facts["hit"], after.facts["hit"]) == pytest.approx((3 / 6, 2 / 6))
    assert [(each.label, each.value) for each in after.modifiers] == [("Hasty", "Hit −1")]


def test_typed_dice_are_asked_for_step_by_step():
    state, fire, asked = skirmish(CORE), FIRE.but(weapon="rifle"), []
    rolls = [1, 9, 4, 1, 1]
    for typed in range(len(rolls)):
        with pytest.raises(RollNeededError) as wanted:
            play(state, fire, rolls[:typed])
        asked.append(str(wanted.value))
    assert asked == [
        "Hit: roll 2 × 1D6, need 3+.",
        "Wound: roll 2D6.",
        "Wound, against: roll 1D10.",
        "Save: roll 1 × 1D6, need 4 or less.",
        "Damage: roll 1D3.",
    ]
    assert play(state, fire, rolls).unit("Bo").damage == 1


def test_a_squad_loses_members_and_their_shots():
    state = skirmish(rules_text({"members": 4, "wounds": 2}), red={"damage": 3})
    assert odds(state).facts["mean_damage"] == 1.5
    state = play(state, FIRE, rolls=[3])
    assert RULES.token(state, state.unit("Bo")).badge == "×3"


def test_a_kill_is_told_as_events_and_ends_the_game():
    umpire = Umpire(typed_rolls=[1])
    assert RULES.play(skirmish(rules_text()), FIRE, umpire).winners == ("red",)
    attack, *rest = umpire.events
    assert (attack.chance, attack.harmed, attack.rolls) == (0.5, True, (0,))
    assert [event.type for event in rest] == ["damage", "loss", "end"]


def test_a_weapon_is_used_once_a_turn_and_while_its_counter_lasts():
    state = play(skirmish(rules_text({"counters": {"ammo": 1}}, {"spends": "ammo"})), FIRE, rolls=[0])
    assert FIRE.verdict(state).reason == "Ann has used its Gun this turn."
    assert FIRE.verdict(end_turn(end_turn(state))).reason == "Ann has no ammo left."


def test_a_close_call_on_a_band_is_taped():
    text = rules_text(weapon={"bands": [{"up_to": 10, "modifier": 3}, {"up_to": 20}]})
    state = skirmish(text, red={"error": 0.1})
    with pytest.raises(TooCloseError):
        play(state, FIRE)
    assert play(state, FIRE, rolls=[], tape=9.9).result
    assert not play(state, FIRE, rolls=[0], tape=10.1).result


def test_a_condition_holds_for_its_units_next_turn():
    text = rules_text(
        {"wounds": 3}, {"inflicts": "stun"}, conditions={"stun": {"move": 0.5, "can_attack": False}}
    )
    state = end_turn(play(skirmish(text), FIRE, rolls=[1]))
    assert (
        Attack(unit="Bo", target="Ann", weapon="gun").verdict(state).reason
        == "Bo is Stun, and cannot attack."
    )
    assert [Move(unit="Bo", at=(x, 20)).verdict(state).answer for x in (32.5, 32.6)] == ["yes", "no"]
    assert end_turn(state).unit("Bo").conditions == ()


def test_a_free_move_may_be_split_to_get_round_a_wall():
    state = skirmish(rules_text(terrain={"wall": {"blocks_movement": True}}), terrain=[area("wall", 21, 22)])
    assert judged(state, (24, 20)).verdict.reason == "Wall is in the way."
    state = play(state, Move(unit="Ann", at=(20, 23)))
    assert [judged(state, (20, y)).verdict.answer for y in (25, 25.1)] == ["yes", "no"]


@pytest.mark.parametrize("profile", [{}, {"turn": 45}, {"turn": 120, "min_move": 2}])
def test_what_is_drawn_is_what_is_legal(profile):
    wall = {"id": "Wall", "kind": "wall", "outline": [[21, 20.5], [23, 21], [22, 21.5], [21.5, 23]]}
    state = skirmish(rules_text(profile, terrain={"wall": {"blocks_movement": True}}), terrain=[wall])
    drawn = routes.region(state, state.unit("Ann"))
    spots = [(14.3 + x * 0.7, 14.2 + y * 0.7) for x in range(17) for y in range(17)]
    clear = [spot for spot in spots if drawn.boundary.distance(shapely.Point(spot)) > 0.02]
    legal = [spot for spot in clear if judged(state, spot).verdict.allows]
    assert len(legal) > 20
    assert legal == [spot for spot in clear if shapely.contains_xy(drawn, *spot)]


def test_limited_turning_forgives_a_hand_but_not_a_typed_heading():
    state = skirmish(rules_text({"turn": 45}))
    assert judged(state, (24, 20), 49).verdict.reason == "It turns 49°, and the limit is 45°."
    assert judged(state, (24, 20), 49, error=0.05).end.heading_deg == 45


def flight(**top):
    templates = {"turn": {"length": math.pi * 2, "turn": 90}, "loop": {"length": 3, "turns_about": True}}
    profile = {"move": 0, "base": [2, 2], "templates": list(templates), "must_move": True}
    return skirmish(rules_text(profile, templates=templates, **top))


def test_a_template_runs_from_the_front_of_the_base_to_its_back():
    ends = {
        route.label: (*route.end.at, route.end.heading_deg)
        for route in routes.routes_of(flight(), flight().units[0])
    }
    assert ends == {
        "Turn left": pytest.approx((25, 25, 90)),
        "Turn right": pytest.approx((25, 15, 270)),
        "Loop": pytest.approx((25, 20, 180)),
    }


def test_a_stand_near_a_templates_end_is_recorded_there_and_any_other_is_offered_the_nearest():
    near, far = judged(flight(), (25.2, 25.2), 100, 0.05), judged(flight(), (25, 24), 90, 0.05)
    assert near.confirm.action == FollowTemplate(unit="Ann", template="turn", way="left")
    assert (far.verdict.answer, far.alternatives[0].action) == ("no", near.confirm.action)


def test_a_unit_that_must_move_does_so_before_anything_else():
    for action in (FIRE, TURNS.EndTurn.of(flight(), "red")):
        with pytest.raises(IllegalError, match="Ann must move"):
            play(flight(), action)
    assert end_turn(play(flight(), FollowTemplate(unit="Ann", template="loop"))).turn.side == "blue"


def test_units_alternate_until_one_side_has_the_rest_of_the_round():
    others = trooper("Al", "red", [20, 10]), trooper("Amy", "red", [20, 30])
    state = play(skirmish(rules_text(turns="alternating"), *others), Hold(unit="Ann"))
    assert Hold(unit="Al").verdict(state).reason == "One unit acts at a time, and this is Ann's turn."
    state = end_turn(play(end_turn(state), Hold(unit="Bo")))
    assert (state.turn.round, state.turn.side) == (1, "red")
    assert Hold(unit="Ann").verdict(state).reason == "Ann has acted this round."
    state = end_turn(play(play(state, Hold(unit="Al")), Hold(unit="Amy")))
    assert (state.turn.round, state.turn.side) == (2, "red")
    assert {unit.activation for unit in state.units} == {"waiting"}


def test_points_decide_after_the_last_round():
    state = skirmish(rules_text({"wounds": 4, "cost": 20}, rounds=1), red={"damage": 1})
    assert end_turn(end_turn(state)).result == "blue wins: 20 points left, and the limit is round 1."


def test_a_force_is_held_to_the_budget_and_to_each_profiles_limit():
    state = skirmish(rules_text({"cost": 8, "most": 1}, {"cost": 2}, budget=19), turn={})
    state = play(state, AddUnits(side="red", units=(trooper("Al", "", ["1 ft", 5]),)))
    assert state.unit("Al").at == (12, 5)
    with pytest.raises(
        IllegalError, match=r"costs 20 points, and the budget is 19.*2 × Trooper, and the limit"
    ):
        play(state, TURNS.StartBattle())


def test_rules_change_under_a_game_only_if_its_units_still_fit_them():
    state = skirmish(rules_text())
    assert judged(play(state, ChangeRules(text=rules_text({"move": 9}))), (29, 20)).verdict.allows
    with pytest.raises(ValueError, match="Ann: the rules have no profile called 'trooper'"):
        play(state, ChangeRules(text=rules_text().replace("trooper", "ogre")))
    with pytest.raises(RefusedError, match="This game is in inches"):
        play(state, ChangeRules(text=rules_text(measure_in="cm")))


def test_renaming_a_side_spares_a_profile_of_that_name():
    state = skirmish(rules_text(), red={"side": "trooper"}, turn={})
    assert play(state, RenameSide(side="trooper", name="red")).unit("Ann").profile == "trooper"
