"""These routes give a player their own record, their places and their progress alone."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from websockets.http11 import Request

from protocol.messages import Notice
from protocol.solo import DailyResult, Solo
from server import codes
from server.features.players import cookie, home, ladder_prizes, places, solo_progress, tokens
from server.features.players.record import PlayerRecord
from server.features.players.results import Results
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.table.ladder import LADDER
from server.store.base import Store
from server.store.documents import Documents
from server.web.http.route import Reply, Route, Routes, json_reply
from server.web.origins import header


def routes(store: Store, results: Results, notice: Callable[[], Notice | None]) -> Routes:
    """`notice` gives the operator's latest notice, which the home page shows."""
    return {
        "/api/player": Route(partial(_player, store, results, notice), cost=2),
        "/api/solo": Route(partial(_solo, store, results), cost=5),
        cookie.ROUTE: Route(partial(cookie.answer, store.documents), cost=1),
    }


async def asker(documents: Documents, request: Request) -> str:
    """Give the player whose token is in the request. A token that was replaced is nobody's."""
    return await tokens.player_or_nobody(documents, codes.token_for(header(request, "X-Token")))


async def _player(
    store: Store,
    results: Results,
    notice: Callable[[], Notice | None],
    request: Request,
    query: dict[str, str],
) -> Reply:
    await results.count()
    shown = await home.read(store, await asker(store.documents, request), query.get("day", ""))
    return json_reply(structs.replace(shown, notice=notice()))


async def _solo(store: Store, results: Results, request: Request, query: dict[str, str]) -> Reply:
    """Give the asker's daily deal and ladder. A member also gets their club's results that day."""
    documents = store.documents
    day = solo_progress.checked_day(query.get("day"), store.calendar_time())
    player = await asker(documents, request)
    await results.count()
    club = await documents.get(ClubSummary, log_of(query.get("club", "")))
    people = await places.named(documents, log_of(club.code), club.people) if club else ()
    names = {who.player: who.name for who in people}
    records = await documents.get_all(PlayerRecord, list(names) if player in names else [player])
    own = await documents.get(PlayerRecord, player) or PlayerRecord(0)
    members = {
        names[id]: one.dailies[day]
        for id, one in records.items()
        if id in names and day in one.dailies
    }
    result, streak = own.dailies.get(day, DailyResult()), solo_progress.streak(own, day)
    prizes = ladder_prizes.stars(own), ladder_prizes.faces(own)
    return json_reply(Solo(day, result, streak, LADDER, own.steps_won, members, *prizes))
