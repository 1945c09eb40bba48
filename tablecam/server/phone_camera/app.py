"""All that is served over HTTPS: the camera's page, and one route for its frames."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypedDict

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

from tablecam.errors import TablecamError, TooOftenError
from tablecam.server.access import add_headers
from tablecam.server.encoding import json_response
from tablecam.server.failures import explain
from tablecam.vision.sources.jpeg import MAX_FRAME_BYTES
from tablecam.vision.sources.phone import Battery, PhoneSource, ReplacedError

_LONGEST_SENDER = 64


class RevokedError(TablecamError):
    """The key belongs to no camera."""


_STATUS_AND_KIND: dict[type[Exception], tuple[int, str]] = {
    RevokedError: (401, "revoked"),
    ReplacedError: (409, "replaced"),
    TooOftenError: (429, "too-often"),
    TablecamError: (400, "input"),
}


class Feedback(TypedDict):
    """What a phone is told, so that whoever props it up can aim it. It covers only its own picture."""

    name: str
    size: tuple[int, int] | None
    anchor_ids: tuple[int, ...]
    outlines: list[dict[str, object]]
    is_placed: bool
    problem: str


class Phone(NamedTuple):
    source: PhoneSource
    feedback: Callable[[], Feedback]


def create_camera_app(web_folder: Path, phone_with_key: Callable[[str], Phone | None]) -> Flask:
    app = Flask(__name__, static_folder=web_folder, static_url_path="/web", template_folder=web_folder)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FRAME_BYTES
    app.after_request(add_headers)
    app.register_error_handler(Exception, _answer_failure)

    def this_phone() -> Phone:
        if phone := phone_with_key(request.args.get("camera", "")):
            return phone
        raise RevokedError("This is not a camera's code, or no longer. Scan the one in the host's set-up.")

    @app.get("/")
    def page() -> str:
        this_phone()
        return render_template("camera.html")

    @app.post("/frame")
    def frame() -> Response:
        phone = this_phone()
        if request.content_length is None:  # Such a body could be endless.
            return json_response({"error": "A frame needs a Content-Length.", "kind": "input"}, 413)
        phone.source.admit(request.args.get("sender", "")[:_LONGEST_SENDER])
        phone.source.receive(request.get_data(cache=False), _battery())
        return json_response(phone.feedback())

    return app


def _battery() -> Battery | None:
    percent = request.args.get("battery", type=int)
    return None if percent is None else Battery(min(max(percent, 0), 100), "charging" in request.args)


def _answer_failure(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, kind, message = 403, "forbidden", "This address takes a camera's frames, and nothing else."
        if error.code == 413:
            status, kind, message = 413, "input", f"A frame may have {MAX_FRAME_BYTES // 1_000_000} MB."
    else:
        known = (answer for kind, answer in _STATUS_AND_KIND.items() if isinstance(error, kind))
        (status, kind), message = next(known, (500, "fault")), explain(error)
    if request.path == "/":
        return Response(render_template("refused.html", message=message), status)
    return json_response({"error": message, "kind": kind}, status)
