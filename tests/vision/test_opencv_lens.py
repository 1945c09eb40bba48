import cv2
import numpy as np
import pytest

from tablecam.errors import InputError
from tablecam.vision.lens import Lens

MATRIX = np.array([[700.0, 0, 320], [0, 702, 240], [0, 0, 1]])
DISTORTION = np.array([[0.1], [-0.2], [0.001], [0.002]])
LENS = Lens(width=640, height=480, camera_matrix=MATRIX.tolist(), dist_coeffs=DISTORTION.ravel().tolist())
TUTORIAL = {
    "image_Width": 640,
    "image_Height": 480,
    "Camera_Matrix": MATRIX,
    "Distortion_Coefficients": DISTORTION,
}


def written(path, values):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    for key, value in values.items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_opencvs_own_files_load_however_they_were_saved_since(tmp_path, suffix):
    path = written(tmp_path / f"camera.{suffix}", TUTORIAL)
    assert Lens.load(path) == LENS

    text = path.read_text()
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_text(f"\n{text}".replace("\n", "\r\n"), encoding, newline="")
        assert Lens.load(path) == LENS

    path.write_text(text[: text.index("702")])
    with pytest.raises(InputError, match="cut short"):
        Lens.load(path)


def test_the_interactive_calibrators_names_and_a_fisheye(tmp_path):
    values = {"cameraResolution": np.array([640, 480]), "cameraMatrix": MATRIX, "dist_coeffs": DISTORTION}

    assert Lens.load(written(tmp_path / "a.xml", values | {"fisheye_model": 1})) == LENS.but(model="fisheye")
    del values["cameraResolution"]
    with pytest.raises(InputError, match="Add image_width and image_height"):
        Lens.load(written(tmp_path / "a.xml", values))


def test_another_programs_file_is_named_as_such(tmp_path):
    np.savez(tmp_path / "a.npz", mtx=MATRIX)
    (tmp_path / "ros.yaml").write_text("image_width: 640\ncamera_matrix:\n  rows: 3\n")
    (tmp_path / "a.json").write_text('{"mtx": [[700, 0, 320]], "dist": []}')
    written(tmp_path / "stereo.yml", {"M1": MATRIX, "D1": DISTORTION})

    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"another program's file.*tablecam calibrate"):
            Lens.load(path)
