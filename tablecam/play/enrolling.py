"""Tags between the game and the tracker: what the tracker is told, and what it suggests for a new tag."""

from tablecam.errors import InputError
from tablecam.geometry.lengths import PLATE_MM
from tablecam.play.tag_numbers import untrackable_tags
from tablecam.rules.state import AnyState, TagMount
from tablecam.vision.live.table_view import TableView
from tablecam.vision.setup.survey import suggest_height_mm
from tablecam.vision.table import TAG_COUNTS, Table, TagSpec

_USUAL_SIZES_MM = (24, 36, 48, 60, 72)
_SIZE_SLACK = 1.04
_HIGHEST_SUGGESTED_MM = 600


def tag_specs(state: AnyState, table: Table | None) -> list[TagSpec]:
    """The game's tags. A bare `tag = 12` leaves that tag's size and height to the table file."""
    listed = {spec.id for spec in table.tags} if table else set()
    return [
        TagSpec(id=tag.id, size=tag.size_mm, height=tag.height_mm)
        for unit in state.units
        for tag in unit.tags
        if not (tag.id in listed and tag == TagMount(id=tag.id))
    ]


def refuse_untrackable_tags(state: AnyState, table: Table | None, before: AnyState | None = None) -> None:
    """Tags that `before` had already are let be, so that an older game can be played on."""
    old_ids = {tag.id for unit in before.units for tag in unit.tags} if before else set()
    if table is None:
        found = untrackable_tags(state.units)
    else:
        anchor_ids = [anchor.id for anchor in table.anchors]
        found = untrackable_tags(state.units, anchor_ids, TAG_COUNTS[table.dictionary])
    for tag_id, problem in found:
        if tag_id not in old_ids:
            raise InputError(problem)


def suggest_mount(
    state: AnyState, table_view: TableView, table: Table | None, tag_id: int, size_mm: float | None = None
) -> TagMount:
    """A tag's size and height as the picture has them: a raised tag looks larger than it was printed."""
    stated = {spec.id: spec for spec in (*(table.tags if table else ()), *tag_specs(state, table))}.get(
        tag_id
    )
    if stated and stated.size and size_mm is None:
        return TagMount(id=tag_id, size_mm=stated.size, height_mm=stated.height)
    tag = next((tag for tag in table_view.tags if tag.id == tag_id and tag.apparent_size_mm), None)
    if tag is None or (camera := table_view.camera_that_sees(tag_id)) is None:
        return TagMount.parse({"id": tag_id, **({"size_mm": size_mm} if size_mm else {})})
    fitting = [size for size in _USUAL_SIZES_MM if size <= tag.apparent_size_mm * _SIZE_SLACK]
    mount = TagMount.parse({"id": tag_id, "size_mm": size_mm or max(fitting, default=_USUAL_SIZES_MM[0])})
    if tag.height_measured:
        return mount.but(height_mm=round(max(tag.height_mm, 0), 1))
    height_mm = suggest_height_mm(camera, tag, mount.size_mm)
    plates = round(min(max(height_mm, 0), _HIGHEST_SUGGESTED_MM) / PLATE_MM)
    return mount.but(height_mm=round(plates * PLATE_MM, 1))
