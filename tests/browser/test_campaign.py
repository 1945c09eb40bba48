"""A Businessman's first run, over two evenings, and a Pirate's day in port."""

import pytest
from playwright.sync_api import expect

from tablecam.games.deep_space_campaign import sides
from tests.games.deep_space_campaign.voyages import campaign, dock, purse, ship
from tests.rules.playing import game
from tests.server.hosting import listening

pytestmark = pytest.mark.long

MODEL = {"length": "31 studs", "width": "10 studs"}


def first_evening():
    mine = {"kind": "mining-platform", "class": 1, "aboard": {"affiliation": "businessman"}}
    port = {"kind": "spacedock", "class": 1, "aboard": {"saved_production": 20}}
    return game(
        "deep-space",
        {"name": "Lode", "side": "red", "at": [12, 16], **mine, **MODEL},
        {"name": "Packhorse", "side": "red", "kind": "cutter", "at": [14, 26], **MODEL},
        {"name": "Port", "side": "gm", "at": [46, 20], **port, **MODEL},
        {"name": "Rock", "kind": "asteroid", "at": [12, 10], "length": 5, "width": 5},
        campaign={"role_playing": True},
        turn={"round": 1, "phase": "battle", "side": "red"},
    )


def end_turn(phone, next_round):
    phone.press("End turn")
    expect(phone.header).to_contain_text(f"Round {next_round}")


def fill_in(phone, offer):
    """Open an offer's form, and send it as it stands."""
    phone.press(offer)
    phone.dialog.get_by_role("button", name=offer, exact=True).click()
    expect(phone.dialog).to_be_hidden()


def dock_with(phone, station):
    phone.tap_unit("Packhorse")
    expect(phone.sheet).to_contain_text("Cutter")
    phone.tap_unit(station)
    phone.press("Dock")
    expect(phone.page.locator('#map [data-unit="Packhorse"]')).to_have_count(0)
    phone.page.keyboard.press("Escape")


def test_mine_dock_load_fly_sell_refit_close_reopen_and_go_on(tmp_path, screen):
    with listening(tmp_path / "campaign") as server:
        server.switch_to(server.saved_games.create(first_evening()))
        phone = screen(server.join_url).join("Ann", "red")

        end_turn(phone, 2)
        dock_with(phone, "Lode")
        phone.tap_unit("Lode")
        fill_in(phone, "Load ore")
        phone.page.keyboard.press("Escape")
        end_turn(phone, 3)

        phone.press("Packhorse", "Undock")
        expect(phone.page.locator('#map [data-unit="Packhorse"]')).to_have_count(1)
        x, y = server.match.now.state.unit("Packhorse").at
        phone.drag_unit("Packhorse", (x + 16, y))
        phone.press("Confirm")
        end_turn(phone, 4)
        phone.press("Packhorse", "Plan a move", *["Turn 45° left"] * 4)
        phone.press("Confirm")
        dock_with(phone, "Port")

        phone.tap_unit("Port")
        expect(phone.sheet).to_contain_text("3 each")
        phone.check_layout()
        fill_in(phone, "Sell ore")
        fill_in(phone, "Fit a weapon")
        phone.page.goto("about:blank")

    with listening(tmp_path / "campaign") as server:
        phone = screen(server.host_url)
        phone.menu("Ledger: red")
        expect(phone.dialog).to_contain_text("+60 credits")
        expect(phone.dialog).to_contain_text("yard work: 1 × Laser at Port")
        phone.check_layout()
        phone.page.reload()
        end_turn(phone, 5)
        phone.page.goto("about:blank")
        state = server.match.now.state

    assert sides.account(state, "red").credits == 50
    assert [weapon.kind for weapon in state.unit("Packhorse").weapons] == ["laser"]
    assert (state.unit("Packhorse").docked_to, state.unit("Lode").aboard.cargo.ore) == ("Port", 60)


def test_a_mission_a_vote_and_a_raid_on_an_npc(serve, screen):
    server = serve()
    in_port = campaign(
        dock(at=[20, 20], **MODEL),
        ship(marines=4, docked_to="Dock"),
        ship("Hulk", "gm", damage=3, crew=0, docked_to="Dock", aboard={"objects": ["the log"]}),
        ship("Rival", "blue", at=[50, 10]),
        books={
            "missions": [
                {"title": "Log", "giver": "Dock", "kind": "fetch", "target": "the log", "reward": 50}
            ]
        },
    )
    server.switch_to(server.saved_games.create(in_port))
    red, blue = screen(server.join_url).join("Ann", "red"), screen(server.join_url).join("Bo", "blue")

    red.tap_unit("Dock")
    red.press("Take mission: Log", "Take the log", "Claim reward: Log")
    fill_in(red, "Offer troops to Dock")
    blue.press("blue votes yes")
    expect(red.sheet).to_contain_text("160")

    fill_in(red, "Board Dock")
    red.page.keyboard.press("Escape")
    expect(red.button("Attack gm's Marine")).to_be_visible()
    red.check_layout()
    red.press("Undo")
    expect(red.button("Attack gm's Marine")).to_be_hidden()
    assert (purse(server.match.now.state), server.match.now.state.unit("Dock").aboard.barred) == (160, ())
