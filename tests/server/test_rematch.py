from contextlib import closing

from tablecam.server.app import create_app
from tablecam.server.table_server import TableServer
from tests.rules.playing import game
from tests.server.hosting import Device


def test_a_player_starts_the_battle_again_from_its_deployment_with_everyone_seated(tmp_path):
    with closing(TableServer(tmp_path)) as server:
        ships = (
            {"name": side, "side": side, "kind": "corvette", "at": [x, 20]}
            for side, x in (("red", 5), ("blue", 60))
        )
        server.switch_to(server.saved_games.create(game("deep-space", *ships)))
        app, first_id = create_app(server), server.match.now.game_id
        ann, watcher = Device(app, server).join("Ann", "red"), Device(app, server).join("Cy")
        ann.act({"type": "place", "unit": "red", "at": [6, 30]})
        deployed = server.match.now.state
        ann.act({"type": "start-battle"}, overrule=True)
        ann.act({"type": "place", "unit": "red", "at": [30, 30]})

        def rematch(device):
            return device.post("/ui/rematch", json={"game": first_id}).status_code

        assert rematch(ann) == 400
        ann.act({"type": "concede", "side": "red"})
        assert [rematch(watcher), rematch(ann), rematch(ann)] == [403, 200, 200]

        assert server.match.now.state == deployed
        assert (
            len({saved.id for saved in server.saved_games.games()} - {first_id, server.match.now.game_id})
            == 1
        )
        assert ann.act({"type": "place", "unit": "red", "at": [7, 30]}).status_code == 200
