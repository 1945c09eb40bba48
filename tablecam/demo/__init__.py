"""A simulated table that feeds real frames to the real tracker."""

from tablecam.demo.scenery import Plot
from tablecam.demo.simulated_model import SimulatedModel, Surface
from tablecam.demo.simulator import SimulatedTable
from tablecam.rules.views import ModelKind

__all__ = ["ModelKind", "Plot", "SimulatedModel", "SimulatedTable", "Surface"]
