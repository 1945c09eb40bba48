"""What the set-up page is told."""

import math

from tablecam.printing import CHECK_RULER_MM
from tablecam.server.setup.camera_check import check_camera, is_dim
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.cameras import OpenCamera
from tablecam.server.setup.fleet_heights import fleet_heights
from tablecam.server.setup.length_fields import UNIT_MM, Unit, show
from tablecam.server.setup.parts import SetupParts
from tablecam.server.setup.tag_sizes import map_coverage
from tablecam.server.setup.viewfinder import PHOTO, Look, grid_lines, grid_step_mm
from tablecam.vision.sources import FrameSource
from tablecam.vision.sources.address import StreamAddress
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.table import Table

_GRID_STEP = {"cm": 10, "in": 6, "mm": 100, "studs": 16}
_BACKGROUND_REFRESH_S = 2.0


def settings_report(parts: SetupParts) -> dict[str, object]:
    """What changes only when the host changes it."""
    setup = parts.setup
    settings, table = setup.settings, setup.tracking.table
    return {
        "step": settings.step,
        "unit": settings.unit,
        "plan": settings.plan,
        "sheets": settings.sheets,
        "id_blocks": settings.sheets.id_blocks(),
        "ruler_mm": round(setup.print_scale * CHECK_RULER_MM, 1),
        "layout": settings.layout,
        "cameras": [_camera_settings(parts, camera) for camera in setup.cameras],
        "uses_photos": not setup.cameras and settings.source == "",
        "is_undecided": setup.is_undecided,
        "simulated": setup.simulated,
        "table": _describe(table, settings.unit) if table else None,
        "problems": setup.problems,
    }


def live_report(parts: SetupParts, shown: str) -> dict[str, object]:
    """What changes with the pictures. The camera called `shown` is on screen, and is looked at more often."""
    setup, photo = parts.setup, parts.photos.newest
    table, table_view = setup.tracking.table, setup.tracking.table_view
    sources: dict[str, FrameSource | None] = {**setup.tracking.sources} or ({PHOTO: None} if photo else {})
    shown = shown if shown in sources else next(iter(sources), "")
    looks = {
        name: parts.viewfinder.look(name)
        if name == shown
        else parts.viewfinder.look(name, _BACKGROUND_REFRESH_S)
        for name in sources
    }
    placed = [look for look in looks.values() if look and look.camera]
    coverage = None
    if table and placed:
        coverage = map_coverage(table, [(look.camera, is_dim(look)) for look in placed if look.camera])
    return {
        "cameras": [_camera_report(setup, name, sources[name], look) for name, look in looks.items()],
        "warnings": [photo.problem] if PHOTO in sources and photo and photo.problem else table_view.warnings,
        "anchor_ids": parts.viewfinder.anchor_ids,
        "coverage": coverage,
        "heights": fleet_heights(setup, parts.surveyor),
    }


def _camera_settings(parts: SetupParts, camera: OpenCamera) -> dict[str, object]:
    lens = parts.setup.calibrated_lens(camera)
    learned = "measured by photo" if camera.spec in parts.setup.settings.learned_lenses else None
    return {
        "name": camera.name,
        "is_webcam": isinstance(camera.source, LiveSource) and not StreamAddress.parse(camera.spec),
        "lens": f"{lens.model}, {lens.width} × {lens.height}" if lens else learned,
        "links": parts.phones.links(camera.name) if camera.name in parts.phones.names else None,
    }


def _camera_report(
    setup: CameraSetup, name: str, source: FrameSource | None, look: Look | None
) -> dict[str, object]:
    view = setup.tracking.table_view.camera_named(name)
    return {
        "name": name,
        "device": source.name if isinstance(source, LiveSource) else "",
        "status": (source.status if source else "") or (view.trouble if view else ""),
        "picture": _picture(look, setup.settings.unit) if look else None,
        "check": check_camera(look, source, is_one_of_several=len(setup.cameras) > 1) if look else [],
    }


def _picture(look: Look, unit: Unit) -> dict[str, object]:
    grid = None
    if look.table and look.camera:
        step_mm = grid_step_mm(look.table, _GRID_STEP[unit] * UNIT_MM[unit])
        grid = {"step": show(step_mm, unit), "lines": grid_lines(look.table, look.camera, step_mm)}
    return {
        "version": look.taken_s,
        "size": look.frame.size_px,
        "outlines": [outline.as_json() for outline in look.outlines],
        "grid": grid,
    }


def _describe(table: Table, unit: Unit) -> str:
    length, width = (max(axis) - min(axis) for axis in zip(*(a.at for a in table.anchors), strict=True))
    error_mm = max(anchor.surveyed_error or table.anchor_error for anchor in table.anchors)
    doubt = f", give or take {math.ceil(error_mm)} mm" if error_mm else ""
    return f"The anchors span {show(length, unit)} × {show(width, unit)}{doubt}."
