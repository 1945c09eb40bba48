"""Helpers for testing a game's rules with no server and no store."""

import json
from random import Random

from click.testing import CliRunner

from tablecam.cli import tablecam
from tablecam.computer.player import Player
from tablecam.games import rules_for
from tablecam.play.gamefile import parse_stored_game
from tablecam.rules.umpire import Umpire


def game(rules_id, *units, **fields):
    """A state, from units written as a game file has them."""
    return parse_stored_game({"rules": rules_id, "units": list(units), **fields}, "test")[1]


def play(state, action, rolls=None, seed=0, **umpire_options):
    """The state after an action. Given `rolls`, it must use exactly those, in order."""
    umpire = Umpire(Random(seed), rolls or (), own_dice=rolls is not None, **umpire_options)
    after = rules_for(state.rules).play(state, action, umpire)
    typed = [roll for roll in umpire.rolls if not roll.shown]
    assert rolls is None or len(typed) == len(rolls), f"only used {typed}"
    return type(after).parse(after.document())


def computers_turn(state, level="hard"):
    """The state once the computer has played the turn of the side to act."""
    player = Player(rules_for(state.rules), state.turn.side, level, Random(0))
    action, dice = None, Random(0)
    while not state.result and not (action and action.type_name() == "end-turn"):
        action = player.next_step(state).action
        state = play(state, action, seed=dice.random())
    return state


def ask(folder, game_file, verb, *args):
    """The JSON answer of `tablecam odds`, `move` or `check`."""
    path = folder / "game.json"
    path.write_text(json.dumps(game_file))
    result = CliRunner().invoke(tablecam, [verb, str(path), *args, "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
