"""What the set-up page is told."""

import math

from tablecam.printing import CHECK_RULER_MM
from tablecam.server.setup.camera_check import check_camera
from tablecam.server.setup.camera_setup import CameraSetup
from tablecam.server.setup.length_fields import UNIT_MM, Unit, show
from tablecam.server.setup.viewfinder import Look, grid_lines, grid_step_mm
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.table import Table

_GRID_STEP = {"cm": 10, "in": 6, "mm": 100, "studs": 16}


def settings_report(camera_setup: CameraSetup) -> dict[str, object]:
    """What changes only when the host changes it."""
    choices, table, lens = camera_setup.choices, camera_setup.tracking.table, camera_setup.lens
    return {
        "step": choices.step,
        "unit": choices.unit,
        "plan": choices.plan,
        "sheets": choices.sheets,
        "id_blocks": choices.sheets.id_blocks(),
        "ruler_mm": round(camera_setup.print_scale * CHECK_RULER_MM, 1),
        "layout": choices.layout,
        "source": camera_setup.source,
        "simulated": camera_setup.simulated,
        "table": _describe(table, choices.unit) if table else None,
        "lens": f"{lens.model}, {lens.width} × {lens.height}" if lens else None,
        "problems": camera_setup.problems,
    }


def live_report(camera_setup: CameraSetup) -> dict[str, object]:
    """What changes with the picture."""
    source, look = camera_setup.tracking.source, camera_setup.viewfinder.look()
    camera = source if isinstance(source, LiveSource) else None
    return {
        "camera": camera.name if camera else "",
        "status": (source.status or camera_setup.tracking.failure) if source else "",
        "warnings": camera_setup.viewfinder.warnings,
        "picture": _picture(look, camera_setup.choices.unit) if look else None,
        "check": check_camera(look, camera) if look else [],
    }


def _picture(look: Look, unit: Unit) -> dict[str, object]:
    grid = None
    if look.table and look.camera:
        step_mm = grid_step_mm(look.table, _GRID_STEP[unit] * UNIT_MM[unit])
        grid = {"step": show(step_mm, unit), "lines": grid_lines(look.table, look.camera, step_mm)}
    return {
        "version": look.taken_s,
        "size": look.size_px,
        "anchor_ids": look.anchor_ids,
        "marks": [{"id": mark.id, "corners": mark.corners.round(1)} for mark in look.marks],
        "grid": grid,
    }


def _describe(table: Table, unit: Unit) -> str:
    length, width = (max(axis) - min(axis) for axis in zip(*(a.at for a in table.anchors), strict=True))
    doubt = f", give or take {math.ceil(table.anchor_error)} mm" if table.anchor_error else ""
    return f"The anchors span {show(length, unit)} × {show(width, unit)}{doubt}."
