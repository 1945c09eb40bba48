from itertools import count

import pytest

from tablecam.play.requests import Request
from tablecam.play.saved_games import SavedGames
from tablecam.rules.views import HOST
from tests.rules.playing import game as state_of


@pytest.fixture
def saved_games(tmp_path):
    return SavedGames(tmp_path / "games")


@pytest.fixture
def duel(saved_games):
    """Two corvettes at rest, 20 inches apart."""
    corvette = {"kind": "corvette", "weapons": [{"kind": "laser", "mount": "turret", "count": 4}]}
    state = state_of(
        "deep-space",
        {**corvette, "name": "Vega", "side": "red", "at": [10, 10], "tag": 10},
        {**corvette, "name": "Rook", "side": "blue", "at": [30, 10], "tag": 11},
    )
    game = saved_games.create(state)
    yield game
    game.store.close()


@pytest.fixture
def submit():
    numbers = count()

    def submit(game, action, viewer=HOST, catch_up=False, **envelope):
        usual = {"revision": game.now.revision, "request_id": f"request-{next(numbers)}"}
        return game.submit(Request(**{**usual, **envelope}, action=action), viewer, "Ann", catch_up=catch_up)

    return submit
