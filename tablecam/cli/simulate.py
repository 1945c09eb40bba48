"""`tablecam simulate`: the computer plays a scenario against itself."""

import json
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

import click
from rich.console import Console
from rich.progress import track

from tablecam.cli.words import named
from tablecam.computer.levels import LEVELS, LevelName
from tablecam.computer.player import COMPUTER_NAME
from tablecam.computer.simulation import Played, Tally, play_out, share_interval
from tablecam.errors import InputError
from tablecam.files import write_atomically
from tablecam.play.changes import changes_between
from tablecam.play.entries import Entry
from tablecam.play.exports import export_file
from tablecam.play.gamefile import load_game
from tablecam.rules.state import AnyState
from tablecam.rules.wording import counted


@click.command("simulate")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--player", "players", multiple=True, metavar="SIDE=LEVEL", help="random, easy or hard.  [default: hard]"
)
@click.option("--games", type=click.IntRange(1, 100_000), default=20, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same games.")
@click.option(
    "--save", type=click.Path(file_okay=False, path_type=Path), help="Export each game to this folder."
)
@click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")
def simulate_command(
    file: Path, players: tuple[str, ...], games: int, seed: int, save: Path | None, as_json: bool
) -> None:
    """Have the computer play a scenario to its end, and count who wins."""
    rules, start = load_game(file)
    levels = dict(_side_and_level(start, player) for player in players)
    tally, console = Tally(), Console(stderr=True)
    numbers = range(1, games + 1)
    for number in track(numbers, "Playing", console=console, transient=True, disable=not console.is_terminal):
        log = list(play_out(rules, start, levels, f"{seed} {number}"))
        tally.count(log[-1].state if log else start)
        if save:
            save.mkdir(parents=True, exist_ok=True)
            write_atomically(save / f"game-{number:0{len(str(games))}}.json", _exported(start, log))
    click.echo(_as_json(start, tally) if as_json else _in_words(start, levels, tally))


def _side_and_level(state: AnyState, player: str) -> tuple[str, LevelName]:
    typed_side, has_level, typed_level = player.rpartition("=")
    if not has_level:
        raise InputError(f"--player takes a side and a level, as in red=easy, not {player!r:.60}.")
    return named("side", typed_side, state.all_sides), named("level", typed_level, list(LEVELS))


def _exported(start: AnyState, log: list[Played]) -> bytes:
    document, entries = start.document(), []
    for revision, played in enumerate(log, 1):
        before, document = document, played.state.document()
        entries.append(
            Entry(
                revision=revision,
                time=datetime.now(UTC).isoformat(timespec="seconds"),
                request_id=f"simulated-{revision}",
                author=COMPUTER_NAME,
                action=played.action.document(),
                sides=(played.side,),
                lines=tuple(played.umpire.lines),
                rolls=tuple(played.umpire.rolls),
                events=tuple(played.umpire.events),
                overruled=tuple(played.umpire.overruled),
                changes=changes_between(before, document),
            )
        )
    return export_file(start.document(), entries)


def _as_json(start: AnyState, tally: Tally) -> str:
    return json.dumps(
        {
            "games": tally.games,
            "wins": {side: tally.wins[side] for side in start.all_sides},
            "draws": tally.draws,
            "unfinished": tally.unfinished,
            "mean_rounds": round(mean(tally.rounds), 2),
        }
    )


def _in_words(start: AnyState, levels: dict[str, LevelName], tally: Tally) -> str:
    lines = [f"{counted(tally.games, 'game')}, of {mean(tally.rounds):.1f} rounds on average"]
    for side in start.all_sides:
        wins = tally.wins[side]
        lowest, highest = share_interval(wins, tally.games)
        share = f"{wins / tally.games:.0%}, likely {lowest:.0%} to {highest:.0%}"
        lines.append(f"{side} ({levels.get(side, 'hard')}) wins {wins}: {share}")
    if tally.draws:
        lines.append(f"Drawn: {tally.draws}")
    if tally.unfinished:
        lines.append(f"Unfinished: {tally.unfinished}")
    return "\n".join(lines)
