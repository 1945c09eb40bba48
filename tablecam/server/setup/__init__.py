"""The host's guided set-up, and players' printing and photos of the table."""

from flask import Flask

from tablecam.server.setup import joining, lens_routes, photo_route, print_routes, routes
from tablecam.server.setup.rig import EXTENSION, Rig
from tablecam.server.venue import Venue
from tablecam.vision.table import Table


def attach(app: Flask, venue: Venue, source: str | None, table: Table | None) -> None:
    """Add the routes, and bring back the last set-up wherever `source` and `table` do not override it."""
    rig = app.extensions[EXTENSION] = Rig(venue.watcher, venue.folder, simulated=venue.stage is not None)
    if not rig.simulated:
        rig.start(source, table)
    venue.preferred_address = rig.choices.address
    for module in (routes, lens_routes, joining, photo_route, print_routes):
        app.register_blueprint(module.blueprint)
