"""Working out the camera from tags of known place, size or height, and how far to trust the result."""
