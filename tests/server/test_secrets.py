"""Cargo and credits are a side's own business, whichever route is asked."""

import pytest

from tablecam.games import rules_for
from tablecam.play.gamefile import ready_game
from tablecam.rules.views import HOST

CREDITS, ORE = 918_273, 7_364_519


@pytest.fixture
def campaign(server, host):
    """Red is rich and laden, through actions that the log records."""
    server.switch_to(server.saved_games.create(ready_game(rules_for("deep-space"), "scenarios", "campaign")))
    books = {"accounts": [{"side": "red", "credits": CREDITS}]}
    for action in (
        {"type": "edit-game", "changes": {"books": books}},
        {"type": "edit-unit", "unit": "Packhorse", "changes": {"aboard": {"cargo": {"ore": ORE}}}},
        {"type": "undo"},
        {"type": "redo"},
    ):
        assert host.act(action).status_code == 200
    return server.match.now


def everything_shown(device, now):
    panels = [panel.title for panel in now.rules.panels(now.state, HOST)]
    paths = ["/api/state", "/api/log", "/ui/log", "/ui/forces", "/ui/settings", "/ui/games"]
    paths += [f"/ui/past/{revision}" for revision in range(now.revision + 1)]
    paths += [f"/ui/panel?title={title}" for title in panels]
    paths += [f"/ui/games/{now.game_id}/export", "/ui/fleet.toml?side=red", "/ui/fleet.toml"]
    answers = [device.get(path) for path in paths]
    for unit in now.state.units:
        answers.append(device.post("/ui/inspect", json={"unit": unit.id}))
        answers.append(device.post("/ui/inspect", json={"unit": unit.id, "target": "Packhorse"}))
        answers.append(device.post("/ui/inspect", json={"unit": "Packhorse", "target": unit.id}))
    answers.append(device.post("/ui/plan", json={"unit": "Packhorse", "at": [60, 48], "heading": 180}))
    answers.append(device.post("/ui/design", json={"unit": "Packhorse", "values": {}}))
    assert all(answer.status_code < 500 for answer in answers)
    stream = next(device.get("/ui/events", buffered=False).response).decode()
    return (stream + "".join(answer.text for answer in answers)).replace(",", "")


@pytest.mark.parametrize(("sides", "is_told"), [(["red"], True), (["blue"], False), ([], False)])
def test_only_a_side_is_told_its_cargo_and_credits(campaign, device, sides, is_told):
    shown = everything_shown(device().join("Ann", *sides), campaign)
    assert (str(CREDITS) in shown, str(ORE) in shown) == (is_told, is_told)
