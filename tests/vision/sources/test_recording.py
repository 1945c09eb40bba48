import time
from contextlib import closing

import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.lens import Lens
from tablecam.vision.sources import open_recording, open_source
from tests.vision.sources.fakes import wait_until, write_video

NOISE = np.random.default_rng(0).integers(0, 40, (96, 128, 3), np.uint8)
BRIGHTENING = [np.roll(NOISE, 7 * step, axis=0) + 10 * step for step in range(20)]


def step_of(frame):
    return round((frame.bgr.mean() - NOISE.mean()) / 10)


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("é 10%.MP4", "mp4v"), ("a.mkv", "mp4v")])
def test_a_video_gives_each_frame_with_its_time_and_a_cut_one_a_message(name, codec, tmp_path, capfd):
    path = write_video(tmp_path / f"clip{name[-4:]}", BRIGHTENING, codec=codec).rename(tmp_path / name)
    recording = open_recording(path)

    assert recording.frame_count == 20
    assert [(step_of(frame), round(frame.time_s, 3)) for frame in recording] == [
        (n, n / 10) for n in range(20)
    ]

    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match="cut short"):
        list(open_recording(path))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["notes.txt", "table.toml", "clip.mp4", "photo.jpg"])
def test_text_is_no_recording_whatever_its_name(name, tmp_path):
    (tmp_path / name).write_text("Bring dice, and the big cruiser.\n" * 200)

    with pytest.raises(InputError, match="is not a picture or a video"):
        open_recording(tmp_path / name)


def test_a_picture_is_one_frame_and_live_it_stays_on_show(tmp_path):
    cv2.imwrite(str(path := tmp_path / "table.png"), NOISE)

    assert [frame.time_s for frame in open_recording(path)] == [0]
    with closing(open_source(str(path))) as source:
        first, second = source.next_frame(10), source.next_frame(10)
    assert second.time_s > first.time_s
    assert np.array_equal(second.bgr, NOISE)


def test_live_a_video_skips_what_is_overdue_and_holds_its_last_frame(tmp_path):
    steps = []
    with closing(open_source(str(write_video(tmp_path / "a.avi", BRIGHTENING, fps=900)))) as source:
        steps.append(step_of(source.next_frame(10)))
        time.sleep(0.03)
        wait_until(lambda: steps.append(step_of(source.next_frame(10))) or steps[-2:] == [19, 19])

    assert steps == sorted(steps)
    assert len(steps) < 20


def test_a_trimmed_video_is_whole_although_its_header_counts_more_frames(tmp_path):
    content = bytearray(write_video(tmp_path / "a.mp4", BRIGHTENING, codec="mp4v").read_bytes())
    edit = content.index(b"elst") + 12
    content[edit : edit + 4] = (1200).to_bytes(4)  # Show 1.2 s of the 2 s that are stored.
    (tmp_path / "a.mp4").write_bytes(content)

    recording = open_recording(tmp_path / "a.mp4")

    assert (recording.frame_count, [step_of(frame) for frame in recording]) == (20, list(range(12)))


def test_wide_pixels_are_made_square_unless_the_lens_allows_for_them(tmp_path):
    content = write_video(tmp_path / "a.ts", BRIGHTENING, 25, "mpg2").read_bytes()
    sequence_header = bytes.fromhex("000001b3 080060")
    as_16_to_9 = content.replace(sequence_header + b"\x23", sequence_header + b"\x33")
    (tmp_path / "a.ts").write_bytes(as_16_to_9)
    lens = Lens(width=128, height=96, camera_matrix=((90, 0, 64), (0, 120, 48), (0, 0, 1)))

    recording = open_recording(tmp_path / "a.ts")

    assert {frame.size_px for frame in recording} == {(171, 96)}
    assert {frame.size_px for frame in recording.for_lens(lens)} == {(128, 96)}
