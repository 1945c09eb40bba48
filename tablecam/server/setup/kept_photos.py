"""The evening's photos of the table, kept so that a restart does not blank the map."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tablecam.errors import InputError
from tablecam.files import write_atomically
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import encode_jpeg, read_picture

log = logging.getLogger(__name__)

_MOST_PHOTOS = 12
_KEPT_FOR_S = 24 * 3600  # By then the table has been cleared.
_JPEG_QUALITY = 92


class KeptPhotos:
    """The last photo of the whole table, and the close-ups since. Losing one costs only another photo."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, bgr: Picture, *, shows_whole_table: bool) -> None:
        earlier = self._paths()
        number = int(earlier[-1].stem) + 1 if earlier else 1
        try:
            self._folder.mkdir(exist_ok=True)
            write_atomically(self._folder / f"{number:06}.jpg", encode_jpeg(bgr, _JPEG_QUALITY))
            for path in earlier if shows_whole_table else earlier[1 : 2 - _MOST_PHOTOS]:
                path.unlink()
        except (InputError, OSError) as error:
            log.warning("The photo will not outlast a restart: %s", error)

    def recent(self) -> Iterator[Picture]:
        """The oldest first, leaving out any that cannot be read."""
        for path in self._paths():
            with suppress(InputError, OSError):
                if time.time() - path.stat().st_mtime < _KEPT_FOR_S:
                    yield read_picture(path)

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]" * 6 + ".jpg"))
