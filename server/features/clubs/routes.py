"""These routes give a club's files: its next game for a calendar, and its results as CSV.

Each is a plain link, because a chat app's browser hands a download to another program, which has
none of the page's headers or cookies. So a member shows a pass in the address, and never a token.
"""

import re
from contextlib import suppress
from datetime import UTC, tzinfo
from typing import Final
from urllib.parse import quote

from websockets.http11 import Request

from engine.refusal import Refusal
from server import codes
from server.features.clubs import results_file
from server.features.clubs.weekly import zone_named
from server.game.club import passes
from server.game.club.kind import ClubKind, log_of
from server.game.club.state import Club
from server.rooms.replica import read_only
from server.settings import Settings
from server.store.base import Store
from server.web.http.route import Reply, Route, Routes
from server.web.origins import header

_COST: Final = 20
# One answer for every cause, or it would tell a stranger which clubs exist.
_NO_FILE: Final = "There is no such file. Open the club, and try from there."


def routes(store: Store, settings: Settings, kind: ClubKind) -> Routes:
    async def club_and_member(query: dict[str, str]) -> tuple[Club, str | None]:
        """Read the club that is named, and give the player whose pass came with the request."""
        code = codes.read_code(query.get("club", ""), codes.CLUB_CODE_LENGTH)
        if not code:
            raise Refusal("not_found", _NO_FILE)
        if not (club := await read_only(log_of(code), kind.log, store)) or club.code != code:
            raise Refusal("not_found", _NO_FILE)
        return club, passes.holder(club, query.get("pass", ""))

    async def calendar(request: Request, query: dict[str, str]) -> Reply:
        club, member = await club_and_member(query)
        if not club.next_game or (club.roster.locked and not member):
            raise Refusal("not_found", _NO_FILE)
        page = query.get("page") or header(request, "X-Link")
        base = settings.public_url or page or f"http://{header(request, 'Host')}/"
        if not (base.startswith(("http://", "https://")) and base.isascii() and base.isprintable()):
            raise Refusal("bad_request", "page, or X-Link, must be the page's address.")
        from server.features.clubs.calendar_file import calendar_file  # it costs megabytes to load

        file = calendar_file(club, f"{base.partition('?')[0]}?club={club.code}")
        return _attachment(file, "text/calendar", club.title, "ics")

    async def results(_: Request, query: dict[str, str]) -> Reply:
        club, member = await club_and_member(query)
        if not member:
            raise Refusal("not_found", _NO_FILE)
        if (separator := query.get("separator", ",")) not in (",", ";"):
            raise Refusal("bad_request", "separator is a comma or a semicolon.")
        table, views = query.get("table", "all"), kind.views
        seen = views.public(club), views.own(club, member)
        rows = results_file.rows_of(table, *seen, store.now(), _zone(query))
        if headings := query.get("headings"):
            rows.insert(0, headings.split("|"))
        name = f"{club.title} - {query.get('name', table)}"
        return _attachment(results_file.as_csv(rows, separator), "text/csv", name, "csv")

    return {
        "/api/calendar": Route(calendar, _COST, takes_a_code=True),
        "/api/results": Route(results, _COST, takes_a_code=True),
    }


def _zone(query: dict[str, str]) -> tzinfo:
    """Give the reader's time zone, or their offset if we do not know the zone's name."""
    for name in (query.get("zone"), query.get("offset")):
        if name:
            with suppress(Refusal):
                return zone_named(name)
    if "zone" in query or "offset" in query:
        raise Refusal("bad_request", "zone is such as Europe/Paris, and offset such as +05:30.")
    return UTC


def _attachment(body: bytes, type: str, name: str, ending: str) -> Reply:
    """Answer with a file to save. The plain name is for browsers that take no other."""
    safe = quote(re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name[:100]), safe="")
    names = f"filename=\"four-colors.{ending}\"; filename*=UTF-8''{safe}.{ending}"
    headers = (("Content-Disposition", f"attachment; {names}"),)
    return Reply(body, f"{type}; charset=utf-8", headers=headers)
