"""The signed cookie that holds a seat. It ignores the laptop's clock, which may be wrong or be set back."""

from datetime import UTC, datetime

from flask import Flask, Request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface, SessionMixin
from itsdangerous import BadSignature

# Browsers shorten this to their own limit, of about a year.
_FAR_FUTURE = datetime(2100, 1, 1, tzinfo=UTC)


class AgelessCookies(SecureCookieSessionInterface):
    """Flask's own refuses a cookie that seems to come from the future. A new key is what ends these."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if (serializer := self.get_signing_serializer(app)) is None:
            return None
        try:
            return self.session_class(serializer.loads(request.cookies.get(self.get_cookie_name(app), "")))
        except BadSignature:
            return self.session_class()

    def get_expiration_time(self, app: Flask, session: SessionMixin) -> datetime:
        return _FAR_FUTURE
