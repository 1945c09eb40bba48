"""The forms in which a report comes, each named by its file's ending."""

import signal
from multiprocessing.connection import Connection
from typing import Literal

from tablecam.errors import InputError, TablecamError
from tablecam.play.exports import read_export
from tablecam.report.animation import as_gif
from tablecam.report.contents import contents_of
from tablecam.report.forum import as_forum_zip
from tablecam.report.page import as_html

Form = Literal["html", "zip", "gif"]


def make_report(export_file: bytes, source: str, form: Form) -> bytes:
    """`source` names the export in messages."""
    is_a_save = export_file.startswith(b"SQLite format")
    exported = None if is_a_save else read_export(export_file, source)
    if exported is None:
        raise InputError(
            f"{source} is not an exported game. Export one under Games, or with `tablecam simulate --save`."
        )
    export, _ = exported
    if form == "gif":
        return as_gif(export)
    contents = contents_of(export)
    return as_html(contents) if form == "html" else as_forum_zip(contents)


def send_report(form: Form, pipe: Connection) -> None:
    """Run in a process of its own: take an export, and send its report or the words for what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this.
    try:
        pipe.send(make_report(pipe.recv_bytes(), "The game", form))
    except TablecamError as error:
        pipe.send(str(error))
