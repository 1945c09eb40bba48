"""Brikwars: Deep Space: vector movement, guns and missiles, in inches. Its campaign exports `RULES`."""
