"""`tablecam serve` and `tablecam demo`."""

import logging
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from tablecam.cli.words import named
from tablecam.errors import InputError

if TYPE_CHECKING:
    from tablecam.server.phone_camera.gateway import PhoneGateway
    from tablecam.server.table_server import TableServer

DEFAULT_PORT = 8642
# A signal may reach another thread, and its handler runs only once the main thread wakes.
_WAKE_INTERVAL_S = 0.2

_Command = Callable[..., None]


def _serving_options(command: _Command) -> _Command:
    options = [
        click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True),
        click.option("--host", default="0.0.0.0", metavar="ADDR", help="Listen on this address alone."),
        click.option("--data", type=click.Path(path_type=Path), metavar="DIR", help="Where games are kept."),
        click.option("--no-browser", is_flag=True, help="Do not open the host's page."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command("serve")
@click.option(
    "--source",
    "sources",
    multiple=True,
    metavar="SRC",
    help="A camera's number or name, a stream URL, a video, a picture, or phone. Once for each camera.",
)
@click.option(
    "--table", type=click.Path(path_type=Path), metavar="FILE", help="A table file, to skip the set-up."
)
@_serving_options
def serve_command(
    sources: tuple[str, ...], table: Path | None, port: int, host: str, data: Path | None, no_browser: bool
) -> None:
    """Track a real table, and serve the game to players' phones."""
    _serve(host, port, data, open_browser=not no_browser, sources=sources, table_file=table)


@click.command("demo")
@click.option(
    "--rules", metavar="ID_OR_FILE", help="A game, or a rules file.  [default: the last one, or deep-space]"
)
@click.option(
    "--computer",
    multiple=True,
    metavar="SIDE",
    help="A side for the computer to play, as blue or blue=hard; or none.  [default: blue]",
)
@_serving_options
def demo_command(
    rules: str | None, computer: tuple[str, ...], port: int, host: str, data: Path | None, no_browser: bool
) -> None:
    """Play on a simulated table, with no camera and no printer."""
    _serve(host, port, data, open_browser=not no_browser, demo=True, rules_id=rules, computer=computer)


def _serve(
    address: str,
    port: int,
    folder: Path | None,
    *,
    open_browser: bool,
    sources: tuple[str, ...] = (),
    table_file: Path | None = None,
    demo: bool = False,
    rules_id: str | None = None,
    computer: tuple[str, ...] = (),
) -> None:
    from platformdirs import user_data_path
    from wakepy import keep

    from tablecam.server.app import create_app
    from tablecam.server.listener import Listener
    from tablecam.server.setup.parts import EXTENSION
    from tablecam.server.table_server import TableServer
    from tablecam.vision.sources.macos import idle_main_thread
    from tablecam.vision.table import Table

    if not address.strip():
        raise InputError("--host is empty. Give it an address of this computer, or omit it.")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    table = Table.load(table_file) if table_file else None
    # Windows' command prompt leaves a ~ as it is.
    folder = folder.expanduser() if folder else user_data_path("tablecam", appauthor=False)
    stop = _StopSignal()
    with (
        closing(
            TableServer(folder, demo=demo, rules_id=rules_id, demo_opponent=demo and not computer)
        ) as server,
        Listener(app := create_app(_with_opponents(server, computer), sources, table), server, address, port),
    ):
        shown_url = server.join_url
        # In one write, since a script may close the pipe as soon as it has the first line.
        click.echo(
            f"Players join at {shown_url}\n{_qr_code(shown_url)}\n"
            f"The host's page, for you alone: {server.host_url}\n"
            f"{_phone_cameras(app.extensions[EXTENSION].phones)}"
            f"Games are saved in {folder}. Press Ctrl+C to stop."
        )
        if server.notice:
            click.echo(server.notice, err=True)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.host_url], daemon=True).start()
        with keep.presenting(on_fail="pass"):
            while not stop.has_arrived:
                idle_main_thread(_WAKE_INTERVAL_S)
                if (url := server.join_url) != shown_url:
                    shown_url = url
                    with suppress(OSError):  # Nobody may be reading the pipe any more.
                        click.echo(f"Players now join at {url}\n{_qr_code(url)}")


def _with_opponents(server: "TableServer", typed_sides: tuple[str, ...]) -> "TableServer":
    """Give the computer the sides of `--computer` and no others. Without the flag, the game keeps its own."""
    from tablecam.computer.levels import FIRST_BATTLE_LEVEL
    from tablecam.computer.player import tactics_of
    from tablecam.rules.state import OpponentLevel
    from tablecam.server.seat_changes import HOST_NAME

    now, levels = server.match.now, {}
    for typed in typed_sides:
        typed_side, _, typed_level = typed.partition("=")
        if (side := named("side", typed_side, [*now.state.all_sides, "none"])) != "none":
            tactics_of(now.rules)
            levels[side] = named("level", typed_level or FIRST_BATTLE_LEVEL, get_args(OpponentLevel))
    for side in now.state.all_sides if typed_sides else ():
        server.opponent.set_level(side, levels.get(side), HOST_NAME)
    return server


class _StopSignal:
    """Notes Ctrl+C or SIGTERM. An exception could land in a library that swallows it, so none is raised."""

    def __init__(self) -> None:
        self.has_arrived = False
        signal.signal(signal.SIGINT, self._note)
        signal.signal(signal.SIGTERM, self._note)

    def _note(self, _number: int, _frame: object) -> None:
        self.has_arrived = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C ends the program at once.


def _phone_cameras(gateway: "PhoneGateway") -> str:
    """Each one's address, and a code that leads there by way of a guide to the browser's warning."""
    links = {name: gateway.links(name) for name in gateway.names}
    return "".join(
        f"{name}, to be a camera, opens {link.camera_url}\n{_qr_code(link.guide_url)}\n"
        for name, link in links.items()
    )


def _qr_code(url: str) -> str:
    """The code for this terminal, or nothing if the terminal has no block characters."""
    from tablecam.server.network import qr_text

    drawing = qr_text(url)
    try:
        drawing.encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return ""
    # On a light terminal the code would come out inverted, which some scanners cannot read.
    return "".join(f"{click.style(row, fg='bright_white', bg='black')}\n" for row in drawing.splitlines())
