"""Reading tags: each outline's likeliest code is fitted, and kept only if the whole pattern is there."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tablecam.vision.arrays import Floats, Picture
from tablecam.vision.detection import stock
from tablecam.vision.detection.codebook import Codebook, Guess, codebook
from tablecam.vision.detection.covered import Expectation, fit_covered, shape_covariance
from tablecam.vision.detection.light import grey
from tablecam.vision.detection.outlines import find_outlines
from tablecam.vision.detection.pattern import PatternFit, fit_pattern
from tablecam.vision.detection.result import Box, Detection, are_covered, is_inside, side_of
from tablecam.vision.detection.standards import (
    FOLLOWED,
    CoveredReading,
    CoveredStandard,
    fair_misfit,
    standards_for,
)
from tablecam.vision.table import DEFAULT_DICTIONARY, dictionary_name

_TRIES_AT_ONE_PLACE = 2
_MOST_FITS = 1500
_RESHAPING_SIGMA = 0.015  # of a followed tag's size and stretch, from one fit to the next
_CLEAN_MISFIT, _AS_BEFORE_RATIO = 0.05, 1.3
_EVEN_LIGHT_RATIO = 0.8  # of misfits; thin margins give 0.5 to 0.7
_SMALLEST_TRIMMED_CELL_PX = 4  # without its outer edge, a smaller pattern is too easily imitated
_LIKENESS_OF_A_STRANGER, _LIKENESS_OF_A_REREADING = 0.8, 0.9


@dataclass(frozen=True)
class Detector:
    dictionary: str = DEFAULT_DICTIONARY
    expected_ids: frozenset[int] = frozenset()
    """Only these are reported when doubtful."""
    mirrored: bool = False

    def survey(self, picture: Picture) -> tuple["Detector", list[Detection]]:
        """Search a whole picture that may be mirrored. Returns the detector that suits it, and its tags."""
        values = grey(picture)
        outlines = find_outlines(values, thorough=True)
        found = self._read(values, outlines)
        if sum(tag.id in self.expected_ids and not tag.doubtful for tag in found) > len(found) / 2 + 2:
            return self, found
        other = replace(self, mirrored=not self.mirrored)
        found_by_other = other._read(values, outlines)
        return (other, found_by_other) if other._merit(found_by_other) > self._merit(found) else (self, found)

    def search(
        self, picture: Picture, box: Box, known: Sequence[Detection], *, thorough: bool
    ) -> list[Detection]:
        """The tags that lie within `box`, other than the `known` ones."""
        left, top = max(box[0], 0), max(box[1], 0)
        crop = picture[top : max(box[3], 0), left : max(box[2], 0)]
        if crop.size == 0:
            return []
        values, origin = grey(crop), np.array([left, top], np.float32)
        outlines = find_outlines(values, thorough=thorough)
        outlines = outlines[~are_covered(outlines.mean(axis=1) + origin, known)]
        guesses = self._book.guess(values, outlines, mirrored=self.mirrored)
        guesses = [guess._replace(corners=guess.corners + origin) for guess in guesses]
        return self._confirm(picture, guesses, known)

    def refit(self, picture: Picture, tag: Detection) -> Detection | None:
        """The same tag, if it is still within a pixel or two of where it was."""
        guess = Guess(1.0, tag.id, tag.corners, tag.inverted, tag.trimmed, tag.blur_px)
        first = fit_pattern(picture, guess, self._book.ink[tag.id], shaded=tag.shaded)
        # Allowances treble the cost, so they are tried only if the tag has come to look worse.
        if first and first.misfit <= _AS_BEFORE_RATIO * tag.misfit:
            same = self._judge(picture, guess, [first])
            if same and not same.doubtful:
                return same
        if tag.shaded:
            first = fit_pattern(picture, guess, self._book.ink[tag.id])
        return self._judge(picture, guess, self._with_allowances(picture, guess, first))

    def follow(
        self, picture: Picture, tag: Detection, standard: CoveredStandard = FOLLOWED
    ) -> Detection | None:
        """As `refit`, for a tag that may be partly covered. It may have turned, but keeps its shape."""
        if tag.inverted:
            return None
        same_shape = shape_covariance(_RESHAPING_SIGMA, _RESHAPING_SIGMA, lean=np.zeros(2))
        fit = fit_covered(
            picture, Expectation(tag.corners, same_shape, blur_px=tag.blur_px), self._book.ink[tag.id]
        )
        if fit is None or fit.evidence < standard.evidence or not is_inside(fit.corners, picture):
            return None
        reading = CoveredReading.of(fit, tag.id, self._book)
        return reading.tag if standard.is_met(reading) else None

    @property
    def _book(self) -> Codebook:
        return codebook(self.dictionary)

    def _merit(self, tags: list[Detection]) -> int:
        return sum(10 if tag.id in self.expected_ids else 1 for tag in tags if not tag.doubtful)

    def _read(self, values: Picture, outlines: Floats) -> list[Detection]:
        found = self._confirm(values, self._book.guess(values, outlines, mirrored=self.mirrored), ())
        return found + self._confirm(
            values, stock.guesses(values, self.dictionary, mirrored=self.mirrored), found
        )

    def _confirm(self, picture: Picture, guesses: list[Guess], known: Iterable[Detection]) -> list[Detection]:
        taken, found = list(known), []
        tries: Counter[tuple[int, ...]] = Counter()
        for guess in guesses:
            if guess.likeness < _LIKENESS_OF_A_STRANGER and guess.id not in self.expected_ids:
                continue
            x, y = (guess.corners.sum(axis=0) / 4).tolist()
            place = (guess.id, round(x / 16), round(y / 16))
            if tries[place] >= _TRIES_AT_ONE_PLACE or any(tag.covers((x, y)) for tag in taken):
                continue
            tries[place] += 1
            if tag := self._fit(picture, guess):
                taken.append(tag)
                found.append(tag)
            if len(tries) >= _MOST_FITS:
                break
        return found

    def _fit(self, picture: Picture, guess: Guess) -> Detection | None:
        fit = fit_pattern(picture, guess, self._book.ink[guess.id])
        if fit:
            # With the blur undone, the cells may spell another code than they seemed to.
            reread = self._book.match(-fit.ink[1:-1, 1:-1], fit.corners)
            if reread.id != guess.id and reread.likeness > _LIKENESS_OF_A_REREADING:
                guess = guess._replace(id=reread.id, corners=reread.corners, blur_px=fit.blur_px)
                fit = fit_pattern(picture, guess, self._book.ink[guess.id])
        return self._judge(picture, guess, self._with_allowances(picture, guess, fit))

    def _judge(self, picture: Picture, guess: Guess, fits: list[PatternFit]) -> Detection | None:
        standards = standards_for(guess.id, self._book)
        best = next(filter(standards.plausible.is_met, fits), None) or next(
            filter(standards.seconded.is_met, fits), None
        )
        if best is None or not is_inside(best.corners, picture):
            return None
        measured = self._by_inner_edges(picture, guess, best) if best.shaded else best
        tag = Detection(
            guess.id,
            measured.corners,
            self.mirrored,
            best.inverted,
            best.trimmed,
            measured.noise_px,
            best.blur_px,
            misfit=best.misfit,
            shaded=best.shaded,
        )
        if any(standard.is_met(fit) for standard in standards.sure for fit in fits):
            return tag
        if any(map(standards.seconded.is_met, fits)) and stock.reads(picture, tag, self.dictionary):
            return tag
        is_wanted = guess.id in self.expected_ids and standards.plausible.is_met(best)
        return replace(tag, doubtful=True) if is_wanted else None

    def _by_inner_edges(self, picture: Picture, guess: Guess, shaded: PatternFit) -> PatternFit:
        """A thin margin passes for a shadow, and the fit that allows for one comes out 3% too small.

        Without the margin, such a tag fits well in even light, which one in a real shadow does not.
        """
        start = guess._replace(corners=shaded.corners, blur_px=shaded.blur_px, trimmed=True)
        inner = fit_pattern(picture, start, self._book.ink[guess.id])
        return inner if inner and inner.misfit < _EVEN_LIGHT_RATIO * shaded.misfit else shaded

    def _with_allowances(self, picture: Picture, guess: Guess, first: PatternFit | None) -> list[PatternFit]:
        """The first fit and, unless it is clean, fits that allow for a shadow or a bad margin. Best first."""
        ink, fits = self._book.ink[guess.id], [first]
        is_clean = first and not first.trimmed and first.misfit <= _CLEAN_MISFIT
        if not is_clean and guess.likeness >= _LIKENESS_OF_A_STRANGER:
            fits.append(fit_pattern(picture, guess, ink, shaded=True))
            if guess.trimmed or side_of(guess.corners) >= _SMALLEST_TRIMMED_CELL_PX * len(ink):
                fits.append(fit_pattern(picture, guess._replace(trimmed=not guess.trimmed), ink))
        # The outer edge gives much of a fit's precision, so it is left out only where it is plainly bad.
        return sorted(filter(None, fits), key=lambda fit: fair_misfit(fit) * (1 + fit.trimmed))


def detect_tags(bgr: Picture, dictionary: str = DEFAULT_DICTIONARY) -> list[Detection]:
    """Every tag that is beyond doubt in a picture, in order of id. It needs no table."""
    _, tags = Detector(dictionary_name(dictionary)).survey(bgr)
    return sorted(tags, key=lambda tag: tag.id)
