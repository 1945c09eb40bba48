import pytest

from tablecam.play.outcomes import outcome_of
from tablecam.rules.events import Actor, Attacked, Damaged, Lost, Moved, TurnBegan

VEGA, ROOK = (Actor(id=name, name=name, side="", map="main", at=(0, 0)) for name in ("Vega", "Rook"))
MISS = Attacked(unit=VEGA, target=ROOK, weapon="lasers", chance=0.5)
HIT = MISS.model_copy(update={"harmed": True})


def damage(amount, left=None):
    return Damaged(unit=ROOK, amount=amount, left=left)


@pytest.mark.parametrize(
    ("events", "lead"),
    [
        ([], "The first line."),
        ([MISS], "Rook is unharmed."),
        ([HIT, damage(1, 2), MISS, TurnBegan(round=2)], "Rook takes 1 damage, with 2 left."),
        ([HIT, damage(1, 5), HIT, damage(2, 3)], "Rook takes 3 damage, with 3 left."),
        ([HIT, damage(1, 2), HIT, damage(2), Lost(unit=ROOK, fate="is wrecked"), MISS], "Rook is wrecked."),
    ],
)
def test_a_result_leads_with_the_gravest_change_as_it_now_stands(events, lead):
    assert outcome_of(events, ["The first line.", "The second."], roll_count=1).text == lead


def test_only_dice_or_harm_are_worth_interrupting_for():
    weights = [outcome_of([], ["Vega drifts."], roll_count=count).weight for count in (0, 1)]
    assert weights[0] == 0 < weights[1]


def test_among_many_events_the_cause_and_the_dice_are_those_of_the_blow_that_leads():
    drift = Moved(unit=VEGA, path=((0, 0), (1, 0)), heading=0, how="drifts")
    hit = HIT.model_copy(update={"weapon": "a rocket", "rolls": (1, 2)})
    outcome = outcome_of([drift, MISS, hit, damage(1), MISS], ["Vega drifts."], roll_count=4)
    assert (outcome.cause, outcome.rolls) == ("Vega fires a rocket at Rook.", (1, 2))
    assert outcome_of([drift], ["Vega drifts.", "A mine fizzles."], roll_count=1).text == "A mine fizzles."
