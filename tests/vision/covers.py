"""Wings, fingers and masts, drawn over a synthetic scene's tags."""

import cv2
import numpy as np

# Outlines in a tag's own frame, whose black square runs from -0.5 to 0.5. Each hides about a quarter of it.
WING = [[(0.55, -0.25), (1.3, 0.2), (0.4, 1.3), (-0.3, 0.6)]]
FINGER = [[(-1.4, -0.15), (-0.05, -0.2), (0.05, 0), (-0.05, 0.2), (-1.4, 0.25)]]
MASTS = [[(x, -1.2), (x + 0.1, -1.2), (x + 0.15, 0.1), (x + 0.05, 0.1)] for x in (-0.3, -0.1, 0.1)]
ALL_BUT_THE_FRAME = [[(-0.36, -0.36), (0.36, -0.36), (0.36, 1.2), (-0.36, 1.2)]]

DARK, MIDDLING, PALE = 80, 140, 205
_FRACTION_BITS = 4


def cover(scene, *covers):
    """A retouch that hides part of each tag in `covers`: (id, outlines, grey level)."""

    def retouch(picture):
        for tag_id, outlines, level in covers:
            pixels = [scene.view.project(scene.tag(tag_id).points(np.array(each))) for each in outlines]
            fixed_point = [np.rint(each * 2**_FRACTION_BITS).astype(np.int32) for each in pixels]
            cv2.fillPoly(picture, fixed_point, (level,) * 3, cv2.LINE_AA, _FRACTION_BITS)
        return picture

    return retouch
