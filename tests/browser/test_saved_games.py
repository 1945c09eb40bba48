from contextlib import closing

from playwright.sync_api import expect

from tablecam.server.app import create_app
from tablecam.server.table_server import TableServer
from tests.browser.screens import LAPTOP
from tests.server.hosting import Device


def test_the_host_is_offered_the_good_copy_and_a_double_click_restores_it_once(tmp_path, serve, screen):
    with closing(TableServer(tmp_path / "data")) as earlier:
        Device(create_app(earlier), earlier).join("Ann", "red")
    save = earlier.match.store.path
    save.write_bytes(save.read_bytes()[:-100])

    server = serve()
    host = screen(server.host_url, LAPTOP)
    expect(host.dialog).to_contain_text("Its last good copy has 1 action.")
    host.button("Restore the good copy").dblclick()
    expect(host.dialog).to_be_hidden()
    assert server.match.now.state.all_sides == ("red",)
    assert len(server.saved_games.games()) == 3  # The damaged one, its stand-in, and the restored one.
