"""The routes under /api."""

import zlib
from typing import Literal

import msgspec
from msgspec import Struct
from websockets.http11 import Request

from engine.refusal import Refusal
from engine.rules import NEEDS, PRESETS, RANGES, Rules
from protocol.messages import Player
from protocol.replay import VERSION, Replay
from protocol.view import split_rules
from server import codes
from server.http.routes import Reply, Route
from server.net.addresses import LinkBase
from server.net.origins import header
from server.replays.frames import VIEWS_COST, frames
from server.replays.reviewing import review
from server.settings import Settings
from server.store.base import Store
from server.store.records import ALL_TIME, Board, By, week_of


class _BoardQuery(Struct):
    by: By = "points"
    period: Literal["all", "week"] = "all"
    games: Literal["people", "all"] = "people"


class _Versioned(Struct):
    version: int


class Api:
    def __init__(self, store: Store, settings: Settings, link_base: LinkBase) -> None:
        self._settings = settings
        self._link_base = link_base
        self._store = store
        self.routes = {
            "/api/rules": Route(self._rules, 1),
            "/api/leaderboard": Route(self._leaderboard, 10),
            "/api/player": Route(self._player, 1),
            "/api/replay": Route(self._replay_file, 5),
            "/api/replay/views": Route(self._replay_views, VIEWS_COST),
            "/api/replay/review": Route(self._review, 30),
        }

    async def _rules(self, *_: object) -> Reply:
        more = {"defaults": split_rules(Rules())[1], "call_ms": self._settings.timing.call}
        return _json({"presets": PRESETS, "ranges": RANGES, "needs": NEEDS} | more)

    async def _leaderboard(self, request: Request, query: dict[str, str]) -> Reply:
        if not self._settings.leaderboard:
            raise Refusal("not_found", "This server keeps no leaderboard.")
        try:
            asked = msgspec.convert(query, _BoardQuery)
        except msgspec.ValidationError:
            hint = "by is points or wins, period is all or week, and games is people or all."
            raise Refusal("bad_request", hint) from None
        week = week_of(self._store.now()) if asked.period == "week" else ALL_TIME
        board = Board(week, with_bots=asked.games == "all")
        return _json(await self._store.records.standings(board, asked.by, _asker(request)))

    async def _player(self, request: Request, _: dict[str, str]) -> Reply:
        return _json(Player(await self._store.records.players.profile(_asker(request))))

    async def _replay_file(self, _: Request, query: dict[str, str]) -> Reply:
        file = await self._replay(query)
        name = f'attachment; filename="four-colors-{query["id"][:8]}.json"'
        return Reply(file, "application/json", headers=(("Content-Disposition", name),))

    async def _replay_views(self, request: Request, query: dict[str, str]) -> Reply:
        views = await frames(_stored_replay(await self._replay(query)))
        if base := self._link_base(request):
            views["link"] = f"{base}?replay={query['id']}"
        return _json(views)

    async def _review(self, _: Request, query: dict[str, str]) -> Reply:
        if query.get("seat") not in ("0", "1", "2", "3"):
            raise Refusal("bad_request", "seat is 0, 1, 2 or 3.")
        return _json(await review(_stored_replay(await self._replay(query)), int(query["seat"])))

    async def _replay(self, query: dict[str, str]) -> bytes:
        id = query.get("id", "")
        file = (
            id.isascii()
            and id.isalnum()
            and await self._store.records.replay(id, self._store.now())
        )
        if not file:
            raise Refusal("not_found", "There is no such replay. It may have expired.")
        return zlib.decompress(file)


def _asker(request: Request) -> str:
    return codes.hashed(codes.token_for(header(request, "X-Token")))


def _stored_replay(file: bytes) -> Replay:
    if msgspec.json.decode(file, type=_Versioned).version > VERSION:
        raise Refusal("unreadable", "That replay was saved by a newer version of Four Colors.")
    return msgspec.json.decode(file, type=Replay)


def _json(value: object) -> Reply:
    return Reply(msgspec.json.encode(value), "application/json")
