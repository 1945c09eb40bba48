"""No rules, only measuring: ranges, bearings, rings, arcs and distance moved, for any tabletop game."""

from tablecam.games.measure_only.rules import MeasureOnly

RULES = MeasureOnly()
