"""These routes give a stored replay: as a file, as views for the page, and as a review."""

import zlib

import msgspec
from websockets.http11 import Request

from engine.refusal import Refusal
from protocol.replay import VERSION, Replay
from server.features.players.results import find_replay
from server.features.replays.frames import VIEWS_COST, frames
from server.features.replays.reviewing import review
from server.store.base import Store
from server.web.addresses import LinkBase
from server.web.http.route import Reply, Route, Routes, json_reply


class _Versioned(msgspec.Struct):
    version: int


def routes(store: Store, link_base: LinkBase) -> Routes:
    async def file(_: Request, query: dict[str, str]) -> Reply:
        found = await _stored_file(store, query)
        name = f'attachment; filename="four-colors-{query["id"][:8]}.json"'
        return Reply(found, "application/json", headers=(("Content-Disposition", name),))

    async def views(request: Request, query: dict[str, str]) -> Reply:
        found = await frames(_decoded(await _stored_file(store, query)))
        if base := link_base(request):
            found["link"] = f"{base}?replay={query['id']}"
        return json_reply(found)

    async def reviewed(_: Request, query: dict[str, str]) -> Reply:
        if query.get("seat") not in ("0", "1", "2", "3"):
            raise Refusal("bad_request", "seat is 0, 1, 2 or 3.")
        replay = _decoded(await _stored_file(store, query))
        return json_reply(await review(replay, int(query["seat"])))

    return {
        "/api/replay": Route(file, cost=5),
        "/api/replay/views": Route(views, cost=VIEWS_COST),
        "/api/replay/review": Route(reviewed, cost=30),
    }


async def _stored_file(store: Store, query: dict[str, str]) -> bytes:
    id = query.get("id", "")
    usable = id.isascii() and id.isalnum()
    replay = await find_replay(store.documents, id, store.now()) if usable else None
    if not replay:
        raise Refusal("not_found", "There is no such replay. It may have expired.")
    return zlib.decompress(replay.file)


def _decoded(file: bytes) -> Replay:
    if msgspec.json.decode(file, type=_Versioned).version > VERSION:
        raise Refusal("unreadable", "That replay was saved by a newer version of Four Colors.")
    return msgspec.json.decode(file, type=Replay)
