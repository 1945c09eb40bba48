"""Placing anchors from pictures, for those who have no tape: the scale comes from their printed size."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Floats, Points
from tablecam.vision.solving.adjustment import Fit, Rig
from tablecam.vision.solving.bundle import TablePrior
from tablecam.vision.solving.evidence import View, first_of
from tablecam.vision.solving.landmarks import fit_unanchored
from tablecam.vision.solving.placement import radius_95
from tablecam.vision.solving.surface import Surface
from tablecam.vision.solving.views import solve_views
from tablecam.vision.table import Anchor, Table

_LOOSE_SHARE = 0.04  # of the distance across the anchors: so loose that the pictures alone decide
_ERROR_RANGE_MM = (0.5, 1000.0)
_SAME_QUALITY = 1.1


def unplaced_table(ids: Sequence[int], size_mm: float, **settings: object) -> Table:
    """A table that only says which tags are anchors. They stand in a ring, for want of places."""
    ring = [cmath.rect(10 * size_mm, math.tau * i / len(ids)) for i in range(len(ids))]
    anchors = [{"id": i, "at": (at.real, at.imag), "size": size_mm} for i, at in zip(ids, ring, strict=True)]
    return Table.parse({**settings, "anchors": anchors})


def with_spares(view: View, table: Table, spare_ids: Sequence[int]) -> View:
    """The view under `table`, in which unlisted spare anchors are anchors with no place."""
    size_mm = table.anchors[0].size * table.print_scale
    tags = [
        replace(tag, size_mm=size_mm, is_anchor=True) if tag.id in spare_ids and not tag.is_listed else tag
        for tag in view.as_listed_in(table).tags
    ]
    return replace(view, tags=tags)


def draft_table(views: Mapping[str, View], unplaced: Table) -> Table:
    """Rough places for the anchors of `unplaced`: the first at the origin, and the second along +x."""
    _check_all_are_seen(views, unplaced)
    views = {name: _with_places(view, {}) for name, view in views.items()}
    seed = max(views, key=lambda name: len({tag.id for tag in views[name].tags if tag.is_anchor}))
    fit = fit_unanchored(seed, views[seed])
    if fit is None:
        raise InputError(advice.ANCHORS_NOT_FLAT)
    places, wanted = anchor_places(fit), [anchor.id for anchor in unplaced.anchors]
    if not places.keys() >= set(wanted):
        places = _from_further_views(views, unplaced, places)
    if missing := set(wanted) - places.keys():
        raise InputError(advice.anchors_not_linked(missing))
    spares = [unplaced.anchors[0].but(id=tag_id) for tag_id in sorted(places.keys() - set(wanted))]
    specs = [*unplaced.anchors, *spares]
    at = _on_axes(np.array([places[anchor.id] for anchor in specs]))
    anchors = [
        _surveyed(anchor, place, _ERROR_RANGE_MM[1]) for anchor, place in zip(specs, at.tolist(), strict=True)
    ]
    return _checked(unplaced, anchors)


def loosened(table: Table) -> Table:
    """Surveyed places came from pictures like the present ones, so they must not count as more evidence."""
    error_mm = _LOOSE_SHARE * max(math.dist(anchor.at, table.anchors[0].at) for anchor in table.anchors)
    anchors = [anchor.but(surveyed_error=anchor.surveyed_error and error_mm) for anchor in table.anchors]
    return table.but(anchors=tuple(anchors))


def rescaled(table: Table, ratio: float) -> Table:
    """Everything that was measured from the print is `ratio` times as large as it seemed."""
    anchors = [anchor.but(at=(ratio * anchor.at[0], ratio * anchor.at[1])) for anchor in table.anchors]
    return _checked(table.but(print_scale=round(ratio * table.print_scale, 5)), anchors)


def anchor_places(fit: Fit) -> dict[int, complex]:
    return {tag_id: complex(fit.places[row]) for tag_id, row in _anchor_rows(fit).items()}


def with_anchors_of(fit: Fit, table: Table) -> Table:
    """The table with the fit's new anchors, and with its places for surveyed ones unless those are worse."""
    rows, specs = _anchor_rows(fit), {anchor.id: anchor for anchor in table.anchors}
    ids = [tag_id for tag_id in specs if tag_id in rows] + sorted(rows.keys() - specs.keys())
    places, errors_mm = fit.places[[rows[i] for i in ids]], _errors_mm(fit, [rows[i] for i in ids])
    is_all_surveyed = all(anchor.surveyed_error for anchor in table.anchors)
    if is_all_surveyed and ids[:2] == list(specs)[:2]:
        places = _on_axes(places)  # They are within a hair of it, and the zeros mark the axes.
    found = {
        tag_id: _surveyed(specs.get(tag_id) or table.anchors[0].but(id=tag_id), place, error_mm)
        for tag_id, place, error_mm in zip(ids, places.tolist(), errors_mm.tolist(), strict=True)
    }
    again = [tag_id for tag_id in ids if tag_id in specs and specs[tag_id].surveyed_error]
    errors_now, errors_before = (sum(each[i].surveyed_error or 0 for i in again) for each in (found, specs))
    taken = [i for i in ids if i not in specs or (i in again and errors_now < _SAME_QUALITY * errors_before)]
    table = _checked(table, list((specs | {tag_id: found[tag_id] for tag_id in taken}).values()))
    return table.but(anchor_error=math.ceil(_worst_error_mm(table))) if is_all_surveyed else table


def _check_all_are_seen(views: Mapping[str, View], table: Table) -> None:
    for anchor in table.anchors:
        if any(sum(t.id == anchor.id and not t.doubtful for t in view.tags) > 1 for view in views.values()):
            raise InputError(advice.duplicate(anchor.id))
    if missing := {anchor.id for anchor in table.anchors}.difference(*(view.ids for view in views.values())):
        raise InputError(advice.anchors_missing(missing))


def _from_further_views(
    views: Mapping[str, View], table: Table, places: dict[int, complex]
) -> dict[int, complex]:
    """No view has every anchor, so the others are placed by what they share with the first."""
    known = np.array(list(places.values()))
    listed = table.but(anchors=tuple(table.anchors[0].but(id=tag_id) for tag_id in places))
    sigma_mm = _LOOSE_SHARE / 4 * float(np.abs(known - known.mean()).max())
    placed = {name: _with_places(view, places, sigma_mm) for name, view in views.items()}
    solved, _ = solve_views(
        listed, placed, empty=Rig.over(TablePrior(Surface.flat(), scale_error=_LOOSE_SHARE))
    )
    return anchor_places(solved.fit) if solved else places


def _with_places(view: View, places: Mapping[int, complex], sigma_mm: float = 0.0) -> View:
    tags = [replace(tag, place=places.get(tag.id), place_sigma_mm=sigma_mm, on_axes=0) for tag in view.tags]
    return replace(view, tags=tags)


def _anchor_rows(fit: Fit) -> dict[int, int]:
    firsts = [first_of(tag) for tag in fit.tags]
    return {tag.id: row for row, tag in reversed(list(enumerate(firsts))) if tag.is_anchor}


def _errors_mm(fit: Fit, rows: list[int]) -> Floats:
    by_shared = fit.normal.own_by_shared[rows, :2]
    shared = fit.covariance[np.ix_(fit.bundle.free, fit.bundle.free)]
    covariances = by_shared @ shared @ by_shared.swapaxes(1, 2) + fit.normal.own_covariance[rows, :2, :2]
    return radius_95(covariances)


def _on_axes(places: Points) -> Points:
    """The places, moved together so that the first is the origin and the second lies along +x."""
    from_first = places - places[0]
    return np.asarray(from_first * np.abs(from_first[1]) / from_first[1])


def _surveyed(anchor: Anchor, place: complex, error_mm: float) -> Anchor:
    at = (round(place.real, 1) + 0.0, round(place.imag, 1) + 0.0)
    return anchor.but(at=at, surveyed_error=round(float(np.clip(error_mm, *_ERROR_RANGE_MM)), 1))


def _worst_error_mm(table: Table) -> float:
    return max(anchor.surveyed_error or 0.0 for anchor in table.anchors)


def _checked(table: Table, anchors: list[Anchor]) -> Table:
    return Table.parse(table.but(anchors=tuple(anchors)).model_dump(mode="json", exclude_none=True))
