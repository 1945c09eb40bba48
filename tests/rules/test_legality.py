import pytest

from tablecam.play.requests import Request, resolve
from tablecam.rules.legality import Limit, Objection, Verdict, arc_objections, impossible, within
from tablecam.rules.state import LengthUnit
from tablecam.rules.umpire import IllegalError, RefusedError, TooCloseError, Umpire
from tablecam.rules.views import HOST
from tests.rules.playing import game, play

INCH = LengthUnit("in", 25.4)


@pytest.mark.parametrize(
    ("length", "error", "answer"),
    [
        (6, 0, "yes"),
        (6.001, 0, "no"),
        (5.95, 0.1, "close"),
        (6.05, 0.1, "close"),
        (5.8, 0.1, "yes"),
        (6.2, 0.1, "no"),
    ],
)
def test_a_length_and_an_angle_meet_their_limits_alike(length, error, answer):
    assert within(length, error, 6) == answer
    assert Verdict.of(Limit(length, error, 6, INCH, "Range").objections()).answer == answer
    assert Verdict.of(arc_objections(length - 6, error, "front arc", "Arcs")).answer == answer


def test_a_refusal_outranks_an_earlier_close_call():
    assert Verdict.of([Objection("Near.", "A", "close"), Objection("No.", "B")]) == Verdict("no", "No.", "B")


def test_a_close_call_is_settled_by_the_tape():
    limit = Limit(6.02, 0.1, 6, INCH, "Range", subject="from Ada to Bo")
    with pytest.raises(TooCloseError, match="Measure from Ada to Bo"):
        Umpire().enforce(limit.objections())
    with pytest.raises(IllegalError, match=r"6\.3 in"):
        Umpire(tape=6.3).enforce(limit.objections())
    umpire = Umpire(tape=5.9)
    umpire.enforce(limit.objections())
    assert umpire.settle(limit) == 5.9


def test_what_is_impossible_cannot_be_overruled():
    with pytest.raises(RefusedError, match="No such gun"):
        Umpire(overrule=True).enforce([Objection("Too late."), impossible("No such gun.")])


@pytest.fixture
def far_apart(snowballs):
    units = [{"name": "Ada", "side": "red", "at": [0, 0]}, {"name": "Bo", "side": "blue", "at": [20, 0]}]
    return play(game("snowballs", *units), snowballs.turns.StartBattle())


def test_a_refusal_names_all_that_overrule_then_waives(snowballs, far_apart):
    throw = {"type": "throw", "unit": "Bo", "target": "Ada"}
    actions = [{"type": "run", "unit": "Ada", "at": [0, 7]}, throw]
    request = Request(revision=0, request_id="a", action={"type": "batch", "actions": actions})
    with pytest.raises(IllegalError) as refusal:
        resolve(snowballs, far_apart, request, HOST, 0, 0)
    overruled = resolve(snowballs, far_apart, request.but(overrule=True), HOST, 0, 0).umpire.overruled
    assert [objection.reason for objection in refusal.value.objections] == overruled
    assert len(overruled) == 3


def test_a_shot_keeps_its_odds_and_shows_the_turns_objection(snowballs, far_apart):
    near = far_apart.with_units(far_apart.unit("Bo").but(at=(10, 0)))
    (ada,), (bo,) = (snowballs.shots(near, *pair) for pair in (near.units, near.units[::-1]))
    assert (ada.checked(near).verdict.answer, ada.checked(near).fire.rolls_dice) == ("yes", True)
    assert (bo.verdict.answer, bo.checked(near).verdict.reason) == ("yes", "It is red's turn.")


@pytest.mark.parametrize(("hits", "kinds"), [(0, ["attack"]), (1, ["attack", "damage"])])
def test_an_attack_is_recorded_with_its_dice_and_outcome(snowballs, far_apart, hits, kinds):
    throw = {"type": "throw", "unit": "Ada", "target": "Bo"}
    request = Request(revision=0, request_id="a", action=throw, rolls=(hits,), overrule=True)
    umpire = resolve(snowballs, far_apart, request, HOST, 0, 0).umpire
    assert [event.type for event in umpire.events] == kinds
    assert (umpire.events[0].rolls, umpire.events[0].harmed) == ((0,), bool(hits))
    assert [line.text for line in umpire.lines] == [event.words() for event in umpire.events]
