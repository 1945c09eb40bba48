"""The state of the host's guided set-up: the camera, the anchors, and what is remembered of them."""
