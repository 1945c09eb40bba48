"""Measuring the set-up itself: where the anchors lie, and how good the picture is."""
