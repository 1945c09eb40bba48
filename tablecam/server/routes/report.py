"""The battle report, to read or to save. It holds no secrets, so a watcher may ask for it too."""

from flask import Blueprint, Response

from tablecam.report.forms import Form
from tablecam.report.page import CONTENT_POLICY, TOOLBAR_PLACE
from tablecam.server.access import current_server
from tablecam.server.routes.forces import download

blueprint = Blueprint("report", __name__)

_TOOLBAR = b"""<nav aria-label="Save this report">Save
<a href="/report.html">This page</a>
<a href="/report.zip">For a forum</a>
<a href="/report.gif">Animation</a></nav>"""


@blueprint.get("/report")
def read() -> Response:
    server = current_server()
    page = server.reporter.report(server.match, "html").replace(TOOLBAR_PLACE, _TOOLBAR, 1)
    headers = {"Content-Security-Policy": f"{CONTENT_POLICY}; frame-ancestors 'none'"}
    return Response(page, mimetype="text/html", headers=headers)


@blueprint.get("/report.<any(html, zip, gif):form>")
def save(form: Form) -> Response:
    server = current_server()
    match = server.match
    name = match.now.state.name or match.rules.title
    return download(server.reporter.report(match, form), f"{name}.{form}")
