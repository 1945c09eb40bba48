"""Attacks: a weapon's chain of rolls, its exact odds, and its resolution."""
