"""A game's kept pictures: seeing them, players' close-ups, and the host's switch."""

from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, Response, abort, request
from pydantic import StringConstraints

from tablecam.errors import InputError
from tablecam.model import Model
from tablecam.play.album import BUDGET_BYTES, MAX_CLOSE_UP_BYTES, MAX_CLOSE_UPS, KeptPicture
from tablecam.play.match import Match
from tablecam.play.pictures import MAX_CAPTION_CHARACTERS, MAX_SIDE_PX, PictureFacts, WholePicture
from tablecam.play.requests import ForbiddenError
from tablecam.server.access import current_server, current_visitor, host_only, players_only
from tablecam.server.encoding import body_as, json_response
from tablecam.server.uploads import uploaded_photo
from tablecam.vision.arrays import Picture
from tablecam.vision.pictures import encode_jpeg, shrink

blueprint = Blueprint("pictures", __name__, url_prefix="/ui/pictures")

_CLOSE_UP_QUALITY = 82
_SHRINKING_STEP = 0.85
_CACHED_FOR_S = 3600


@dataclass(frozen=True)
class CloseUpView:
    id: int
    url: str
    caption: str
    author: str
    may_change: bool


@dataclass(frozen=True)
class AlbumView:
    is_on: bool
    table_pictures: int
    close_ups: list[CloseUpView]
    most_close_ups: int
    most_caption_characters: int
    used_mb: float
    budget_mb: float


@dataclass(frozen=True)
class KeptTableView:
    url: str
    bounds_mm: tuple[float, float, float, float]
    map: str


@dataclass(frozen=True)
class PastPicturesView:
    table: KeptTableView | None
    """The newest that had been kept by then."""
    close_ups: list[CloseUpView]


class _Caption(Model):
    caption: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_CAPTION_CHARACTERS)]


class _Switch(Model):
    is_on: bool


@blueprint.get("/<game_id>")
def album(game_id: str) -> Response:
    game = _open(game_id)
    kept = game.album.pictures()
    close_ups = [_close_up_view(game, picture) for picture in kept if picture.facts.is_close_up]
    return json_response(
        AlbumView(
            is_on=game.album.is_on,
            table_pictures=len(kept) - len(close_ups),
            close_ups=close_ups,
            most_close_ups=MAX_CLOSE_UPS,
            most_caption_characters=MAX_CAPTION_CHARACTERS,
            used_mb=round(sum(picture.size_bytes for picture in kept) / 1e6, 1),
            budget_mb=BUDGET_BYTES / 1e6,
        )
    )


@blueprint.get("/<game_id>/at/<int:revision>")
def at_revision(game_id: str, revision: int) -> Response:
    game, table, close_ups = _open(game_id), None, []
    undone = game.undone
    for picture in game.album.pictures():
        facts = picture.facts
        if facts.is_close_up and facts.revision == revision:
            close_ups.append(_close_up_view(game, picture))
        elif facts.bounds_mm and facts.revision <= revision and facts.revision not in undone:
            table = KeptTableView(_url(game, picture), facts.bounds_mm, facts.map)
    return json_response(PastPicturesView(table, close_ups))


@blueprint.get("/<game_id>/<int(max=2147483647):picture_id>.jpg")
def jpeg(game_id: str, picture_id: int) -> Response:
    content = _open(game_id).album.jpeg(picture_id) or abort(404)
    headers = {"Cache-Control": f"private, max-age={_CACHED_FOR_S}"}
    return Response(content, mimetype="image/jpeg", headers=headers)


@blueprint.post("/<game_id>/close-ups")
@players_only
def add_close_up(game_id: str) -> Response:
    """`revision` places it at an earlier moment of the game."""
    game, visitor = _open(game_id), current_visitor()
    game.album.require_room_for(is_close_up=True)
    revision = min(max(0, request.args.get("revision", game.now.revision, type=int)), game.now.revision)
    with uploaded_photo(MAX_SIDE_PX) as bgr:
        content = _small_jpeg(bgr)
    facts = PictureFacts(revision=revision, occasion="close-up", author=visitor.name(current_server()))
    picture = WholePicture(facts=facts, jpeg=content)
    picture_id = game.album.add(picture, game.undone, seat=visitor.seat_id or "")
    return json_response(_close_up_view(game, _own_close_up(game, picture_id)))


@blueprint.post("/<game_id>/<int:picture_id>/caption")
@players_only
def set_caption(game_id: str, picture_id: int) -> Response:
    game = _open(game_id)
    game.album.set_caption(_own_close_up(game, picture_id), body_as(_Caption).caption)
    return json_response({})


@blueprint.post("/<game_id>/<int:picture_id>/remove")
@players_only
def remove(game_id: str, picture_id: int) -> Response:
    game = _open(game_id)
    game.album.remove(_own_close_up(game, picture_id).id)
    return json_response({})


@blueprint.post("/<game_id>/switch")
@host_only
def switch(game_id: str) -> Response:
    _open(game_id).album.switch(is_on=body_as(_Switch).is_on)
    return json_response({})


@blueprint.post("/<game_id>/remove-all")
@host_only
def remove_all(game_id: str) -> Response:
    _open(game_id).album.remove_all()
    return json_response({})


def _open(game_id: str) -> Match:
    server = current_server()
    game = server.match
    server.require_open(game_id)
    return game


def _small_jpeg(bgr: Picture) -> bytes:
    """Only the pixels are written, so the phone's place and time are left behind."""
    while len(content := encode_jpeg(bgr, _CLOSE_UP_QUALITY)) > MAX_CLOSE_UP_BYTES:
        bgr = shrink(bgr, int(max(bgr.shape) * _SHRINKING_STEP))
    return content


def _own_close_up(game: Match, picture_id: int) -> KeptPicture:
    close_ups = (picture for picture in game.album.pictures() if picture.facts.is_close_up)
    picture = next((picture for picture in close_ups if picture.id == picture_id), None)
    if picture is None:
        raise InputError("That close-up has been removed.")
    if not _may_change(picture):
        raise ForbiddenError("Only the player who added a close-up, or the host, can change it.")
    return picture


def _may_change(picture: KeptPicture) -> bool:
    visitor = current_visitor()
    return visitor.is_host or picture.seat == visitor.seat_id


def _close_up_view(game: Match, picture: KeptPicture) -> CloseUpView:
    facts = picture.facts
    return CloseUpView(picture.id, _url(game, picture), facts.caption, facts.author, _may_change(picture))


def _url(game: Match, picture: KeptPicture) -> str:
    return f"{blueprint.url_prefix}/{game.now.game_id}/{picture.id}.jpg"
