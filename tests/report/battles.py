"""Small games with known outcomes, as exports."""

import io
from itertools import count

from PIL import Image

from tablecam.play.exports import read_export
from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.rules.views import HOST
from tests.rules.playing import game

_request_numbers = count()


def duel(red="red", vega="Vega", rook="Rook", name="Duel"):
    """Red's one corvette against blue's two battered, unarmed ones, all at rest, with red to play."""
    lasers = {"kind": "corvette", "weapons": [{"kind": "laser", "count": 4}]}
    return game(
        "deep-space",
        {**lasers, "id": "v", "name": vega, "side": red, "at": [10, 20], "tag": 11},
        {"kind": "corvette", "id": "r", "name": rook, "side": "blue", "at": [30, 20], "tag": 12, "damage": 2},
        {
            "kind": "corvette",
            "id": "k",
            "name": "Kite",
            "side": "blue",
            "at": [40, 30],
            "tag": 13,
            "damage": 2,
        },
        name=name,
        turn={"round": 1, "phase": "battle", "side": red, "order": [red, "blue"]},
    )


def request(match, action, **envelope):
    return Request(
        revision=match.now.revision, request_id=f"r{next(_request_numbers)}", action=action, **envelope
    )


def shot(attacker, target, *, destroys):
    """The action and its envelope: four hits with the greatest damage against the least armor, or none."""
    action = {"type": "fire", "unit": attacker, "target": target, "weapon": "laser"}
    return action, {"rolls": [4, 60, 3] if destroys else [0], "overrule": True}


class Battle:
    def __init__(self, folder, state):
        self.saved_games = SavedGames(folder)
        self.match = self.saved_games.create(state)

    def act(self, action, **envelope):
        return self.match.submit(request(self.match, action, **envelope), HOST, "Ann")

    def fire(self, attacker, target, *, destroys):
        action, envelope = shot(attacker, target, destroys=destroys)
        return self.act(action, **envelope)

    def end_round(self):
        for _ in self.match.now.state.all_sides:
            self.act({"type": "end-turn", "side": self.match.now.state.turn.side}, overrule=True)

    @property
    def export_file(self):
        return self.saved_games.export(self.match.now.game_id)

    @property
    def export(self):
        return read_export(self.export_file, "test")[0]


def jpeg(colour="green", size=(160, 100), **options):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "JPEG", **options)
    return file.getvalue()
