"""The six digits in a screen's short address. They follow the join key, and so end when it is replaced."""

import hmac
from typing import Literal, get_args

from tablecam.server.keys import Keys, matches

ScreenKind = Literal["screen", "projector"]

# Each kind has its own half of the six-digit numbers, so that the two codes never coincide.
_LOWEST_CODE: dict[ScreenKind, int] = {"screen": 100_000, "projector": 550_000}
_CODES_OF_A_KIND = 450_000


def short_code(keys: Keys, kind: ScreenKind) -> str:
    digest = hmac.digest(keys.signing.encode(), f"{kind} {keys.join}".encode(), "sha256")
    return str(_LOWEST_CODE[kind] + int.from_bytes(digest) % _CODES_OF_A_KIND)


def kind_opened_by(keys: Keys, code: str) -> ScreenKind | None:
    return next((kind for kind in get_args(ScreenKind) if matches(code, short_code(keys, kind))), None)
