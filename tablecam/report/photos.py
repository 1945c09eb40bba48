"""Choosing, from a game's kept pictures, the one to draw a span on."""

import io

from PIL import Image

from tablecam.play.exports import Export
from tablecam.play.pictures import WholePicture
from tablecam.report.chronicle import undone_revisions
from tablecam.report.records import Span
from tablecam.rules.state import AnyState
from tablecam.vision.pictures import DECODING_ERRORS

_LEAST_SHARE_IN_PLACE = 0.5
"""Of its models. With fewer where the record has them, a photo would mislead, and a map is drawn."""


class Photos:
    def __init__(self, export: Export) -> None:
        undone = undone_revisions(export)
        pictures = sorted(export.pictures, key=lambda picture: picture.facts.revision)
        self.close_ups = [each for each in pictures if each.facts.is_close_up and _is_whole(each)]
        self._of_the_table = [
            each for each in pictures if not each.facts.is_close_up and each.facts.revision not in undone
        ]

    def at_end_of(self, span: Span, map_name: str) -> WholePicture | None:
        return self.showing(span.after, map_name, span.steps[-1].revision)

    def showing(self, state: AnyState, map_name: str, revision: int) -> WholePicture | None:
        """The picture with most models where `state` has them, and of those the nearest in time."""
        units = {unit.id: unit for unit in state.units}

        def share_in_place(picture: WholePicture) -> float:
            facts = picture.facts
            if not facts.models_mm:  # With no tags to go by, only its time can vouch for it.
                return float(facts.revision == revision)
            in_place = sum(each in units and facts.shows(state, units[each]) for each in facts.models_mm)
            return in_place / len(facts.models_mm)

        ranked = sorted(
            (each for each in self._of_the_table if each.facts.map == map_name),
            key=lambda picture: (-share_in_place(picture), abs(picture.facts.revision - revision)),
        )
        fitting = (each for each in ranked if share_in_place(each) >= _LEAST_SHARE_IN_PLACE)
        return next(filter(_is_whole, fitting), None)


def _is_whole(picture: WholePicture) -> bool:
    """One damaged picture must not cost the report."""
    try:
        with Image.open(io.BytesIO(picture.jpeg), formats=["JPEG"]) as image:
            image.draft("RGB", (1, 1))  # It reads all the data still, but at a fraction of the cost.
            image.load()
    except DECODING_ERRORS:
        return False
    return True
