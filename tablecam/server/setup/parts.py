"""The parts of the set-up, made together and reached by the routes."""

from collections.abc import Sequence
from pathlib import Path

from flask import current_app

from tablecam.server.phone_camera.gateway import PhoneGateway
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.kept_photos import KeptPhotos
from tablecam.server.setup.photo_intake import PhotoIntake
from tablecam.server.setup.surveyor import Surveyor
from tablecam.server.setup.viewfinder import Viewfinder
from tablecam.server.table_server import TableServer
from tablecam.vision.calibration.run import CalibrationRun
from tablecam.vision.table import Table

EXTENSION = "tablecam.setup"


class SetupParts:
    def __init__(
        self, server: TableServer, web_folder: Path, sources: Sequence[str], table: Table | None
    ) -> None:
        self.setup = CameraSetup(server.tracking, server.folder, simulated=server.demo_table is not None)
        self.surveyor = Surveyor(self.setup)
        self.photos = PhotoIntake(self.setup, self.surveyor, KeptPhotos(server.folder / "photos"))
        self.viewfinder = Viewfinder(server.tracking, lambda: self.photos.newest)
        self.phones = PhoneGateway(server, self.viewfinder, web_folder)
        self.calibration_runs: dict[str, CalibrationRun] = {}
        """By camera."""
        if not self.setup.simulated:
            self.setup.start(sources, table)
            self.photos.bring_back()


def current_parts() -> SetupParts:
    parts: SetupParts = current_app.extensions[EXTENSION]
    return parts


def current_camera_setup() -> CameraSetup:
    return current_parts().setup
