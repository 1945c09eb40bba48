"""Finding tags in one picture: outlines -> a likely code for each -> a fit of the whole pattern."""

from tablecam.vision.detection.detector import Detector, detect_tags
from tablecam.vision.detection.result import Detection

__all__ = ["Detection", "Detector", "detect_tags"]
