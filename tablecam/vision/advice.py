"""What the tracker says when something is wrong. Each message names the cause and the cure."""

from collections.abc import Collection, Iterable

from tablecam.vision.table import Table

ANCHORS_DO_NOT_FIT = (
    "The anchors in the picture do not fit their stated places. Check that each lies flat at its own "
    "corner, and measure the distances between their centres again."
)
ANCHORS_NOT_FLAT = (
    "The anchors do not seem to lie flat on one surface. Flatten them and tape them down, "
    "or measure the distances between them and type those."
)
CAMERA_MOVED = (
    "The camera has moved or is covered, and cannot see enough anchors, so positions are frozen. "
    "Aim it at the table and uncover the anchors."
)
FOREIGN_LENS = (
    "The lens file does not fit this camera, or its present zoom, so the lens is estimated from the picture. "
    "Calibrate again, or leave the lens file out."
)
NO_FRAMES = "No pictures come from this camera."
TOO_FEW_LANDMARKS = (
    "This picture shows too little to be placed on the table. Get three anchors in it, "
    "or three anchors and stands in all that have not moved."
)
_FITTED_TO_PAGE = (0.85, 1.0)


def too_few_anchors(table: Table, ids_seen: Collection[int]) -> str:
    seen = [anchor.id for anchor in table.anchors if anchor.id in ids_seen]
    missing = [anchor.id for anchor in table.anchors if anchor.id not in ids_seen]
    if seen:
        return (
            f"Only {_named('anchor', seen)} can be seen, and it takes three that are not in a line. "
            f"Uncover {_named('anchor', missing)}, or aim the camera at the whole table."
        )
    return (
        f"No anchors can be seen. Lay {_named('anchor', missing)} flat, in view and in good light, with "
        "their white margins. If they are there, bring the camera closer and check that they are from "
        f"dictionary {table.dictionary}."
    )


def anchors_missing(ids: Collection[int]) -> str:
    return f"{_named('Anchor', sorted(ids))} cannot be seen. Uncover every anchor, and get them all in view."


def anchors_clockwise(ids: Iterable[int]) -> str:
    return (
        f"{_named('Anchor', ids)} are laid in mirror order: clockwise where their stated places run "
        "counter-clockwise, or the reverse. Swap two that are diagonally opposite, so that y lies 90 degrees "
        "counter-clockwise from x, seen from above."
    )


def anchors_swapped(ids: Iterable[int]) -> str:
    return (
        f"{_named('Anchor', ids)} are out of order: two have changed places. "
        "Lay each at its stated place, going counter-clockwise around the table."
    )


def anchors_not_linked(ids: Collection[int]) -> str:
    return (
        f"{_named('Anchor', sorted(ids))} cannot be placed: no picture shows it with two other anchors that "
        "can. Take a photo of the whole table, or lay spare anchors where two pictures overlap."
    )


def anchor_off_place(anchor_id: int, distance_mm: float, *, was_nudged: bool) -> str:
    if was_nudged:
        return (
            f"Anchor {anchor_id} has moved: it lies {distance_mm:.0f} mm from its place. "
            "Put it back and tape it down. Until then the other tags hold the table."
        )
    return (
        f"Anchor {anchor_id} lies {distance_mm:.0f} mm from its stated place. Move it there and tape it "
        "down, or measure its distances again. Until then the other tags hold the table."
    )


def anchors_misfit(distance_mm: float, *, has_lens: bool) -> str:
    lens_cure = "calibrate the lens again" if has_lens else "calibrate the lens"
    return (
        f"The anchors disagree with their stated places by about {distance_mm:.0f} mm, so errors are larger. "
        f"Measure between their centres again; if the distances are right, {lens_cure}."
    )


def duplicate(tag_id: int) -> str:
    return (
        f"Tag {tag_id} is seen twice, so its position may be the duplicate's. "
        "Take one off the table, or turn away any screen that shows the camera's picture."
    )


def too_small(ids: Iterable[int], side_px: float, needed_px: float) -> str:
    return (
        f"Too small to read reliably from this height: {_named('tag', ids)}, down to {side_px:.0f} pixels "
        f"where {needed_px:.0f} are needed. Print larger tags, lower the camera or raise its resolution."
    )


def all_tags_mis_sized(ratio: float, print_scale: float) -> str:
    """Small print and long distances look the same. Printers shrink pages, and seldom enlarge them."""
    seen = f"The tags measure {ratio:.0%} of their stated size, going by the distances between the anchors."
    reprint = f"print at 100%, not 'fit to page', or set print_scale to {print_scale * ratio:.3f}"
    if _FITTED_TO_PAGE[0] < ratio < _FITTED_TO_PAGE[1]:
        return f"{seen} If the check ruler is short, {reprint}. If it is true, measure those distances again."
    return f"{seen} Check those distances and their unit, and the stated sizes. If all are right, {reprint}."


def anchors_mis_sized(ratio: float) -> str:
    return (
        f"The anchors measure {ratio:.0%} of their stated size, and the stands' tags do not. "
        "Print the anchors again at 100%, not 'fit to page', or correct their stated size."
    )


def stands_mis_sized(ratio: float) -> str:
    heights, sizes = "check their heights", "check that they were printed at 100%, and their stated sizes"
    first, then = (sizes, heights) if ratio < 1 else (heights, sizes)
    seen = f"The stands' tags measure {ratio:.0%} of their stated size, and the anchors do not."
    return f"{seen} First {first}; then {then}."


def heights_not_given(ids: Collection[int]) -> str:
    return (
        f"No heights are known for {_named('tag', ids)}, so they are judged by size and positions are less "
        "sure. Take a photo from another side, or type the heights."
    )


def tape_is_far_out(between: Iterable[int], tape_mm: float, seen_mm: float) -> str:
    return (
        f"{_named('Anchor', between)} look about {seen_mm:.0f} mm apart, far from the tape's "
        f"{tape_mm:.0f} mm. Check the unit, and that you measured between the centres of those two."
    )


def of_camera(name: str, message: str, camera_count: int) -> str:
    return f"{name}: {message}" if camera_count > 1 else message


def size_contradicts_height(tag_id: int, ratio: float, stated_mm: float, implied_mm: float) -> str:
    looks = f"Tag {tag_id} looks {abs(ratio - 1):.0%} too {'large' if ratio > 1 else 'small'}"
    hint = f" At its stated size it would be about {implied_mm:.0f} mm up." if implied_mm > -20 else ""
    return (
        f"{looks} for a height of {stated_mm:.0f} mm, so its position is unsure.{hint} "
        "Correct its height or size."
    )


def sizes_contradict_heights(ids: Iterable[int]) -> str:
    return (
        f"{_named('Tag', ids)} look too large or too small for their stated heights, so their positions are "
        "unsure. Correct each one's height above the table, or its size."
    )


def _named(noun: str, ids: Iterable[int]) -> str:
    """'anchor 2', or 'anchors 0, 1 and 3'."""
    words = [str(tag_id) for tag_id in ids]
    if len(words) > 8:
        words[7:] = [f"{len(words) - 7} more"]
    *others, last = words
    return f"{noun}s {', '.join(others)} and {last}" if others else f"{noun} {last}"
