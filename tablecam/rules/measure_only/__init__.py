"""No rules, only measuring: ranges, bearings, rings, arcs and distance moved, for any tabletop game."""

from tablecam.rules.measure_only.rules import MeasureOnly

RULES = MeasureOnly()
