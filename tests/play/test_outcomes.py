import pytest

from tablecam.play.outcomes import outcome_of
from tablecam.rules.events import Actor, Attacked, Damaged, Lost, TurnBegan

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
    assert outcome_of(events, ["The first line.", "The second."], rolled_dice=True).text == lead


def test_only_dice_or_harm_are_worth_interrupting_for():
    weights = [outcome_of([], ["Vega drifts."], rolled_dice=rolled).weight for rolled in (False, True)]
    assert weights[0] == 0 < weights[1]
