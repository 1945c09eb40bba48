"""`tablecam report`: the battle report of an exported game."""

from pathlib import Path
from typing import get_args

import click

from tablecam.errors import InputError
from tablecam.files import write_atomically
from tablecam.play.exports import MAX_EXPORT_BYTES
from tablecam.report.forms import Form, make_report
from tablecam.vision.pictures import read_start

_File = click.Path(dir_okay=False, path_type=Path)


@click.command("report")
@click.argument("export", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    "outputs",
    type=_File,
    multiple=True,
    default=["report.html"],
    show_default=True,
    help="The file to write, once for each form: .html is one web page, .zip holds pictures with BBCode "
    "and Markdown for a forum, and .gif is a short animation.",
)
def report_command(export: Path, outputs: tuple[Path, ...]) -> None:
    """Make the battle report of an exported game."""
    content = read_start(export, MAX_EXPORT_BYTES + 1)
    if clash := next((output for output in outputs if output.exists() and output.samefile(export)), None):
        raise InputError(f"The report would replace {clash}. Give -o another name.")
    for output, form in [(output, _form_of(output)) for output in outputs]:
        write_atomically(output, make_report(content, str(export), form))
        click.echo(f"Wrote {output}.")


def _form_of(output: Path) -> Form:
    ending = output.suffix.lower().removeprefix(".")
    forms: dict[str, Form] = {"": "html", "htm": "html", **{form: form for form in get_args(Form)}}
    if ending not in forms:
        raise InputError(f"A report cannot be written as {output.name}. End the name in .html, .zip or .gif.")
    return forms[ending]
