import math
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from tablecam.server.setup import viewfinder
from tablecam.server.setup.camera_check import check_camera
from tablecam.server.setup.viewfinder import Viewfinder
from tablecam.vision.detection import detect_tags
from tablecam.vision.live.table_view import TableView
from tablecam.vision.sources import Frame
from tablecam.vision.sources.live import LiveSource
from tests.vision.sources.small_table import blurred, picture


def webcam(fps=30.0, codec="MJPG", focus_locked=True):
    return Mock(LiveSource, fps=fps, codec=codec, focus_locked=focus_locked)


HEALTHY = webcam()


def problems(bgr, camera=HEALTHY):
    tracking = SimpleNamespace(frames={"C920": Frame(bgr, 0)}, table=None, table_view=TableView())
    findings = check_camera(Viewfinder(tracking, lambda: None).look("C920"), camera)
    assert all(finding.cure for finding in findings if finding.level != "good")
    return {finding.name: finding.value for finding in findings if finding.level != "good"}


def lit_at(tag_id, strength):
    centre = next(found.centre for found in detect_tags(picture()) if found.id == tag_id)
    spot = cv2.circle(np.zeros(picture().shape), np.int32(centre).tolist(), 70, (strength,) * 3, -1)
    return np.uint8(picture() + (255 - picture()) * spot)


def test_a_good_picture_has_no_problems():
    assert problems(picture()) == {}


@pytest.mark.parametrize(
    ("spoil", "name"),
    [
        (blurred, "Focus"),
        (np.zeros_like, "Focus"),
        (lambda bgr: bgr // 2, "Light"),
        (lambda bgr: cv2.resize(bgr, (640, 360), interpolation=cv2.INTER_AREA), "Resolution"),
        (lambda bgr: cv2.resize(bgr, None, fx=0.38, fy=0.38, interpolation=cv2.INTER_AREA), "Tag size"),
    ],
)
def test_each_fault_is_found(spoil, name):
    assert name in problems(spoil(picture()))


def test_glare_is_named_by_the_tag_that_it_washes_out_or_by_its_area():
    assert problems(lit_at(14, 0.6)) == {"Glare": "on tag 14"}
    assert problems(lit_at(2, 1)) == {"Glare": "1% of the picture", "Anchors": "3 of 4 seen"}


def test_a_slow_camera_is_reported_with_its_codec():
    slow = webcam(fps=2.0, codec="YUYV", focus_locked=False)

    assert problems(picture(), slow) == {"Frame rate": "2 a second, YUYV"}


def test_a_still_picture_is_searched_once_and_a_changed_one_at_the_next_look(monkeypatch):
    monkeypatch.setattr(viewfinder, "detect_tags", search := Mock(wraps=detect_tags))
    monkeypatch.setattr(viewfinder, "_STILL_FRESH_FOR_S", math.inf)
    tracking = SimpleNamespace(frames={}, table=None, table_view=TableView())
    finder = Viewfinder(tracking, lambda: None)

    def corners_of_tag_15(bgr):
        tracking.frames["C920"] = Frame(bgr, 0)
        return next(tag.corners for tag in finder.look("C920", fresh_for_s=0).outlines if tag.id == 15)

    before = corners_of_tag_15(picture())
    assert corners_of_tag_15(cv2.add(picture(), (2, 2, 2, 0))) is before
    assert np.linalg.norm(corners_of_tag_15(picture(moved=True)) - before, axis=1).min() > 10
    assert search.call_count == 2
