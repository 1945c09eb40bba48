"""The secrets of one data folder. They survive restarts, so printed QR codes and seats keep working."""

import hashlib
import hmac
import json
import secrets
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from tablecam.errors import InputError
from tablecam.files import FILE_FORMAT, read_document, write_atomically
from tablecam.model import Model


class Keys(Model):
    join: str = Field(min_length=16)
    host: str = Field(min_length=16)
    signing: str = Field(min_length=16)
    """Signs cookies, and never leaves this machine."""
    cameras: dict[str, Annotated[str, Field(min_length=16)]] = Field(default_factory=dict)
    """Each phone camera's, by its name."""

    @classmethod
    def load_or_create(cls, path: Path) -> Self:
        if not path.exists():
            cls(join=_new_key(), host=_new_key(), signing=secrets.token_urlsafe(32)).save(path)
        try:
            return cls.parse(read_document(path), str(path))
        except InputError as error:
            raise InputError(f"{error}\nDelete that file to get new keys; players then scan again.") from None

    def save(self, path: Path) -> None:
        write_atomically(
            path,
            json.dumps({"format": FILE_FORMAT, **self.model_dump(exclude_defaults=True)}).encode(),
            private=True,
        )

    def with_new_join_key(self) -> Self:
        return self.but(join=_new_key())

    def with_new_camera_key(self, name: str) -> Self:
        return self.but(cameras={**self.cameras, name: _new_key()})

    def without_camera_key(self, name: str) -> Self:
        return self.but(cameras={other: key for other, key in self.cameras.items() if other != name})


def matches(offered: object, key: str) -> bool:
    return isinstance(offered, str) and hmac.compare_digest(offered.encode(errors="replace"), key.encode())


def fingerprint(key: str) -> str:
    """Stands for a key in a cookie, without giving the key away."""
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def _new_key() -> str:
    return secrets.token_urlsafe(16)
