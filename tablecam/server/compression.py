"""The pages' scripts and styles go out compressed, since a club's Wi-Fi is often slow."""

import gzip
from functools import lru_cache
from http import HTTPStatus

from flask import Response, request

_TEXT_TYPES = ("text/javascript", "text/css")
_FILES_KEPT = 256


def compress_static_text(response: Response) -> Response:
    if request.endpoint != "static" or response.mimetype not in _TEXT_TYPES:
        return response
    response.vary.add("Accept-Encoding")
    if response.status_code == HTTPStatus.OK and request.accept_encodings["gzip"]:
        response.direct_passthrough = False
        response.set_data(_compressed(response.get_data()))
        response.content_encoding = "gzip"
    return response


@lru_cache(_FILES_KEPT)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content)
