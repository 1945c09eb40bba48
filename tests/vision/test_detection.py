from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablecam.vision.detection import detect_tags
from tablecam.vision.detection.result import UNIT_SQUARE
from tests.vision.filming import assert_right, look
from tests.vision.scenes import Tag, usual_scene

SCENE = usual_scene()
CODES = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100)
HARD = {
    "dim": replace(SCENE, light=0.12, noise=5.0),
    "soft": replace(SCENE, blur_px=1.2),
    "overexposed": replace(SCENE, light=2.5),
    "small": replace(SCENE, stands=tuple(replace(tag, size_mm=21.0) for tag in SCENE.stands), blur_px=0.6),
    "shadow edge": replace(SCENE, shadow=SCENE.pixel_of(15)),
    "white on black under a shadow edge": replace(
        SCENE, stands=tuple(replace(tag, inverted=True) for tag in SCENE.stands), shadow=SCENE.pixel_of(15)
    ),
}


def corner_errors_px(tag, scene):
    return np.linalg.norm(tag.corners - scene.view.project(scene.tag(tag.id).points(UNIT_SQUARE)), axis=1)


def test_corners_are_in_arucos_order_and_right_to_a_fraction_of_a_pixel():
    tags = detect_tags(SCENE.picture())
    assert [tag.id for tag in tags] == [0, 1, 2, 3, *range(10, 22)]
    assert max(corner_errors_px(tag, SCENE).max() for tag in tags) < 0.2


@pytest.mark.parametrize("name", HARD)
def test_hard_conditions(name):
    assert_right(look(HARD[name], HARD[name].table(lens=True)), HARD[name], 0.4)


def test_glare_that_washes_out_the_ink():
    rows, columns = np.indices(SCENE.view.size[::-1])
    x, y = SCENE.pixel_of(15)
    glare = 0.7 * np.exp(-((columns - x - 20) ** 2 + (rows - y) ** 2) / (2 * 60**2))[..., None]
    picture = (SCENE.picture() * (1 - glare) + 255 * glare).astype(np.uint8)
    assert len(detect_tags(picture)) == 16


@pytest.mark.parametrize("dictionary", ["5X5_250", "6x6_1000", "DICT_APRILTAG_36h11"])
def test_other_dictionaries(dictionary):
    name = dictionary.replace("x", "X").removeprefix("DICT_")
    scene = replace(SCENE, dictionary=name, stands=(Tag(200, 400, 200, 33, 40.0),))
    assert [tag.id for tag in detect_tags(scene.picture(), dictionary)] == [0, 1, 2, 3, 200]


@pytest.mark.parametrize("side_px", [24, 150, 900])
def test_a_perfectly_sharp_tag_of_any_size(side_px):
    marker = CODES.generateImageMarker(17, side_px)
    margin = side_px // 6
    (tag,) = detect_tags(np.pad(marker, margin, constant_values=255))
    assert (tag.id, tag.mirrored, tag.inverted) == (17, False, False)
    assert tag.corners == pytest.approx(
        (UNIT_SQUARE + 0.5) * side_px + margin - 0.5, abs=0.1 + side_px / 1000
    )


def cut_out(tag_id, cell_px, margin_cells, ground, white=230):
    """A slightly turned tag on a plain ground, and its corners."""
    marker = CODES.generateImageMarker(tag_id, 6 * cell_px)
    margin_px = round(margin_cells * cell_px)
    paper = np.pad(np.where(marker, white, 40).astype(np.uint8), margin_px, constant_values=230)
    picture = np.pad(paper, 3 * cell_px - margin_px, constant_values=ground)
    turn = cv2.getRotationMatrix2D((6 * cell_px - 0.5,) * 2, 7 * tag_id, 1)
    picture = cv2.warpAffine(picture, turn, picture.shape, borderMode=cv2.BORDER_REPLICATE)
    corners = 6 * cell_px * UNIT_SQUARE @ turn[:, :2].T + 6 * cell_px - 0.5
    return cv2.GaussianBlur(picture, (0, 0), 0.8), corners


@pytest.mark.parametrize("cell_px", [10, 30])
@pytest.mark.parametrize(
    "paper",
    [
        {"margin_cells": 0.2, "ground": 60},
        {"margin_cells": 0.1, "ground": 90},
        {"margin_cells": 0, "ground": 100},
        {"margin_cells": 1, "ground": 230, "white": 160},
    ],
    ids=["thin margin", "sliver", "no margin", "cut from black plastic"],
)
def test_large_tags_whatever_their_margin(paper, cell_px):
    for tag_id in range(0, 20, 2):
        picture, corners = cut_out(tag_id, cell_px, **paper)
        (tag,) = detect_tags(picture)
        assert tag.id == tag_id
        assert tag.centre == pytest.approx(corners.mean(axis=0), abs=0.03 * cell_px)
        assert tag.corners == pytest.approx(corners, abs=0.15 * cell_px)


@pytest.mark.parametrize("mirrored", [False, True])
def test_tiny_tags_that_opencv_reads_are_not_lost(mirrored):
    scene = replace(SCENE, stands=tuple(replace(tag, size_mm=14.5) for tag in SCENE.stands), blur_px=0.4)
    picture = scene.picture()
    read_by_stock = set(cv2.aruco.ArucoDetector(CODES).detectMarkers(picture)[1].ravel().tolist()) - {17}
    assert len(read_by_stock) > 8
    assert read_by_stock <= {tag.id for tag in detect_tags(cv2.flip(picture, 1) if mirrored else picture)}


@pytest.mark.parametrize("blur_px", [0.7, 1.6])
def test_framed_mosaics_and_studded_bricks_are_not_tags(blur_px):
    random = np.random.default_rng(3)
    picture = np.full((540, 960), 110, np.uint8)
    for top in range(10, 480, 75):
        for left in range(10, 900, 75):
            inner = random.choice([3, 5, 6, 7])
            cells = np.pad(np.pad(random.random((inner, inner)) < 0.45, 1), 1, constant_values=True)
            side = random.integers(36, 66)
            tile = cv2.resize(
                np.where(cells, 225, 45).astype(np.uint8), (side, side), interpolation=cv2.INTER_NEAREST_EXACT
            )
            picture[top : top + side, left : left + side] = tile
    for left in range(10, 900, 30):
        cv2.circle(cv2.rectangle(picture, (left, 526), (left + 12, 538), 30, -1), (left + 6, 533), 2, 200, -1)
    assert detect_tags(cv2.GaussianBlur(picture, (0, 0), blur_px)) == []
