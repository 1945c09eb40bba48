"""The repository's sheets. To renew them, run `python -m tablecam.printing.ready_made` at its top."""

from collections.abc import Iterator
from pathlib import Path

from tablecam.files import write_atomically
from tablecam.printing.document import PAPERS_MM
from tablecam.printing.ids import parse_ids
from tablecam.printing.sheets import anchors_pdf, board_pdf, tags_pdf

# Each size has ids of its own, so that all three sheets can share a table.
_IDS_BY_STUDS = {6: "10-46", 4: "50-69", 8: "70-81"}


def ready_made_sheets() -> Iterator[tuple[Path, bytes]]:
    for paper in PAPERS_MM:
        yield Path("markers", f"anchors-{paper}.pdf"), anchors_pdf(paper)
        for studs, ids in _IDS_BY_STUDS.items():
            yield (
                Path("markers", f"tags-{studs}-studs-{paper}.pdf"),
                tags_pdf(parse_ids(ids).ids, studs, paper),
            )
        yield Path("calibration", f"board-{paper}.pdf"), board_pdf(paper)


if __name__ == "__main__":
    for path, pdf in ready_made_sheets():
        write_atomically(path, pdf)
        print(path)
