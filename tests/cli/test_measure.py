import json
import re
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner

from tablecam import Table
from tablecam.cli import tablecam
from tests.vision.scenes import usual_scene

SCENE = usual_scene(stands=3)
MANUAL = Path(__file__).resolve().parents[2] / "docs/table-files.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SCENE.table().save("table.toml")
    cv2.imwrite("table.jpg", SCENE.picture())


def measure(*arguments, recording="table.jpg"):
    return CliRunner().invoke(tablecam, ["measure", recording, "--table", "table.toml", *arguments])


def write_video(scenes):
    writer = cv2.VideoWriter("game.avi", cv2.VideoWriter.fourcc(*"MJPG"), 30, SCENE.view.size)
    for number, scene in enumerate(scenes):
        writer.write(scene.picture(number))
    writer.release()


def test_json_has_the_documented_fields():
    x, y = SCENE.pixel_of(2)
    (frame,) = map(json.loads, measure("--json", f"--pixel={x},{y}").stdout.splitlines())
    assert frame.keys() == {"frame", "tags", "points", "warnings"}
    assert frame["points"] == [pytest.approx([800, 420], abs=0.3)]
    stand = SCENE.tag(10)
    assert frame["tags"][4] == {
        "id": 10,
        "x_mm": pytest.approx(stand.x_mm, abs=1),
        "y_mm": pytest.approx(stand.y_mm, abs=1),
        "heading_deg": pytest.approx(stand.heading_deg, abs=0.3),
        "height_mm": pytest.approx(stand.height_mm, abs=1),
        "error_mm": pytest.approx(2, abs=1),
        "seen": True,
        "resting": True,
    }


def test_the_default_is_a_readable_table_with_warnings():
    SCENE.table(print_scale=1.06).save("table.toml")
    output = measure("--pixel", "480, 270").stdout
    assert re.search(r"2 +800\.0 +420\.0 .* anchor", output)
    assert "Pixel 480,270 is at " in output
    assert "Warning: The tags measure 94%" in output


def test_a_video_gives_a_line_for_every_frame_even_before_the_anchors_show():
    write_video([SCENE.covering(0, 1), SCENE, SCENE, SCENE.covering(10)])
    frames = list(map(json.loads, measure("--json", "--pixel=9,9", recording="game.avi").stdout.splitlines()))
    assert [frame["frame"] for frame in frames] == [0, 1, 2, 3]
    assert (frames[0]["tags"], frames[0]["points"], len(frames[0]["warnings"])) == ([], [None], 1)
    assert [tag["id"] for tag in frames[3]["tags"] if not tag["seen"]] == [10]


def test_a_video_shows_progress_on_a_terminal_and_keeps_it_out_of_the_output(monkeypatch):
    write_video([SCENE] * 2)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    result = measure(recording="game.avi")
    assert "Measuring" in result.stderr
    assert "Measuring" not in result.stdout


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_picture_without_anchors_fails_with_one_message(flags):
    cv2.imwrite("table.jpg", SCENE.covering(0, 1, 2, 3).picture())
    result = measure(*flags)
    assert (result.exit_code, result.stdout) == (1, "")
    (message,) = result.stderr.splitlines()
    assert "table.jpg: No anchors can be seen. Lay anchors 0, 1, 2 and 3" in message


@pytest.mark.parametrize(
    ("pixel", "message"),
    [("12", "not a pixel"), ("nan,3", "not a pixel"), ("540,960", "outside the 960x540")],
)
def test_a_bad_pixel_is_refused(pixel, message):
    result = measure("--pixel", pixel)
    assert result.exit_code != 0
    assert message in result.stderr


def test_the_manuals_python_example_runs(capsys):
    write_video([SCENE] * 2)
    (example,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    exec(example, {})
    assert "tag 2 is at 800, 420 mm" in capsys.readouterr().out


def test_the_manuals_table_and_lens_files_load():
    text = MANUAL.read_text(encoding="utf-8")
    Path("webcam.json").write_text(re.findall(r"```json\n(.*?)```", text, re.DOTALL)[0])
    Path("table.toml").write_text(re.findall(r"```toml\n(.*?)```", text, re.DOTALL)[0])
    assert Table.load("table.toml").lens.width == 1920
