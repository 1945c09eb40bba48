"""Once a game is over, any of its players may start it again. The finished game is kept."""

from flask import Blueprint, Response

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.play.rematch import state_before_battle
from tablecam.play.stands import left_standing
from tablecam.server.access import current_server, players_only
from tablecam.server.encoding import body_as, json_response

blueprint = Blueprint("rematch", __name__, url_prefix="/ui")


class _Rematch(Model):
    game: str


@blueprint.post("/rematch")
@players_only
def rematch() -> Response:
    server, finished_id = current_server(), body_as(_Rematch).game
    with server.changing:
        now = server.match.now
        if now.game_id != finished_id:  # Another player's tap came first.
            return json_response({})
        if not now.state.result:
            raise InputError("This game is not over yet.")
        # The demo lays its table afresh. Real models are still where the last battle left them.
        tags = () if server.demo_table else server.tracking.table_view.tags
        start = left_standing(now.rules, server.on_this_table(state_before_battle(server.match)), tags)
        match = server.saved_games.create(start)
        server.seats.replace(server.seats.now.with_game_copied(finished_id, match.now.game_id))
        server.switch_to(match)
    return json_response({})
