import pytest

from tablecam.games.deep_space.movement.docking import Dock
from tablecam.games.deep_space_campaign.market import Buy, Load, MakeGoods, Pay, Scan, Sell, SetPrices, Unload
from tablecam.rules.umpire import IllegalError, RefusedError
from tests.games.deep_space_campaign.voyages import campaign, dock, heard_by, hold, platform, purse, ship
from tests.rules.playing import play


def at(port, **fields):
    return campaign(port, ship(docked_to=port["name"], **fields))


@pytest.mark.parametrize(
    ("port", "good", "price"), [(platform(ore=30), "ore", 1), (dock(), "food", 3), (dock(), "alcohol", 3)]
)
def test_what_stations_sell(port, good, price):
    state = play(at(port), Buy(unit="Ship", partner=port["name"], good=good, amount=10))
    assert (purse(state), hold(state)) == (100 - 10 * price, {good: 10})
    assert hold(state, port["name"]) == {"ore": port["aboard"]["cargo"]["ore"] - 10}


@pytest.mark.parametrize(
    ("port", "good", "affiliation", "price"),
    [
        (dock(), "ore", None, 2),
        (dock(), "ore", "businessman", 3),
        (dock(side="blue"), "ore", "businessman", 2),
        (platform(), "food", None, 5),
        (dock(size=0), "alcohol", "pirate", 7),
    ],
)
def test_what_stations_pay(port, good, affiliation, price):
    state = at(port, cargo={good: 10}, aboard={"affiliation": affiliation})
    state = play(state, Sell(unit="Ship", partner=port["name"], good=good, amount=10))
    assert (purse(state), hold(state)) == (100 + 10 * price, {})


def test_the_black_market_pays_for_itself_and_gets_the_crew_drunk():
    state = at(dock(side="blue"), cargo={"alcohol": 11}, aboard={"affiliation": "pirate"})
    state = play(state, Sell(unit="Ship", partner="Dock", good="alcohol", amount=11))
    assert (purse(state, "blue"), state.unit("Dock").aboard.bottles) == (100, 11)


@pytest.mark.parametrize(
    ("state", "action", "reason"),
    [
        (at(dock()), Buy(unit="Ship", partner="Dock", good="food", amount=34), "cannot pay 102"),
        (at(platform(ore=50), cargo={"food": 95}), Buy(unit="Ship", partner="Mine", amount=6), "no room"),
        (at(platform(ore=5)), Buy(unit="Ship", partner="Mine", amount=6), "does not have 6 ore"),
        (at(dock(saved=2)), Buy(unit="Ship", partner="Dock", good="food", amount=3), "yet to save up"),
        (at(dock(size=0)), Buy(unit="Ship", partner="Dock", good="alcohol"), "does not sell"),
        (at(dock(), cargo={"food": 1}), Sell(unit="Ship", partner="Dock", good="food"), "does not buy"),
        (
            at(dock(), cargo={"alcohol": 1}),
            Sell(unit="Ship", partner="Dock", good="alcohol"),
            "only a Pirate",
        ),
        (at(dock(ore=99), cargo={"ore": 2}), Sell(unit="Ship", partner="Dock", amount=2), "Dock has no room"),
        (
            at(dock(side="blue", ore=0), cargo={"ore": 51}),
            Sell(unit="Ship", partner="Dock", amount=51),
            "blue cannot pay",
        ),
        (campaign(platform(ore=9), ship()), Buy(unit="Ship", partner="Mine"), "not docked"),
        (
            at(platform(ore=9), aboard={"computer_lost": True}),
            Buy(unit="Ship", partner="Mine"),
            "no computer",
        ),
        (at(platform(ore=9), kind="fighter"), Pay(unit="Ship", partner="Mine"), "no computer"),
        (at(platform(ore=9, damage=3)), Buy(unit="Ship", partner="Mine"), "wreck"),
        (at(platform(ore=9)), Load(unit="Ship", partner="Mine"), "not yours"),
    ],
)
def test_a_trade_that_cannot_be_done_is_refused_with_its_reason(state, action, reason):
    with pytest.raises(RefusedError, match=reason):
        play(state, action)


def test_a_fighter_pays_through_a_computer_of_its_side_at_the_same_dock():
    state = campaign(
        dock(side="blue"), ship(kind="fighter", docked_to="Dock"), ship("Tender", docked_to="Dock")
    )
    state = play(state, Pay(unit="Ship", partner="Dock", credits=30))
    assert (purse(state), purse(state, "blue")) == (70, 130)


def test_own_cargo_moves_for_nothing():
    state = play(at(platform(side="red", ore=30)), Load(unit="Ship", partner="Mine", amount=25))
    state = play(state, Unload(unit="Ship", partner="Mine", amount=5))
    assert (hold(state), hold(state, "Mine"), purse(state)) == ({"ore": 20}, {"ore": 10}, 100)


def test_an_owner_sets_his_own_prices():
    prices = SetPrices.parse({"unit": "Mine", "prices": {"sells": {"ore": 4}}})
    state = play(play(at(platform(side="blue", ore=9)), prices), Buy(unit="Ship", partner="Mine", amount=5))
    assert (purse(state), purse(state, "blue")) == (80, 120)


def test_a_dock_makes_goods_from_ore_and_production():
    state = play(campaign(dock(side="red")), MakeGoods(unit="Dock", good="alcohol", amount=8))
    assert (hold(state, "Dock"), state.unit("Dock").aboard.saved_production) == (
        {"ore": 42, "alcohol": 8},
        42,
    )


def test_a_customs_scan_tells_only_the_scanner():
    smuggler = ship("Runner", "blue", cargo={"alcohol": 1}, at=[18, 0])
    state, scan = campaign(ship(equipment=["customs-scanner"]), smuggler), Scan(unit="Ship", target="Runner")
    assert "is alcohol aboard" in heard_by("red", state, scan, [1])
    assert "alcohol" not in heard_by("red", state, scan, [0])
    assert "alcohol" not in heard_by("green", state, scan, [1])
    with pytest.raises(IllegalError, match="scanned this turn"):
        play(play(state, scan), scan)
    with pytest.raises(IllegalError, match="limit is 18"):
        play(state.with_units(state.unit("Runner").but(at=(18.1, 0))), scan)


@pytest.mark.parametrize(("reading", "left"), [(1, {}), (0, {"alcohol": 5})])
def test_customs_on_autopilot_seize_what_they_find(reading, left):
    state = campaign(dock(equipment=["customs-scanner"]), ship(cargo={"alcohol": 5}))
    assert hold(play(state, Dock(unit="Ship", target="Dock"), [reading])) == left
