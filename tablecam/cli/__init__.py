"""The `tablecam` command. Each subcommand's module loads only when it runs."""

import os
import sys
from importlib import import_module

import click

from tablecam.errors import TablecamError

_MODULE_OF_COMMAND = {
    "serve": "serve",
    "demo": "serve",
    "print": "printing",
    "measure": "measure",
    "calibrate": "calibrate",
    "odds": "ask_rules",
    "move": "ask_rules",
    "check": "ask_rules",
    "simulate": "simulate",
    "report": "report",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF_COMMAND:
            return None
        module = import_module(f"tablecam.cli.{_MODULE_OF_COMMAND[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names_no_command = not args or (
            args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")
        )
        return super().parse_args(ctx, ["serve", *args] if names_no_command else args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except TablecamError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tablecam")
def tablecam() -> None:
    """A webcam referee for wargames played with LEGO. With no command, it serves a game."""


def main() -> None:
    # The solver's matrices are small, and on a busy machine more threads spend their time spinning.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # A name or a symbol that the console's code page lacks must not end the program.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        tablecam(prog_name="tablecam")
    except Exception as error:
        if os.environ.get("TABLECAM_TRACEBACK"):
            raise
        sys.exit(f"Error: {_unforeseen(error)}")


def _unforeseen(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"A fault in tablecam ({error!r:.200}). Set TABLECAM_TRACEBACK=1 and run it again for the details."
