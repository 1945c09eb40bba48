"""A report as one HTML file, which needs no other file and no network."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tablecam.report.contents import Contents
from tablecam.report.words import one_line, side_name

CONTENT_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
)
TOOLBAR_PLACE = b"<!-- toolbar -->"
"""Where the server puts its links. Escaping keeps any name from looking like it."""


def as_html(contents: Contents) -> bytes:
    templates = Environment(
        loader=PackageLoader("tablecam.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    templates.filters |= {"base64": lambda jpeg: Markup(b64encode(jpeg).decode()), "side_name": side_name}
    return templates.get_template("report.html").render(report=contents, policy=CONTENT_POLICY).encode()
