import pytest

from tablecam.errors import InputError
from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import parse_game, ready_game
from tablecam.printing import UnitCard, fleet_pdf, game_pdf
from tablecam.printing.tags import Tag
from tablecam.rules.views import Card, Sheet, Stat, Track
from tests.printing.pages import PX_PER_MM, find_tags, rasterise, text_of


def game(*units):
    return parse_game({"rules": "measure-only", "units": list(units)}, "fleet")


@pytest.mark.parametrize("name", ["Žluťoučký Łódź", "Аврора", "Αργώ", "Hải Âu", "<b>&amp;</i> (a\\b) %s"])
def test_names_come_out_as_typed(name):
    text = text_of(fleet_pdf(name, [UnitCard(name, Card(), tags=(Tag(10, 48, name),))]))
    assert text.count(name) == 5  # Two page titles, the card, and above and on the tag.


def test_a_character_that_the_font_lacks_is_marked():
    pdf, (note,) = game_pdf(*game({"name": "Vega 日本 II", "tag": 10}))
    assert "Vega ?? II" in text_of(pdf)
    assert "The font lacks" in note
    assert "Write the name in by hand" in text_of(pdf)


def test_a_card_longer_than_a_page_runs_on_within_the_margins():
    guns = Sheet("Guns", ("Gun", "Range"), tuple((f"Gun{n} " + "long " * 20, "18 in") for n in range(80)))
    card = Card("Frigate", (Stat("Cost", "W" * 90),), (Track("Hull", 3, 45), Track("Ore", 1, 10**9)), (guns,))
    pdf = fleet_pdf("Fleet", [UnitCard("W" * 60, card)])
    text = text_of(pdf)
    assert all(f"Gun{n} " in text for n in range(80))
    assert "Hull: 3 of 45" in text
    for page in rasterise(pdf):
        assert page[:, -9 * PX_PER_MM :].min() == page[-9 * PX_PER_MM :].min() == 255


def test_units_keep_their_tags_and_the_others_get_free_ones():
    rules, state = game(
        {"name": "Vega", "side": "Red", "tags": [{"id": 16, "size_mm": 24}, 30]},
        {"name": "Rigel", "side": "Red"},
        {"name": "Deneb", "side": "Blue", "tag": 18},
    )
    pdf, (note,) = game_pdf(rules, state, side="red", spare_ids=[16, 18, 19])
    assert {tag.id: round(tag.size_mm) for tag in find_tags(pdf)} == {16: 24, 19: 36, 30: 36}
    assert note.startswith("Rigel: Tag 19 (36 mm) is new")
    assert "Tag 19 (36 mm) is new" in text_of(pdf)
    assert "Deneb" not in text_of(pdf)


def test_tags_that_cannot_or_should_not_be_used_are_named():
    rules, state = game({"name": "A", "tag": 17}, {"name": "B", "tag": 200}, {"name": "C"})
    pdf, notes = game_pdf(rules, state, spare_ids=[])
    assert [tag.id for tag in find_tags(pdf)] == [17]
    for note, words in zip(notes, ["imitate", "not printed", "No free tag"], strict=True):
        assert words in note


@pytest.mark.parametrize(
    ("units", "side", "message"),
    [
        ([], None, "no units"),
        ([{"name": "A", "side": "Red"}], "Rde", "Did you mean 'Red'"),
        ([{"name": "A", "tag": {"id": 10, "size_mm": 300}}], None, "too large for the paper"),
    ],
)
def test_bad_fleets_are_refused(units, side, message):
    with pytest.raises(InputError, match=message):
        game_pdf(*game(*units), side=side)


@pytest.mark.parametrize("rules_id", rules_ids())
def test_every_game_prints_its_demo(rules_id):
    rules = rules_for(rules_id)
    state = ready_game(rules, "scenarios", "demo")
    text = text_of(game_pdf(rules, state).pdf)
    assert all(unit.name in text for unit in state.units)
    assert "?" not in text, "the game uses a symbol that the font lacks"
