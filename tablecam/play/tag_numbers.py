"""Which tag numbers a unit may carry. Any other could never be tracked."""

from collections.abc import Collection, Iterable, Iterator

from tablecam.geometry.tag_ids import ANCHOR_IDS, CORNER_IDS, TAG_COUNT
from tablecam.rules.state import Unit


def untrackable_tags(
    units: Iterable[Unit], anchor_ids: Collection[int] = CORNER_IDS, tag_count: int = TAG_COUNT
) -> Iterator[tuple[int, str]]:
    """Each such number, with the cause and the cure. The defaults are those of tablecam's own sheets."""
    cure = f"Give it a tag from {len(ANCHOR_IDS)} to {tag_count - 1}."
    for unit in units:
        for tag in unit.tags:
            if tag.id in anchor_ids:
                yield tag.id, f"{unit.name} has tag {tag.id}, which is one of the table's anchors. {cure}"
            elif tag.id >= tag_count:
                yield tag.id, f"{unit.name} has tag {tag.id}, but the tags end at {tag_count - 1}. {cure}"
