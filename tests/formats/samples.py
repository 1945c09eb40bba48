"""Sample sets of stored files, one folder for each format version.

Before releasing a new version, write its set with `python -m tests.formats.samples`, and never edit it after.
A set holds the first set's keys, seats, set-up and files as today's code writes them, and a short game of
each kind. `expected.json` says what those games held when they were played.
"""

import json
import shutil
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tablecam.computer.player import AS_MEASURED, Player
from tablecam.games import rules_for, rules_ids
from tablecam.play.gamefile import fleet_file, load_game, ready_game
from tablecam.play.pictures import PictureFacts, WholePicture
from tablecam.play.requests import Request
from tablecam.play.store import SAVE_FORMAT, Store
from tablecam.rules.common_actions import Place
from tablecam.rules.views import HOST
from tablecam.server.seat_changes import give_sides
from tablecam.server.setup.settings import AnchorTape, SetupStore
from tablecam.server.table_server import TableServer
from tablecam.vision.lens import Lens
from tablecam.vision.table import TagSpec
from tests.report.battles import jpeg

FIRST_SET = Path(__file__).parent / "v1"
SEAT_ID = "0123456789abcdef"
ADDED_SETTINGS = {
    "more_sources": ("phone",),
    "learned_lenses": {"C920": Lens.load(FIRST_SET / "lens.json")},
    "measured_tags": (TagSpec(id=12, size=36, height=28.8),),
    "tape": AnchorTape(between=(0, 2), length_mm=1972),
}
"""What the set-up has stored since the first set."""
CAMERA_KEYS = {"Phone": "sample-camera-key-0000"}
PICTURES = [
    PictureFacts(revision=1, occasion="round", bounds_mm=(0, 0, 1600, 1000), models_mm={"vega": (200, 300)}),
    PictureFacts(revision=2, occasion="close-up", caption="Vega, at last", author="Zoë"),
]
"""Those of the exported game."""
_ACTIONS_A_GAME = 16


def sample_sets():
    return sorted(FIRST_SET.parent.glob("v[0-9]*"))


def facts_of(match):
    state, entries = match.now.state, list(match.store.entries())
    facts = {
        "rules": match.rules.id,
        "name": state.name,
        "turn": [state.turn.round, state.turn.phase, state.turn.side],
        "units": [[u.name, u.side, u.at, u.heading, [tag.id for tag in u.tags]] for u in state.units],
        "log": [entry.lines_for(HOST) for entry in entries],
        "rolls": [roll.result for entry in entries for roll in entry.rolls],
    }
    return json.loads(json.dumps(facts))


def write_set(folder):
    with TemporaryDirectory() as scratch:
        made = Path(scratch) / "set"
        shutil.copytree(FIRST_SET / "data", made / "data", ignore=shutil.ignore_patterns("games"))
        _write_settings_and_files(made)
        _write_games(made)
        shutil.copytree(made, folder, ignore=shutil.ignore_patterns("*.lock", "deleted"))


def _write_settings_and_files(folder):
    setup = SetupStore(folder / "data")
    setup.save_settings(setup.load_settings().but(**ADDED_SETTINGS))
    setup.save_table(setup.load_table())
    Lens.load(FIRST_SET / "lens.json").save(folder / "lens.json")
    rules, state = load_game(FIRST_SET / "game.json")
    (folder / "fleet.toml").write_text(fleet_file(rules, state, state.units[0].side), encoding="utf-8")


def _write_games(folder):
    starts = {"campaign": ready_game(rules_for("deep-space"), "scenarios", "campaign")}
    # Territory comes last, so that it is the open game, as in the first set.
    for rules_id in sorted(rules_ids(), key=lambda rules_id: rules_id == "territory"):
        starts[rules_id] = ready_game(rules_for(rules_id), "scenarios", "demo")
    expected = {}
    with closing(TableServer(folder / "data")) as server:
        empty_game = server.match.now.game_id
        server.keys.but(cameras=CAMERA_KEYS).save(server.folder / "keys.json")
        for name, start in starts.items():
            Store.create(server.saved_games.folder / f"{name}.sqlite", start.document(), start.name).close()
            server.resume_game(name)
            give_sides(server, server.seats.now.find(SEAT_ID), ["red"], "Host")
            _play(server)
            expected[name] = facts_of(server.match)
            if name == "hex-fleets":
                server.match.album.fill([WholePicture(facts=f, jpeg=jpeg()) for f in PICTURES], is_on=True)
        server.delete_game(empty_game)
        (folder / "export.json").write_bytes(server.saved_games.export("hex-fleets"))
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(facts)}" for name, facts in expected.items())
    (folder / "expected.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def _play(server):
    """Some moves and shots, then an ending where the game has one. The last action is left undone."""
    rules = server.match.rules

    def send(action):
        revision = server.match.now.revision
        request = Request(revision=revision, request_id=f"{revision}", action=action, tape=AS_MEASURED)
        server.submit(request, HOST, "Zoë")

    if rules.tactics_type:
        players = [Player(rules, side, "easy", Random(side)) for side in server.match.now.state.all_sides]
        for _ in range(_ACTIONS_A_GAME):
            steps = (player.next_step(server.match.now.state) for player in players)
            if step := next(filter(None, steps), None):
                send(step.action.document())
    send(Place(unit=server.match.now.state.units[0].id, at=(12, 12)).document())
    if rules.turns and (fighting := rules.turns.sides_fighting(server.match.now.state)):
        concession = rules.turns.Concede(side=fighting[0])
        if concession.verdict(server.match.now.state).allows:
            send(concession.document())
    send({"type": "undo"})


if __name__ == "__main__":
    new_set = FIRST_SET.with_name(f"v{SAVE_FORMAT}")
    if new_set.exists():
        sys.exit(
            f"{new_set} exists. A released set is never written again; delete it if it was not released."
        )
    write_set(new_set)
