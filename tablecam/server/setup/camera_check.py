"""The camera check: each thing that decides whether tags are read, with its cure when it is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from tablecam.server.setup.tag_sizes import READABLE_SIDE_PX
from tablecam.server.setup.viewfinder import Look
from tablecam.vision.sources import FrameSource
from tablecam.vision.sources.live import LiveSource
from tablecam.vision.sources.phone import Battery, PhoneSource

_LEAST_LINES = 720
_LEAST_FPS = 4.5
_SOFT_EDGE_PX = 4.5
_DIM_WHITE_LEVEL = 170
_WASHED_OUT_INK = 0.6
_MOST_GLARE_SHARE = 0.005
_FEWEST_ANCHORS = 3
_MOST_IDS_NAMED = 6
_LOW_BATTERY_PERCENT = 30


@dataclass(frozen=True)
class Finding:
    name: str
    value: str
    level: Literal["good", "poor", "bad", "unknown"] = "good"
    cure: str = ""


def check_camera(look: Look, source: FrameSource | None, *, is_one_of_several: bool = False) -> list[Finding]:
    """`source` is None for a photo."""
    camera = source if isinstance(source, LiveSource) else None
    findings = [
        _shared_anchors(look) if is_one_of_several else _anchors(look),
        _tag_size(look),
        _focus(look, camera),
        _light(look),
        _glare(look),
        _resolution(look),
    ]
    if camera:
        findings.append(_frame_rate(camera))
    if isinstance(source, PhoneSource):
        findings.append(_battery(source.battery))
    return findings


def _anchors(look: Look) -> Finding:
    missing = sorted(set(look.anchor_ids) - {tag.id for tag in look.outlines})
    seen = len(look.anchor_ids) - len(missing)
    finding = Finding("Anchors", f"{seen} of {len(look.anchor_ids)} seen")
    if not missing:
        return finding
    if not seen and look.table is None:
        return replace(finding, level="unknown", cure="Print them, and lay one flat near each corner.")
    cure = f"Missing: {_listed(missing)}. Lay each flat and uncovered, inside the picture."
    return replace(finding, level="poor" if seen >= _FEWEST_ANCHORS else "bad", cure=cure)


def _shared_anchors(look: Look) -> Finding:
    """One of several cameras need not see them all."""
    finding = _anchors(look)
    if look.camera or finding.level != "bad":
        return replace(finding, level="good", cure="")
    cure = "Let its picture overlap another's, and lay spare anchors (4 to 9) where both see them."
    return replace(finding, level="bad" if look.table else "poor", cure=cure)


def _battery(battery: Battery | None) -> Finding:
    if battery is None:
        return Finding("Battery", "not told", "unknown", "Keep the phone plugged in.")
    finding = Finding("Battery", f"{battery.percent}%{', charging' if battery.is_charging else ''}")
    if battery.percent < _LOW_BATTERY_PERCENT and not battery.is_charging:
        return replace(finding, level="poor", cure="Plug the phone in.")
    return finding


def _tag_size(look: Look) -> Finding:
    stands = [tag for tag in look.outlines if tag.id not in look.anchor_ids]
    if not stands:
        return Finding("Tag size", "no stand seen", "unknown", "Put a stand at the table's far corner.")
    least_px = READABLE_SIDE_PX["dim" if is_dim(look) else "good"]
    finding = Finding("Tag size", f"smallest {min(tag.side_px for tag in stands):.0f} px")
    if small := [tag.id for tag in stands if round(tag.side_px) < least_px]:
        cure = f"Under {least_px} px in this light: {_listed(small)}. Print them larger, or lower the camera."
        return replace(finding, level="poor", cure=cure)
    return finding


def _focus(look: Look, camera: LiveSource | None) -> Finding:
    if (width_px := look.quality.edge_width_px) is None:
        return Finding("Focus", "nothing sharp in view", "bad", "Uncover the lens and aim it at the table.")
    if width_px > _SOFT_EDGE_PX:
        cure = "Wipe the lens, then focus again, or turn its focus ring."
        return Finding("Focus", f"soft, edges {width_px:.0f} px wide", "poor", cure)
    if camera and camera.focus_locked is False:
        cure = "If it refocuses when a hand passes, turn autofocus off in the camera's own program."
        return Finding("Focus", "sharp, not locked", "good", cure)
    return Finding("Focus", "sharp, locked" if camera and camera.focus_locked else "sharp")


def _light(look: Look) -> Finding:
    if is_dim(look):
        return Finding("Light", "dim", "poor", "Add a lamp at the side of the table, or print larger tags.")
    return Finding("Light", "bright enough")


def _glare(look: Look) -> Finding:
    cure = "Move the lamp to the side or shade it, and keep tape and gloss off the tags."
    if washed_out := [tag_id for tag_id, level in look.ink_levels.items() if level > _WASHED_OUT_INK]:
        return Finding(
            "Glare", f"on {'tags' if washed_out[1:] else 'tag'} {_listed(washed_out)}", "poor", cure
        )
    if look.quality.glare_share > _MOST_GLARE_SHARE:
        return Finding("Glare", f"{look.quality.glare_share:.0%} of the picture", "poor", cure)
    return Finding("Glare", "none")


def _resolution(look: Look) -> Finding:
    finding = Finding("Resolution", "{} × {}".format(*look.frame.size_px))
    if min(look.frame.size_px) < _LEAST_LINES:
        cure = "Few pixels for a whole table. Plug the camera in without a hub, or use a phone as the camera."
        return replace(finding, level="poor", cure=cure)
    return finding


def _frame_rate(camera: LiveSource) -> Finding:
    if not camera.fps:
        return Finding("Frame rate", "measuring", "unknown")
    finding = Finding(
        "Frame rate", f"{camera.fps:.0f} a second" + (f", {camera.codec}" if camera.codec else "")
    )
    if camera.fps < _LEAST_FPS:
        cure = "Moves will show late. Add light, and plug the camera in without a hub or nearer the Wi-Fi."
        return replace(finding, level="poor", cure=cure)
    return finding


def is_dim(look: Look) -> bool:
    return look.quality.white_level < _DIM_WHITE_LEVEL


def _listed(ids: Iterable[int]) -> str:
    names = [str(tag_id) for tag_id in sorted(ids)]
    return ", ".join(names[:_MOST_IDS_NAMED]) + (" and more" if names[_MOST_IDS_NAMED:] else "")
