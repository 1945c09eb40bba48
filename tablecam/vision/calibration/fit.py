"""From views of a board to a lens, judged on views that the fit never saw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tablecam.errors import InputError
from tablecam.vision.calibration.coverage import GOOD_SHARE, Coverage
from tablecam.vision.calibration.lens_models import FAMILIES, FULL_FISHEYE, FULL_PINHOLE, Family, LensModel
from tablecam.vision.calibration.views import View, most_varied
from tablecam.vision.lens import Lens

FEWEST_VIEWS = 3
MOST_VIEWS = 40

_FOLDS = 4
_OUTLIER_RATIO, _HARMLESS_PX = 3.0, 0.4
_WORTHWHILE_GAIN = 1.04  # what a richer model must gain on unseen views
_FOLDING_PENALTY = 1.5
_LEAST_DEPTH_CHANGE = 0.03  # across a board that counts as tilted
_GOOD_ERROR_SHARE, _USELESS_ERROR_SHARE = 0.0005, 0.004  # of the picture's longer side: 1 and 8 px at 1080p
_GOOD_FOCAL_DOUBT = 0.02
_TYPICAL_TABLE_MM = 1800
_TILT_ADVICE = "Tilt the board by about 30 degrees, a different way in each picture."


@dataclass(frozen=True)
class Calibration:
    lens: Lens
    views: tuple[View, ...]
    skipped: tuple[str, ...]
    """A name and a reason for each view that was left out."""
    held_out_px: float
    focal_doubt: float
    """Two standard errors of the focal length, as a share of it."""
    coverage: Coverage

    def summary(self) -> list[str]:
        """The result in plain words, one thought a line."""
        side_px = max(self.lens.width, self.lens.height)
        lines = [
            f"A {self.lens.model} lens for {self.lens.width}x{self.lens.height} pictures, "
            f"from {len(self.views)} views of the board.",
            f"Coverage: the board reached {self.coverage.share:.0%} of the picture.",
            f"Held-out error: {self.held_out_px:.2f} px on views that the fit never saw, or about "
            f"{self.held_out_px * _TYPICAL_TABLE_MM / side_px:.1f} mm on a 6 ft table filling the picture.",
        ]
        quirks = Counter(quirk for view in self.views for quirk in view.quirks)
        lines += [f"The board is {quirk}." for quirk, count in quirks.items() if count > len(self.views) / 2]
        return [*lines, *(self.doubts() or ["This is a good calibration."])]

    def doubts(self) -> list[str]:
        doubts = []
        if self.coverage.share < GOOD_SHARE:
            doubts.append(f"The lens is a guess where the board has not been. {self.coverage.advice()}")
        if self.held_out_px > _GOOD_ERROR_SHARE * max(self.lens.width, self.lens.height):
            doubts.append("The error is large. Glue the board to something flat, and hold it still.")
        if self.focal_doubt > _GOOD_FOCAL_DOUBT:
            doubts.append(f"The focal length is uncertain by {self.focal_doubt:.0%}. {_TILT_ADVICE}")
        return doubts


class _Trial(NamedTuple):
    optics: LensModel
    held_out_px: float
    focal_doubt: float
    score: float


def calibrate(views: Sequence[View]) -> Calibration:
    sizes = Counter(view.size_px for view in views)
    size = max(sizes, key=sizes.__getitem__, default=(0, 0))
    skipped = [
        f"{view.name}: it has {view.size_px[0]}x{view.size_px[1]} pixels, the others {size[0]}x{size[1]}."
        for view in views
        if view.size_px != size
    ]
    varied = most_varied([view for view in views if view.size_px == size], MOST_VIEWS)
    if len(varied) < FEWEST_VIEWS:
        raise InputError(
            f"A lens needs at least {FEWEST_VIEWS} different views of the board, and 15 are better; "
            f"these pictures give {len(varied)}. Move and tilt the board between pictures."
        )
    sound = _without_outliers(varied)
    skipped += [f"{view.name}: it is blurred, or the board is bent." for view in varied if view not in sound]
    best = _best_trial(sound)
    return Calibration(
        _as_lens(best.optics, size),
        tuple(sound),
        tuple(skipped),
        best.held_out_px,
        best.focal_doubt,
        Coverage.of(sound),
    )


def _without_outliers(views: Sequence[View]) -> list[View]:
    """Drop the worst view and fit again, for as long as it stands out: it spoils the others' errors too."""
    kept = list(views)
    while len(kept) > max(FEWEST_VIEWS, len(views) // 2):
        fits = [optics for family in (FULL_PINHOLE, FULL_FISHEYE) if (optics := family.fit(kept))]
        errors_px = min(([fit.error_px(view) for view in kept] for fit in fits), key=sum, default=[0.0])
        if max(errors_px) <= max(_OUTLIER_RATIO * np.median(errors_px), _HARMLESS_PX):
            break
        del kept[int(np.argmax(errors_px))]
    return kept


def _best_trial(views: Sequence[View]) -> _Trial:
    trials = [trial for family in FAMILIES if (trial := _try(family, views))]
    limit_px = _USELESS_ERROR_SHARE * max(views[0].size_px)
    if not (trials := [trial for trial in trials if trial.held_out_px < limit_px]):
        raise InputError(
            "No lens fits these pictures. Take them with one camera at one zoom, of a flat board held still. "
            + _TILT_ADVICE
        )
    least = min(trial.score for trial in trials)
    best = next(trial for trial in trials if trial.score <= least * _WORTHWHILE_GAIN)
    depths = [best.optics.place(view)[:, 2] for view in views]
    if sum(np.ptp(depth) > _LEAST_DEPTH_CHANGE * depth.mean() for depth in depths) < 2:
        raise InputError(f"A board that faces the camera squarely hides the focal length. {_TILT_ADVICE}")
    return best


def _try(family: Family, views: Sequence[View]) -> _Trial | None:
    """Cross-validate one family. The folds' disagreement is also a jackknife of the focal length."""
    if (optics := family.fit(views)) is None:
        return None
    folds = min(_FOLDS, len(views))
    errors_px, focals = [], []
    for fold in range(folds):
        if (partial := family.fit([view for i, view in enumerate(views) if i % folds != fold])) is None:
            return None
        errors_px += [partial.error_px(view) for view in views[fold::folds]]
        focals.append(partial.matrix[0, 0])
    held_out_px = float(np.sqrt(np.mean(np.square(errors_px))))
    focal_doubt = float(2 * np.sqrt(folds - 1) * np.std(focals) / optics.matrix[0, 0])
    penalty = 1.0 if optics.reaches_corners(views[0].size_px) else _FOLDING_PENALTY
    return _Trial(optics, held_out_px, focal_doubt, held_out_px * penalty)


def _as_lens(optics: LensModel, size_px: tuple[int, int]) -> Lens:
    document = {
        "width": size_px[0],
        "height": size_px[1],
        "model": optics.model,
        "camera_matrix": optics.matrix.round(4).tolist(),
        "dist_coeffs": optics.coefficients.round(8).tolist(),
    }
    try:
        return Lens.parse(document)
    except InputError:
        raise InputError(f"These views are too alike to pin the lens down. {_TILT_ADVICE}") from None
