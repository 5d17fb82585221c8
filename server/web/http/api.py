"""The routes under /api."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import Literal

import msgspec
from msgspec import Struct
from websockets.http11 import Request

from engine.refusal import Refusal
from engine.rules import NEEDS, PRESETS, RANGES
from protocol.messages import Notice, Player
from protocol.replay import VERSION, Replay
from protocol.solo import DailyResult, Solo
from server import codes
from server.features.clubs import calendar
from server.features.leaderboard import standings
from server.features.players import cookie, places, solo, subscriptions, tokens
from server.features.players.earnings import ALL_TIME, week_of
from server.features.players.record import PlayerRecord
from server.features.players.results import Results, find_replay
from server.features.push.keys import server_key
from server.features.replays.frames import VIEWS_COST, frames
from server.features.replays.reviewing import review
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.table.ladder import LADDER
from server.settings import Settings
from server.store.base import Store
from server.web.addresses import LinkBase
from server.web.http.routes import Reply, Route
from server.web.origins import header


class _BoardQuery(Struct):
    by: standings.By = "points"
    period: Literal["all", "week"] = "all"
    games: Literal["people", "all"] = "people"


class _Versioned(Struct):
    version: int


class Api:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        link_base: LinkBase,
        results: Results,
        notice: Callable[[], Notice | None],
    ) -> None:
        self._settings, self._notice = settings, notice
        self._link_base = link_base
        self._store, self._documents = store, store.documents
        self._results = results
        self.routes = {
            "/api/rules": Route(self._rules, 1),
            "/api/leaderboard": Route(self._leaderboard, 10),
            "/api/player": Route(self._player, 2),
            cookie.ROUTE: Route(partial(cookie.answer, store.documents), 1),
            "/api/push": Route(self._push, 2),
            "/api/calendar": Route(
                partial(calendar.answer, store.documents, settings), 20, takes_a_code=True
            ),
            "/api/solo": Route(self._solo, 5),
            "/api/replay": Route(self._replay_file, 5),
            "/api/replay/views": Route(self._replay_views, VIEWS_COST),
            "/api/replay/review": Route(self._review, 30),
        }

    async def _rules(self, *_: object) -> Reply:
        rules = {"presets": PRESETS, "ranges": RANGES, "needs": NEEDS}
        return _json(rules | {"call_ms": self._settings.timing.call})

    async def _leaderboard(self, request: Request, query: dict[str, str]) -> Reply:
        if not self._settings.leaderboard:
            raise Refusal("not_found", "This server keeps no leaderboard.")
        try:
            asked = msgspec.convert(query, _BoardQuery)
        except msgspec.ValidationError:
            hint = "by is points or wins, period is all or week, and games is people or all."
            raise Refusal("bad_request", hint) from None
        week = week_of(self._store.now()) if asked.period == "week" else ALL_TIME
        await self._results.count()
        return _json(
            await standings.standings(
                self._documents,
                await self._asker(request),
                asked.by,
                week=week,
                with_bots=asked.games == "all",
            )
        )

    async def _player(self, request: Request, query: dict[str, str]) -> Reply:
        await self._results.count()
        player, day = await self._asker(request), query.get("day", "")
        if not player:
            return _json(Player(replaced=True, notice=self._notice()))
        record = await self._documents.get(PlayerRecord, player)
        if record and record.erased:
            return _json(Player(erased=True, notice=self._notice()))
        return _json(
            Player(
                record.profile if record else None,
                tables=await places.tables_of(self._documents, player),
                clubs=await places.clubs_of(self._store, player),
                solo=solo.progress(record, day, self._store.now()) if record else None,
                notice=self._notice(),
            )
        )

    async def _push(self, request: Request, _: dict[str, str]) -> Reply:
        if not self._settings.push:
            raise Refusal("not_found", "This server sends no notifications.")
        answer: dict[str, object] = {"key": (await server_key(self._documents)).shown}
        if endpoint := header(request, "X-Endpoint"):
            player = await self._asker(request)
            answer["subscribed"] = await subscriptions.holds(self._documents, player, endpoint)
        return _json(answer)

    async def _solo(self, request: Request, query: dict[str, str]) -> Reply:
        day = solo.checked_day(query.get("day"), self._store.now())
        player = await self._asker(request)
        await self._results.count()
        club = await self._documents.get(ClubSummary, log_of(query.get("club", "")))
        names = {who.player: who.name for who in club.people} if club else {}
        records = await self._documents.get_all(
            PlayerRecord, list(names) if player in names else [player]
        )
        own = await self._documents.get(PlayerRecord, player) or PlayerRecord(0)
        members = {
            names[id]: one.dailies[day]
            for id, one in records.items()
            if id in names and day in one.dailies
        }
        result = own.dailies.get(day, DailyResult())
        return _json(Solo(day, result, solo.streak(own, day), LADDER, own.steps_won, members))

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
        usable = id.isascii() and id.isalnum()
        replay = await find_replay(self._documents, id, self._store.now()) if usable else None
        if not replay:
            raise Refusal("not_found", "There is no such replay. It may have expired.")
        return zlib.decompress(replay.file)

    async def _asker(self, request: Request) -> str:
        """The player whose token is in the request. A token that was replaced is nobody's."""
        token = codes.token_for(header(request, "X-Token"))
        return await tokens.player_or_nobody(self._documents, token)


def _stored_replay(file: bytes) -> Replay:
    if msgspec.json.decode(file, type=_Versioned).version > VERSION:
        raise Refusal("unreadable", "That replay was saved by a newer version of Four Colors.")
    return msgspec.json.decode(file, type=Replay)


def _json(value: object) -> Reply:
    return Reply(msgspec.json.encode(value), "application/json")
