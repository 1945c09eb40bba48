from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.calibration.board import OWN_BOARD
from tablecam.vision.calibration.coverage import Coverage
from tablecam.vision.calibration.fit import calibrate
from tablecam.vision.calibration.views import BoardFinder
from tests.vision.calibration.boards import FISHEYE, WEBCAM, photograph, tour, worst_miss_px


def views_of(pictures):
    finder = BoardFinder(OWN_BOARD)
    return [view for n, bgr in enumerate(pictures) if (view := finder.find(bgr, f"view {n}"))]


@cache
def toured(lens):
    return views_of(tour(lens))


@pytest.mark.parametrize("truth", [WEBCAM, FISHEYE], ids=lambda lens: lens.model)
def test_a_known_lens_is_recovered_with_its_model(truth):
    calibration = calibrate(toured(truth))

    assert calibration.lens.model == truth.model
    assert worst_miss_px(calibration.lens, truth) < 1.5
    assert np.allclose(calibration.lens.camera_matrix, truth.camera_matrix, atol=3)
    assert calibration.held_out_px < 0.25
    assert calibration.summary()[-1] == "This is a good calibration."


def test_a_bent_view_and_one_of_another_size_are_named_and_skipped():
    first, second, *others = toured(WEBCAM)
    bent = replace(first, pixels=first.pixels + 2 * np.sin(first.points[:, :2] * 1.3))

    calibration = calibrate([bent, replace(second, size_px=(600, 800)), *others])

    assert calibration.skipped == (
        "view 1: it has 600x800 pixels, the others 800x600.",
        "view 0: it is blurred, or the board is bent.",
    )
    assert worst_miss_px(calibration.lens, WEBCAM) < 2


def test_one_view_repeated_counts_once():
    with pytest.raises(InputError, match="these pictures give 1"):
        calibrate([replace(toured(WEBCAM)[5]) for _ in range(10)])


def test_a_board_that_is_never_tilted_is_refused():
    aims = [(0.3, 0.3), (0.7, 0.3), (0.5, 0.5), (0.3, 0.7), (0.7, 0.7)]
    views = views_of(photograph(WEBCAM, aim, (0, 0, 0), facing_lens=False) for aim in aims)

    with pytest.raises(InputError, match="Tilt the board"):
        calibrate(views)


def test_coverage_says_where_the_board_has_not_been():
    all_but_the_right = [view for view in toured(WEBCAM) if view.pixels[:, 0].mean() < 600]

    assert Coverage.of(toured(WEBCAM)).advice() == ""
    assert Coverage.of(all_but_the_right).advice() == (
        "Show the board at the picture's top right corner, right edge and bottom right corner."
    )
    assert Coverage.of([]).share == 0
