"""A stream's address as people type it, password and all."""

import re
from typing import NamedTuple, Self
from urllib.parse import quote, unquote, urlsplit

from tablecam.errors import InputError

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "udp", "tcp", "srt")
_MEANT_AS_URL = re.compile(r"[a-z][a-z0-9+]+://|\d+(\.\d+){3}($|[:/])", re.IGNORECASE)
_HOST_AND_PATH = re.compile(r"(\[[^]]+\]|[^/?#@:]+)(:\d*)?([/?].*)?")
_SAFE_IN_PATH = "%/?&=:@!$'()*+,;[]#"


class StreamAddress(NamedTuple):
    scheme: str
    host: str
    """With its port. Players see this as the camera's name, as the path may hold a token."""
    path: str
    user: str = ""
    password: str = ""

    @classmethod
    def parse(cls, spec: str) -> Self | None:
        """None if `spec` is not meant as a URL. One that can never work raises `InputError`."""
        if not _MEANT_AS_URL.match(spec):
            return None
        scheme, _, rest = spec.partition("://")
        login, rest = _split_login(rest)
        try:
            url = urlsplit(f"//{rest}")
            is_usable = scheme.lower() in _SCHEMES and bool(url.hostname) and url.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise InputError(
                "That is not a stream's address. It should start with http:// or rtsp://, "
                "as in http://192.168.1.20:8080/video."
            )
        user, _, password = login.partition(":")
        path = quote(rest.removeprefix(url.netloc), safe=_SAFE_IN_PATH)
        return cls(scheme.lower(), url.netloc, path, unquote(user), unquote(password))

    @property
    def url(self) -> str:
        """Without the login."""
        return f"{self.scheme}://{self.host}{self.path}"

    @property
    def url_with_login(self) -> str:
        if not (self.user or self.password):
            return self.url
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}"
        return f"{self.scheme}://{login}@{self.host}{self.path}"


def _split_login(rest: str) -> tuple[str, str]:
    """People type a password as it is, with any #, ?, / or @, and a path may hold an @ too."""
    splits = [("", rest), *((rest[: at.start()], rest[at.end() :]) for at in re.finditer("@", rest))]
    possible = [(login, found) for login, tail in splits if (found := _HOST_AND_PATH.fullmatch(tail))]
    # A bare word is more likely a piece of the password than a host, if something later can be one.
    likely = [(login, found) for login, found in possible if "." in found[1] or found[2]]
    login, found = next(iter(likely or possible), ("", None))
    return (login, found[0]) if found else ("", rest)
