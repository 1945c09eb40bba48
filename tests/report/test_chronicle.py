"""What a report says happened."""

import icepool
import pytest

from tablecam.report import story
from tablecam.report.balance import turning_point
from tablecam.report.chronicle import chronicle_of
from tablecam.report.luck import luck_of, luck_of_sides
from tablecam.report.records import Side
from tests.report.battles import duel


def records(chronicle):
    return {
        unit.name: (
            unit.attacks,
            unit.harmful_attacks,
            [each.name for each in unit.victims],
            unit.lost_in_round,
        )
        for unit in chronicle.units
    }


def test_a_battle_is_told_by_rounds_with_its_records_and_turning_point(battle):
    game = battle(duel())
    miss = game.fire("v", "r", destroys=False)
    game.end_round()
    first_kill = game.fire("v", "r", destroys=True)
    game.end_round()
    last_kill = game.fire("v", "k", destroys=True)

    chronicle = chronicle_of(game.export)
    assert [story.headline(chronicle, span) for span in chronicle.rounds] == [
        "A fruitless exchange",
        "Rook is lost",
        "Kite is lost",
    ]
    assert records(chronicle) == {
        "Vega": (3, 2, ["Rook", "Kite"], None),
        "Rook": (0, 0, [], 2),
        "Kite": (0, 0, [], 3),
    }
    assert story.verdict(chronicle) == ("Red wins", "The last side fighting.")
    turning = turning_point(chronicle)
    assert (turning.step.revision, turning.when) == (first_kill.revision, "Vega took out Rook")
    (luck,) = luck_of_sides(chronicle)
    chances = [entry.events[0].chance for entry in (miss, first_kill, last_kill)]
    assert (luck.attacks, luck.did_harm, luck.expected) == (3, 2, pytest.approx(sum(chances)))


def test_what_was_undone_never_happened_unless_it_was_redone(battle):
    game = battle(duel())
    game.fire("v", "r", destroys=True)
    game.act({"type": "undo"})
    game.fire("v", "k", destroys=True)
    game.act({"type": "undo"})
    game.act({"type": "redo"})
    chronicle = chronicle_of(game.export)
    assert records(chronicle)["Vega"] == (1, 1, ["Kite"], None)
    assert "Rook" not in " ".join(line for step in chronicle.steps for line in step.lines)


def test_a_record_follows_a_unit_and_its_side_through_renaming(battle):
    game = battle(duel())
    game.fire("v", "r", destroys=True)
    game.act({"type": "edit-unit", "unit": "v", "changes": {"name": "Nova"}})
    game.act({"type": "rename-side", "side": "red", "name": "Pirates"})
    game.end_round()
    game.fire("v", "k", destroys=True)
    chronicle = chronicle_of(game.export)
    assert [side.name for side in chronicle.sides] == ["Pirates", "blue"]
    assert records(chronicle)["Nova"] == (2, 2, ["Rook", "Kite"], None)
    assert [(luck.side.name, luck.attacks) for luck in luck_of_sides(chronicle)] == [("Pirates", 2)]


def test_a_long_game_joins_its_rounds_and_keeps_every_step(battle):
    game = battle(duel())
    for _ in range(5):
        game.end_round()
    chronicle = chronicle_of(game.export)
    chapters = chronicle.chapters(2)
    assert [span.label for span in chapters] == ["Rounds 1 to 3", "Rounds 4 to 5"]
    assert [step for span in chapters for step in span.steps] == chronicle.steps


def test_luck_is_the_exact_tail_of_the_attacks_odds():
    sixths = (1, 3, 5, 2, 2)
    attacks = zip((n / 6 for n in sixths), (True, True, True, True, False), strict=True)
    luck = luck_of(Side("red", ""), list(attacks))
    harmful = sum((icepool.d6 <= n for n in sixths), icepool.Die([0]))
    assert luck.as_good == pytest.approx(float(harmful.probability(">=", 4)))
    assert luck.as_bad == pytest.approx(float(harmful.probability("<=", 4)))
    assert (luck.verdict, luck.explanation) == ("Lucky", "The chance of doing this well was 9%.")
