"""Photos that players send. One takes hundreds of megabytes while it is decoded, so they wait in line."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import request

from tablecam.server.streams import FullError
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import MAX_PICTURE_BYTES, decode_picture, shrink

_places_in_line = threading.BoundedSemaphore(4)
_working = threading.Lock()


@contextmanager
def uploaded_photo(longest_side_px: int) -> Iterator[Picture]:
    """The request's body as an upright picture. The next photo waits until the block ends."""
    request.max_content_length = MAX_PICTURE_BYTES
    if not _places_in_line.acquire(blocking=False):
        raise FullError("Other photos are being worked on. Send yours again in a moment.")
    try:
        content = request.get_data(cache=False)
        with _working:
            yield shrink(decode_picture(content, "The photo"), longest_side_px)
    finally:
        _places_in_line.release()
