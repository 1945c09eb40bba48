"""PDF pages as a printer would put them on paper."""

from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2

PX_PER_MM = 6
POINTS_PER_MM = 72 / 25.4


class FoundTag(NamedTuple):
    id: int
    size_mm: float
    corners_px: np.ndarray
    page: np.ndarray


def rasterise(pdf, px_per_mm=PX_PER_MM):
    with pypdfium2.PdfDocument(pdf) as document:
        return [
            page.render(px_per_mm / POINTS_PER_MM, grayscale=True).to_numpy().squeeze().copy()
            for page in document
        ]


def text_of(pdf):
    with pypdfium2.PdfDocument(pdf) as document:
        return " ".join(" ".join(page.get_textpage().get_text_bounded().split()) for page in document)


def find_tags(pdf):
    """Every tag that stock OpenCV reads, by id, with the mean side of its black square."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_100), parameters)
    found = []
    for page in rasterise(pdf):
        quads, ids, _ = detector.detectMarkers(page)
        for quad, tag_id in zip(quads, [] if ids is None else ids.ravel(), strict=True):
            corners = quad.reshape(4, 2)
            found.append(FoundTag(int(tag_id), cv2.arcLength(corners, True) / 4 / PX_PER_MM, corners, page))
    return sorted(found, key=lambda tag: tag.id)
