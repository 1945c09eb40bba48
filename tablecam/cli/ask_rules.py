"""`tablecam odds`, `move` and `check`: put a question to the rules about a game file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path

import click

from tablecam.errors import InputError
from tablecam.geometry.lengths import parse_length
from tablecam.geometry.plane import Point, Pose, bearing_deg, turn_deg
from tablecam.geometry.tag_ids import CORNER_IDS
from tablecam.play.gamefile import load_game
from tablecam.play.tag_numbers import untrackable_tags
from tablecam.rules.state import MAX_DISTANCE, Unit, numbered
from tablecam.rules.verdicts import Inspection, OddsQuery, Placement, Verdict

_game_file = click.argument("file", type=click.Path(path_type=Path))
_json_flag = click.option("--json", "as_json", is_flag=True, help="Answer in JSON.")


@click.command("odds")
@_game_file
@click.argument("attacker")
@click.argument("target")
@click.option("--weapon", required=True, metavar="KIND", help="The kind of weapon fired.")
@click.option("--mount", metavar="M", help="Its mount or arc, if the attacker has several.")
@click.option("--count", type=click.IntRange(1, 1000), help="How many fire together.  [default: all]")
@click.option("--component", is_flag=True, help="Aim at a component instead of the hull.")
@_json_flag
def odds_command(
    file: Path,
    attacker: str,
    target: str,
    weapon: str,
    mount: str | None,
    count: int | None,
    component: bool,
    as_json: bool,
) -> None:
    """Give the exact odds of one unit's attack on another."""
    rules, state = load_game(file)
    firing, fired_at = state.unit(attacker), state.unit(target)
    if firing.map != fired_at.map:
        raise InputError(
            f"{firing.name} and {fired_at.name} are on different maps, with no range between them."
        )
    given = {"mount": mount, "count": count not in (None, 1), "component": component}
    if unused := [flag for flag in given if given[flag] and flag not in rules.odds_flags]:
        raise InputError(f"{rules.title} has no use for --{unused[0]}. Leave it out.")
    odds = rules.odds(state, firing, fired_at, OddsQuery(weapon, mount, count, component))
    if as_json:
        modifiers = [asdict(modifier) for modifier in odds.modifiers]
        _print_json(
            {"can_fire": odds.verdict.allows, **_why(odds.verdict), "modifiers": modifiers, **odds.facts}
        )
        return
    measurement = rules.measure(state, firing, fired_at)
    _print_table(
        f"{firing.name} at {fired_at.name}: {odds.label}",
        [
            ("Can fire", _sentence(odds.verdict)),
            ("Range", state.length_unit.show(measurement.range)),
            ("Bearing", _off_the_bow(firing.pose, fired_at.position)),
            ("In sight", _sentence(measurement.sight) if measurement.sight else ""),
            ("Roll", odds.to_roll),
            *((f"  {modifier.label}", modifier.value) for modifier in odds.modifiers),
            *((chance.label, f"{chance.value:.1%}") for chance in odds.chances),
            *((stat.label, stat.value) for stat in odds.stats),
        ],
    )


@click.command("move")
@_game_file
@click.argument("unit")
@click.option("--to", "destination", required=True, metavar="X,Y", help="Where it ends (Q,R in a hex game).")
@click.option("--heading", type=float, metavar="DEG", help="Its heading at the end.  [default: unchanged]")
@_json_flag
def move_command(file: Path, unit: str, destination: str, heading: float | None, as_json: bool) -> None:
    """Judge whether a unit may end its move at a place."""
    rules, state = load_game(file)
    mover = state.unit(unit)
    if destination.count(",") != 1:
        raise InputError(f"--to takes two numbers and a comma, like 12,-3.5, not {destination!r:.40}.")
    x, y = (parse_length(part, state.length_unit.mm) for part in destination.split(","))
    heading_deg = mover.pose.heading_deg if heading is None else heading
    if not all(abs(value) <= MAX_DISTANCE for value in (x, y, heading_deg)):
        raise InputError(f"--to and --heading take finite numbers up to {MAX_DISTANCE}.")
    end = Pose(rules.point_from_coordinates((x, y)), heading_deg % 360)
    move = rules.judge_move(state, mover, Placement(end))
    if as_json:
        _print_json(
            {"legal": move.verdict.allows, **_why(move.verdict), "warnings": move.warnings, **move.facts}
        )
        return
    _print_table(
        f"{mover.name} to {destination}",
        [
            ("Legal", _sentence(move.verdict)),
            ("Move", move.summary),
            *(("", detail) for detail in move.details),
            *(("Warning", warning) for warning in move.warnings),
        ],
    )


@click.command("check")
@_game_file
@_json_flag
def check_command(file: Path, as_json: bool) -> None:
    """Price every unit and side, and name each broken limit."""
    rules, state = load_game(file)
    units: dict[str, Inspection] = {}
    for unit in state.units:
        # Units with different ids may share a name, and each must be listed.
        units[numbered(unit.name, units)] = _with_tag_findings(rules.inspect_unit(state, unit), unit)
    sides = {side: rules.inspect_side(state, side) for side in state.all_sides}
    if as_json:
        _print_json({"units": _findings(units), "sides": _findings(sides)})
        return
    for title, found in [*units.items(), *((f"Side {side}", found) for side, found in sides.items())]:
        _print_table(
            f"{title}: {'NOT legal' if found.problems else 'legal'}",
            [
                *((stat.label, stat.value) for stat in found.stats),
                *(("Problem", problem) for problem in found.problems),
                *(("Note", note) for note in found.notes),
            ],
        )
    if not units:
        click.echo(f"{file} has no units.")


def _with_tag_findings(inspection: Inspection, unit: Unit) -> Inspection:
    for tag_id, finding in untrackable_tags([unit]):
        if tag_id in CORNER_IDS:
            inspection = replace(inspection, problems=(*inspection.problems, finding))
        else:
            note = f"{finding} Or name a larger dictionary in your table file."
            inspection = replace(inspection, notes=(*inspection.notes, note))
    return inspection


def _findings(inspections: Mapping[str, Inspection]) -> dict[str, object]:
    return {
        name: {"legal": not found.problems, "problems": found.problems, "notes": found.notes, **found.facts}
        for name, found in inspections.items()
    }


def _why(verdict: Verdict) -> dict[str, str]:
    return {"reason": verdict.reason, "rule": verdict.rule}


def _off_the_bow(pose: Pose, target: Point) -> str:
    degrees = round(turn_deg(pose.heading_deg, bearing_deg(pose.at, target)))
    if degrees % 180 == 0:
        return "dead astern" if degrees else "dead ahead"
    return f"{abs(degrees)}° {'left' if degrees > 0 else 'right'}"


def _sentence(verdict: Verdict) -> str:
    answer = "too close to call" if verdict.answer == "close" else verdict.answer
    return ". ".join(filter(None, [answer, verdict.reason])) + (f" [{verdict.rule}]" if verdict.rule else "")


def _print_json(answer: Mapping[str, object]) -> None:
    click.echo(json.dumps(answer))


def _print_table(title: str, rows: Iterable[tuple[str, str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(show_header=False, box=None)
    for label, value in rows:
        if value:
            table.add_row(label, value)
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(title, style="bold")
    console.print(table)
