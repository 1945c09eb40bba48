"""Measuring a lens from pictures of a ChArUco board."""
