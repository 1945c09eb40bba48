"""Solving a view that shows too few anchors, by the tags that other views have placed."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from tablecam.errors import InputError
from tablecam.vision import advice
from tablecam.vision.arrays import Flags, Floats, Points
from tablecam.vision.observation import TrackedTag
from tablecam.vision.solving import guesses
from tablecam.vision.solving.adjustment import Fit, Rig, adjust, adjust_roughly
from tablecam.vision.solving.anchoring import best_opening
from tablecam.vision.solving.bundle import TablePrior
from tablecam.vision.solving.evidence import SIGMAS_IN_95, Squares, TagEvidence, View, places_of, support
from tablecam.vision.solving.priors import Prior
from tablecam.vision.solving.projection import headings
from tablecam.vision.solving.surface import Surface

_SLACK_MM, _SLACK_SHARE, _SLACK_RADIANS = 2.0, 0.015, math.radians(3)
_MOST_PAIRED = 24
_WORST_STRETCH = 0.08
_LEAST_SUPPORT = 3


def fit_unanchored(name: str, view: View) -> Fit | None:
    """From the tags' own sizes and shapes: true in scale, with an arbitrary origin and direction."""
    uses = Counter(tag.id for tag in view.tags)
    readings = [replace(tag, place=None) for tag in view.tags if uses[tag.id] == 1 and not tag.doubtful]
    priors = [Prior.about(model, view.camera_height_mm) for model in view.models(0)]
    # With no places there is no telling where the table's middle is, so it is taken to be flat.
    empty, tags = Rig.over(TablePrior(Surface.flat())), [{name: tag} for tag in readings]
    starts = (
        empty.with_camera(name, prior.held_near(start), start)
        for prior in priors
        for start in guesses.from_shapes(readings, prior)
    )
    if (rough := best_opening(starts, tags)) is None:
        return None
    fit = adjust(rough.rig, tags)
    is_square = np.median(np.abs(Squares.seen_by(fit.rig.camera(name), readings).stretch)) < _WORST_STRETCH
    return fit if is_square else None


def place_view(empty: Rig, name: str, view: View, known: Iterable[TrackedTag]) -> Fit:
    """A fit of one camera to its anchors and to those `known` tags that have not moved."""
    resting = {tag.id: tag for tag in known if tag.resting}
    is_hopeful = sum(1 for tag in view.tags if tag.place is not None or tag.id in resting) >= 2
    rough = fit_unanchored(name, view) if is_hopeful else None
    if rough is None:
        raise InputError(advice.TOO_FEW_LANDMARKS)
    by_id = {tag.id: tag for tag in view.tags if not tag.doubtful}
    readings = [_placed(by_id[tag[name].id], resting) for tag in rough.tags]
    which = [i for i, tag in enumerate(readings) if tag.place is not None]
    landmarks = [readings[i] for i in which]
    if len(landmarks) < 2:
        raise InputError(advice.TOO_FEW_LANDMARKS)
    known_headings = np.radians([np.nan if t.is_anchor else resting[t.id].heading_deg for t in landmarks])
    agree = _consensus(landmarks, rough.places[which], headings(rough.own)[which], known_headings)
    unmoved = list(compress(landmarks, agree))
    if support(landmarks, agree) < _LEAST_SUPPORT or len(unmoved) < 2:
        raise InputError(advice.TOO_FEW_LANDMARKS)

    model = rough.rig.priors[name].model.about(complex(places_of(unmoved).mean()))
    turn, shift = _rigid_fit(rough.places[which][agree], places_of(unmoved))
    start = guesses.in_another_frame(rough.rig.camera(name), model, turn, shift)
    if start is None:
        raise InputError(advice.TOO_FEW_LANDMARKS)
    tags = [{name: tag if tag in unmoved else replace(tag, place=None)} for tag in readings]
    rig = empty.with_camera(name, Prior.about(model, view.camera_height_mm), start)
    return adjust(adjust_roughly(rig, tags).rig, tags)


def _placed(reading: TagEvidence, resting: dict[int, TrackedTag]) -> TagEvidence:
    if reading.place is not None or reading.id not in resting:
        return reading
    tag = resting[reading.id]
    return replace(reading, place=complex(tag.x_mm, tag.y_mm), place_sigma_mm=tag.error_mm / SIGMAS_IN_95)


def _consensus(landmarks: Sequence[TagEvidence], seen: Points, pointing: Points, known: Floats) -> Flags:
    """The best supported set of landmarks that lie, and point, as they did. None, if two sets tie."""
    places = places_of(landmarks)
    slack_mm = _SLACK_MM + SIGMAS_IN_95 * np.array([tag.place_sigma_mm for tag in landmarks])
    sets = [np.zeros(len(landmarks), bool)]
    likeliest_first = sorted(range(len(landmarks)), key=lambda i: not landmarks[i].is_anchor)
    for pair in map(list, combinations(likeliest_first[:_MOST_PAIRED], 2)):
        turn, shift = _rigid_fit(seen[pair], places[pair])
        reach_mm = np.abs(places - places[pair].mean())
        near = np.abs(seen * turn + shift - places) < slack_mm + _SLACK_SHARE * reach_mm
        turned = np.abs(np.angle(pointing * turn * np.exp(-1j * np.nan_to_num(known))))
        agree = near & (np.isnan(known) | (turned < _SLACK_RADIANS))
        if agree[pair].all():
            sets.append(agree)
    best = max(sets, key=lambda agree: support(landmarks, agree))
    rival = max(support(landmarks, agree) for agree in sets if not (agree & best).any())
    return best if support(landmarks, best) > rival else sets[0]


def _rigid_fit(points: Points, targets: Points) -> tuple[complex, complex]:
    """The turn and shift for which `points * turn + shift` lies nearest to `targets`."""
    turn = cmath.exp(1j * cmath.phase(np.vdot(points - points.mean(), targets - targets.mean())))
    return turn, complex(targets.mean() - points.mean() * turn)
