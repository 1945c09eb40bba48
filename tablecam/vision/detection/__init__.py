"""Finding tags in one picture: outlines -> a likely code for each -> a fit of the whole pattern.

`guided` then looks for the listed tags that this missed, with the help of a solved camera.
"""

from tablecam.vision.detection.detector import Detector, detect_tags
from tablecam.vision.detection.result import Detection

__all__ = ["Detection", "Detector", "detect_tags"]
