import pytest

from tablecam.errors import InputError
from tablecam.games.deep_space.records import MAX_LEDGER_LINES
from tablecam.games.deep_space.rules import DeepSpaceRules
from tablecam.games.deep_space_campaign import sides
from tablecam.games.deep_space_campaign.ledger import Ledger
from tablecam.games.deep_space_campaign.market import Buy, Sell
from tablecam.rules.umpire import IllegalError, Umpire
from tablecam.rules.views import HOST, Selection, Viewer
from tests.games.deep_space_campaign.voyages import RULES, campaign, dock, heard_by, offers, seat, ship
from tests.rules.playing import play


def everything_shown(rules, state, viewer):
    ids = [unit.id for unit in state.units]
    taps = [Selection(), *(Selection(one, other) for one in ids for other in [None, *ids])]
    offered = [offer for tap in taps for offer in rules.offers(state, viewer, tap)]
    return (
        rules.status(state, viewer),
        list(rules.panels(state, viewer)),
        [rules.card(state, unit, viewer) for unit in state.units],
        [offer.label for offer in offered if viewer.commands(offer.action.acting_side(state))],
    )


def test_a_plain_battle_shows_nothing_of_the_campaign():
    state = campaign(
        dock(), ship(marines=2, docked_to="Dock"), settings={"role_playing": False, "boarding": "off"}
    )
    assert everything_shown(RULES, state, HOST) == everything_shown(DeepSpaceRules(), state, HOST)


@pytest.mark.parametrize("viewer", [seat("blue"), seat("gm"), Viewer()])
def test_cargo_and_credits_are_secret_from_other_sides(viewer):
    def with_red(credits, cargo):
        ships = (ship(docked_to="Dock", cargo=cargo), ship("Spy", "blue", docked_to="Dock", cargo={"ore": 1}))
        return campaign(dock(), *ships, credits={"red": credits, "blue": 5}, settings={"game_master": True})

    rich, poor = with_red(900, {"ore": 37, "alcohol": 9}), with_red(0, {})
    assert everything_shown(RULES, rich, viewer) == everything_shown(RULES, poor, viewer)
    assert everything_shown(RULES, rich, seat("red")) != everything_shown(RULES, poor, seat("red"))


def test_the_log_tells_other_sides_only_that_there_was_a_trade():
    state, sell = (
        campaign(dock(), ship(docked_to="Dock", cargo={"ore": 37})),
        Sell(unit="Ship", partner="Dock", amount=37),
    )
    assert heard_by("blue", state, sell) == "Ship trades with Dock."
    assert "+74 credits" in heard_by("red", state, sell)


@pytest.mark.parametrize(
    ("port", "trade"),
    [
        (dock(side="blue", saved=13), Buy(unit="Ship", partner="Dock", good="food", amount=17)),
        (dock(side="blue", ore=87), Sell(unit="Ship", partner="Dock", amount=17)),
    ],
)
def test_a_breach_names_no_figure_since_an_overruled_one_is_logged_for_all(port, trade):
    with pytest.raises(IllegalError, match=r"^\D+$"):
        play(campaign(port, ship(docked_to="Dock", cargo={"ore": 17})), trade)


def test_a_docked_seat_sees_its_own_credits_on_the_stations_card():
    state = campaign(dock(), ship(docked_to="Dock"), ship("Rival", "blue", docked_to="Dock"))
    stats = RULES.card(state, state.unit("Dock"), seat("red")).stats
    assert [(stat.label, stat.value) for stat in stats if "credits" in stat.label] == [
        ("red's credits", "100")
    ]


def test_the_form_for_a_new_hull_gives_each_ones_price():
    build = offers(campaign(dock(), ship(docked_to="Dock")), "Dock", viewer=seat("red"))
    hulls = build["Build a ship or station"].inputs[1].options
    assert (len(hulls), hulls[1].label) == (22, "Shuttle: 49 credits, 10 ore")


def test_a_long_ledger_stays_short_and_still_adds_up():
    state, umpire = campaign(ship(cargo={"ore": 2})), Umpire()
    state = Ledger(Umpire(), "mission").pay(state, "", "blue", 7)
    for _ in range(1000):
        state = Ledger(umpire, "bounty").pay(state, "", "red", 3)
    state = type(state).parse(state.document())
    assert MAX_LEDGER_LINES // 2 <= len(sides.account(state, "red").ledger) <= MAX_LEDGER_LINES
    assert [line.change for line in sides.account(state, "blue").ledger] == [7]
    assert [line.text for line in umpire.lines] == ["red: +3 credits (bounty)."] * 1000
    panel = next(panel for panel in RULES.panels(state, seat("red")) if panel.title == "Ledger: red")
    assert panel.sheets[0].rows == (
        ("Start and edits", "+100", "+2", "", ""),
        ("Bounty", "+3000", "", "", ""),
        ("Now", "3100", "2", "0", "0"),
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"cargo": {"oer": 1}}, "Did you mean 'ore'"),
        ({"cargo": {"ore": -1}}, "at least 0"),
        ({"aboard": {"people": [{"weapon": "gyro pistle"}]}}, "Did you mean 'gyro_pistol'"),
    ],
)
def test_a_mistake_in_a_file_is_named(fields, message):
    with pytest.raises(InputError, match=message):
        campaign(ship(**fields))


def test_a_button_that_would_be_refused_says_so_beforehand():
    state = campaign(dock(ore=0), ship(docked_to="Dock"))
    drink = offers(state, "Ship")["Buy a pilot a drink"].checked(state)
    assert (drink.verdict.reason, drink.is_impossible) == (
        "That takes 1 ore, which Dock does not have.",
        True,
    )
    state = campaign(ship(equipment=["customs-scanner"]), ship("Far", "blue", at=[30, 0]))
    assert offers(state, "Ship", "Far")["Scan Far"].checked(state).verdict.rule == "Customs"
    state = campaign(ship(speed=3), settings={"systems": [{"name": "main", "planet": "Home"}]})
    assert offers(state, "Ship")["Land on Home"].checked(state).verdict.reason == "Come to rest first."
