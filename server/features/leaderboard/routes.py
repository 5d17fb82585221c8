"""This route gives the leaderboard, with the asker's own row."""

from typing import Literal

import msgspec
from websockets.http11 import Request

from engine.refusal import Refusal
from server.features.leaderboard import standings
from server.features.players.earnings import ALL_TIME, week_of
from server.features.players.results import Results
from server.features.players.routes import asker
from server.settings import Settings
from server.store.base import Store
from server.web.http.route import Reply, Route, Routes, json_reply


class _BoardQuery(msgspec.Struct):
    by: standings.By = "points"
    period: Literal["all", "week"] = "all"
    games: Literal["people", "all"] = "people"


def routes(store: Store, settings: Settings, results: Results) -> Routes:
    async def leaderboard(request: Request, query: dict[str, str]) -> Reply:
        if not settings.leaderboard:
            raise Refusal("not_found", "This server keeps no leaderboard.")
        try:
            asked = msgspec.convert(query, _BoardQuery)
        except msgspec.ValidationError:
            hint = "by is points or wins, period is all or week, and games is people or all."
            raise Refusal("bad_request", hint) from None
        week = week_of(store.now()) if asked.period == "week" else ALL_TIME
        await results.count()
        player = await asker(store.documents, request)
        found = await standings.standings(
            store.documents, player, asked.by, week=week, with_bots=asked.games == "all"
        )
        return json_reply(found)

    return {"/api/leaderboard": Route(leaderboard, cost=10)}
