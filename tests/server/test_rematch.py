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


def test_a_rematch_keeps_what_was_learnt_of_the_models_during_the_battle(server, host):
    host.post("/ui/quick", json={"rules": "deep-space"})
    first, second, *_ = server.match.now.state.units
    host.act({"type": "start-battle"})
    host.act({"type": "enrol-model", "unit": first.id, "tag": first.tags[0].id, "height_mm": 48})
    host.act({"type": "size-model", "unit": first.id, "length": 8, "width": 4})
    host.act({"type": "concede", "side": "red"})

    assert host.post("/ui/rematch", json={"game": server.match.now.game_id}).status_code == 200

    state = server.match.now.state
    assert state.is_laying_out
    assert (state.unit(first.id).tags[0].height_mm, state.model_size(state.unit(first.id))) == (48, (8, 4))
    assert first.tags[0].id not in state.quick.awaited_tags
    assert state.unit(second.id) == second
