"""A simulated table that feeds real frames to the real tracker."""

from tablecam.demo.scenery import Plot
from tablecam.demo.simulator import SimulatedTable
from tablecam.demo.stand import Stand, Surface
from tablecam.rules.views import ModelKind

__all__ = ["ModelKind", "Plot", "SimulatedTable", "Stand", "Surface"]
