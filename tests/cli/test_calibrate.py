import re

import cv2
import pytest
from click.testing import CliRunner

from tablecam.cli import tablecam
from tablecam.vision.lens import Lens
from tests.vision.calibration.boards import WEBCAM, tour, worst_miss_px
from tests.vision.sources.fakes import write_video


def run(*arguments):
    return CliRunner().invoke(tablecam, ["calibrate", *map(str, arguments)])


def test_a_folder_of_pictures_gives_a_lens_file_and_bad_ones_are_named(tmp_path):
    for number, bgr in enumerate(tour(WEBCAM)[::2]):
        cv2.imwrite(str(tmp_path / f"{number}.jpg"), bgr)
    cv2.imwrite(str(tmp_path / "blurred.jpg"), cv2.blur(tour(WEBCAM)[5], (25, 25)))
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "0.jpg").read_bytes()[:5000])

    result = run(tmp_path, "-o", tmp_path / "lens.json")

    assert result.exit_code == 0, result.output
    assert "blurred.jpg: too little of the board" in result.output
    assert "cut.jpg: it is cut short" in result.output
    assert "from 6 views" in result.output
    assert Lens.load(tmp_path / "lens.json").camera_matrix[0][0] == pytest.approx(700, rel=0.01)


def test_a_video_gives_a_lens_file(tmp_path):
    video = write_video(tmp_path / "board.avi", [bgr for bgr in tour(WEBCAM) for _ in range(2)])

    result = run(video, "-o", tmp_path / "lens.json")

    assert "from 12 views" in result.output
    assert worst_miss_px(Lens.load(tmp_path / "lens.json"), WEBCAM) < 1.5


def test_four_real_photos_at_one_tilt_get_a_doubt_that_covers_the_published_focal_length(shared, tmp_path):
    photos = (shared / "pictures/photos/opencv-desk").glob("*.jpg")
    board = ["--squares", "5x7", "--marker-ratio", "0.5", "--dictionary", "6x6_250"]

    result = run(*sorted(photos), *board, "-o", tmp_path / "lens.json")

    assert "The lens is a guess where the board has not been" in result.output
    doubt = int(re.search(r"focal length is uncertain by (\d+)%", result.output)[1]) / 100
    assert abs(452.5 / Lens.load(tmp_path / "lens.json").camera_matrix[0][0] - 1) < doubt < 0.2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--squares", "five"], "should be like 5x7"),
        (["--squares", "40x40"], "more than 5X5_100 holds"),
        (["--marker-ratio", "nan"], "from 0.2 to 0.95"),
        (["--dictionary", "6X6_25"], "Did you mean '6X6_250'"),
        (["--dictionary", "6X6_250"], "No board of 7x9 squares with 6X6_250 tags"),
        (["missing.jpg"], "Cannot read missing.jpg"),
        (["-o", "one.png"], "one.png is a picture"),
        ([], "at least 3 different views"),
    ],
)
def test_bad_input_gets_a_message_and_no_file(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("one.png", tour(WEBCAM)[5])

    result = run("one.png", *arguments)

    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "lens.json").exists()
