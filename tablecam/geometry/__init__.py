"""Lengths, poses, hulls and grids. Knows nothing of cameras or games."""
