"""What is awkward to show stays readable: long names, the smallest units, and a single check's roll."""

from playwright.sync_api import expect

from tests.browser.screens import LAPTOP, SMALL_PHONE
from tests.rules.playing import game

LONG_SIDE = "W" * 60
_BOXES = "(shapes) => shapes.map((shape) => shape.getBoundingClientRect().toJSON())"
_ROLL_IN_WORDS = """async (roll) => (await import("/web/play/entries.js")).rollList([roll]).innerText"""


def overlap(one, other):
    return all(
        one[low] < other[high] and other[low] < one[high]
        for low, high in (("left", "right"), ("top", "bottom"))
    )


def test_a_side_of_sixty_letters_stays_on_a_small_screen(staged, screen):
    turn = {"round": 1, "phase": "battle", "side": LONG_SIDE, "order": [LONG_SIDE, "blue"]}
    ships = (
        {"name": name, "side": side, "kind": "corvette", "at": [x, 20]}
        for name, side, x in (("Vega", LONG_SIDE, 10), ("Rook", "blue", 40))
    )
    phone = screen(staged(game("deep-space", *ships, turn=turn)).join_url, SMALL_PHONE)
    expect(phone.dialog).to_contain_text(LONG_SIDE)
    phone.check_layout()
    phone.join("Bo", "blue")
    expect(phone.sheet).to_contain_text("Waiting for")
    phone.check_layout()
    phone.press("Concede for blue", "Concede for blue")
    expect(phone.sheet).to_contain_text("wins")
    phone.check_layout()


def test_a_figure_with_no_model_is_large_enough_to_see_and_no_label_hides_it(staged, screen):
    figures = (
        {"name": f"Trooper {n}", "side": "red", "model": "figure", "at": [20 + 4 * n, 20]} for n in range(4)
    )
    laptop = screen(staged(game("measure-only", *figures)).host_url, LAPTOP)
    expect(laptop.page.locator("#map .plate")).to_have_count(4)

    hulls, plates = (laptop.page.locator(f"#map .{part}").evaluate_all(_BOXES) for part in ("hull", "plate"))
    assert len(hulls) == 4
    assert min(hull["width"] for hull in hulls) >= 16
    assert not any(overlap(hull, plate) for hull in hulls for plate in plates)

    one_pass = {
        "label": "Check",
        "instruction": "1 × 2D6, need 8+",
        "asks_for": "hits",
        "result": 1,
        "shown": [10],
    }
    assert laptop.page.evaluate(_ROLL_IN_WORDS, one_pass).split() == ["Check10", "passed"]
