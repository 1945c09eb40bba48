"""The Flask application."""

import mimetypes
from collections.abc import Sequence
from pathlib import Path

from flask import Flask, render_template

from tablecam.files import MAX_FILE_BYTES
from tablecam.server import access
from tablecam.server.compression import compress_static_text
from tablecam.server.cookies import AgelessCookies
from tablecam.server.failures import answer_failure
from tablecam.server.keys import fingerprint
from tablecam.server.routes import (
    api,
    cameras,
    computer,
    demo,
    forces,
    games,
    joining,
    lens,
    manual,
    photos,
    pictures,
    play,
    printing,
    projector,
    quick_battle,
    rematch,
    report,
    rules_files,
    screens,
    seating,
    setup,
)
from tablecam.server.setup.parts import EXTENSION, SetupParts
from tablecam.server.stream_cache import StreamCache
from tablecam.server.table_server import TableServer
from tablecam.vision.table import Table


def create_app(server: TableServer, sources: Sequence[str] = (), table: Table | None = None) -> Flask:
    """`sources` and `table` come from the command line, and override the remembered set-up."""
    # Windows takes types from its registry, where scripts are often plain text, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__, static_folder=web_folder(), static_url_path="/web", template_folder=web_folder())
    app.config.update(
        SECRET_KEY=server.keys.signing,
        # Cookies ignore ports, so two tablecams on one machine need two names.
        SESSION_COOKIE_NAME=f"tablecam-{fingerprint(server.keys.signing)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        MAX_CONTENT_LENGTH=MAX_FILE_BYTES,
    )
    app.extensions |= {"tablecam": server, "tablecam.stream_cache": StreamCache(server)}
    app.session_interface = AgelessCookies()
    app.before_request(access.admit)
    app.after_request(access.add_headers)
    app.after_request(compress_static_text)
    app.register_error_handler(Exception, answer_failure)
    app.add_url_rule("/", "page", lambda: render_template("index.html"))
    playing = (api, play, manual, quick_battle, rematch, forces, games, seating, computer, screens, demo)
    setting_up = (setup, cameras, lens, joining, photos, printing, rules_files)
    for routes in (*playing, *setting_up, pictures, projector, report):
        app.register_blueprint(routes.blueprint)
    parts = app.extensions[EXTENSION] = SetupParts(server, web_folder(), sources, table)
    server.join_address.chosen_by_host = parts.setup.settings.address
    server.follow_game()
    server.opponent.start()
    server.model_watcher.start()
    return app


def web_folder() -> Path:
    """Inside the package when it came from a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "web" if (package / "web").is_dir() else package.parent / "web"
