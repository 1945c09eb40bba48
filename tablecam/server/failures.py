"""Turning errors into answers: a status, a plain message, and what the page may do about it."""

import logging

from flask import Response, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tablecam.errors import TablecamError, TooOftenError
from tablecam.model import FormError
from tablecam.play.match import StaleError
from tablecam.play.requests import ForbiddenError
from tablecam.play.store import StorageError
from tablecam.rules.umpire import IllegalError, RefusedError, RollNeededError, TooCloseError
from tablecam.server.access import NotJoinedError, current_server
from tablecam.server.encoding import json_response
from tablecam.server.streams import FullError

log = logging.getLogger(__name__)

# Subclasses come before their bases.
_STATUS_AND_KIND: dict[type[TablecamError], tuple[int, str]] = {
    NotJoinedError: (401, "not-joined"),
    ForbiddenError: (403, "forbidden"),
    StaleError: (409, "stale"),
    RollNeededError: (422, "roll-needed"),
    TooCloseError: (422, "too-close"),
    IllegalError: (422, "illegal"),
    RefusedError: (422, "refused"),
    TooOftenError: (429, "too-often"),
    FullError: (503, "full"),
    StorageError: (507, "storage"),
    TablecamError: (400, "input"),
}


def explain(error: Exception) -> str:
    """The words for any failure. One that we did not foresee is logged with its traceback."""
    if isinstance(error, TablecamError):
        return str(error)
    log.error("Unexpected failure", exc_info=error)
    return f"A fault in tablecam ({type(error).__name__}). The game is safe; the terminal has the details."


def answer_failure(error: Exception) -> Response:
    if isinstance(error, RequestEntityTooLarge):
        limit_kb = (request.max_content_length or 0) // 1000
        limit = f"{limit_kb // 1000} MB" if limit_kb >= 1000 else f"{limit_kb} kB"
        return _answer(413, "input", f"That is larger than the limit of {limit}.")
    if isinstance(error, HTTPException):
        return _answer(error.code or 400, "input", f"{error.name}: {request.method} {request.path}")
    known = (answer for kind, answer in _STATUS_AND_KIND.items() if isinstance(error, kind))
    details: dict[str, object] = {}
    if isinstance(error, RollNeededError):
        details["roll"] = error.request
    elif isinstance(error, IllegalError):
        details["rule"] = error.rule
        details["objections"] = [{"reason": each.reason, "rule": each.rule} for each in error.objections]
    elif isinstance(error, FormError):
        details["fields"] = error.problems
    elif isinstance(error, StaleError):
        details["revision"] = current_server().match.now.revision
    status, kind = next(known, (500, "fault"))
    return _answer(status, kind, explain(error), **details)


def _answer(status: int, kind: str, message: str, **details: object) -> Response:
    if request.path.startswith(("/api/", "/ui/")):
        return json_response({"error": message, "kind": kind, **details}, status)
    return Response(render_template("refused.html", message=message), status)
