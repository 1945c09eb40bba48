"""Lens files that OpenCV's calibration programs write with `FileStorage`: YAML, XML or JSON."""

from pathlib import Path
from typing import TYPE_CHECKING

from tablecam.errors import InputError
from tablecam.files import read_text

if TYPE_CHECKING:
    import cv2

_MATRIX_TYPE = "opencv-matrix"  # Each matrix in such a file is marked so.
_MOST_NODES = 2000  # OpenCV's parser recurses, and would crash on a file that is all brackets.
# What OpenCV's samples, its tutorial and its interactive calibrator call each value, folded by `_fold`.
_MATRIX_KEYS = ("cameramatrix", "intrinsicmatrix", "intrinsics", "intrinsic", "mtx", "k")
_DISTORTION_KEYS = (
    "distortioncoefficients",
    "distortioncoeffs",
    "distcoeffs",
    "distcoeff",
    "distortion",
    "dist",
    "d",
)
_SIZE_KEYS = ("cameraresolution", "imagesize", "resolution")


def read_opencv_lens(path: Path) -> dict[str, object] | None:
    """The fields of a `Lens`, or None if this is not a file of OpenCV's."""
    try:
        text = read_text(path).strip()
    except InputError:
        return None
    if _MATRIX_TYPE not in text or sum(map(text.count, "[{<:")) > _MOST_NODES:
        return None
    import cv2  # Only now, so that reading a table file stays quick.

    if not text.startswith(("%YAML", "<", "{")):  # People delete this line, which other parsers refuse.
        text = f"%YAML:1.0\n{text}"
    try:
        storage = cv2.FileStorage(f"{text}\n", cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        nodes = {_fold(key): storage.getNode(key) for key in storage.root().keys()}  # noqa: SIM118
        matrix, distortion = _numbers(nodes, _MATRIX_KEYS), _numbers(nodes, _DISTORTION_KEYS)
        size = _numbers(nodes, _SIZE_KEYS) or [
            *_numbers(nodes, ("imagewidth", "width")),
            *_numbers(nodes, ("imageheight", "height")),
        ]
        is_fisheye = _numbers(nodes, ("fisheyemodel", "fisheye")) == [1]
    except (cv2.error, SystemError):
        raise InputError(f"{path} is OpenCV's, but is cut short or damaged. Copy it again.") from None
    if len(matrix) != 9 or not distortion:
        raise foreign_lens(path)
    if len(size) != 2:
        raise InputError(
            f"{path} does not say what size its pictures had. Add image_width and image_height to it, "
            "or make a lens file with `tablecam calibrate`."
        )
    return {
        "width": size[0],
        "height": size[1],
        "model": "fisheye" if is_fisheye else "pinhole",
        "camera_matrix": [matrix[0:3], matrix[3:6], matrix[6:9]],
        "dist_coeffs": distortion,
    }


def foreign_lens(path: Path) -> InputError:
    return InputError(
        f"{path} seems to be another program's file. A lens file is tablecam's own, or OpenCV's YAML, XML or "
        "JSON with a camera_matrix and distortion_coefficients. Make one with `tablecam calibrate`, or leave "
        "the lens out."
    )


def _fold(key: str) -> str:
    return key.lower().replace("_", "").replace("-", "")


def _numbers(nodes: dict[str, "cv2.FileNode"], keys: tuple[str, ...]) -> list[float]:
    """Those under the first of `keys` that the file has: a matrix, a list or one number."""
    node = next((nodes[key] for key in keys if key in nodes), None)
    if node is None or node.isString():
        return []
    if node.isMap():
        matrix = node.mat()
        return [] if matrix is None else [float(number) for number in matrix.ravel()]
    return [node.at(index).real() for index in range(node.size())] if node.isSeq() else [node.real()]
