"""This route gives a club's next game as a calendar file, with the club's link and no token."""

from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Final
from zoneinfo import ZoneInfo

from websockets.http11 import Request

from engine.refusal import Refusal
from server import codes
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.settings import Settings
from server.store.documents import Documents
from server.web.http.route import Reply, Route, Routes
from server.web.origins import header

_LASTS: Final = timedelta(hours=1)
_ZONE_DESCRIBED_FOR: Final = timedelta(days=3 * 365)


def routes(documents: Documents, settings: Settings) -> Routes:
    calendar = partial(_calendar, documents, settings)
    return {"/api/calendar": Route(calendar, cost=20, takes_a_code=True)}


async def _calendar(
    documents: Documents, settings: Settings, request: Request, query: dict[str, str]
) -> Reply:
    code = codes.read_code(query.get("club", ""), codes.CLUB_CODE_LENGTH)
    club = await documents.get(ClubSummary, log_of(code)) if code else None
    if not club or club.code != code or not club.next_game:
        raise Refusal("not_found", "There is no next game in a club with that code.")
    base = settings.public_url or header(request, "X-Link") or f"http://{header(request, 'Host')}/"
    if not (base.startswith(("http://", "https://")) and base.isascii() and base.isprintable()):
        raise Refusal("bad_request", "X-Link must be the page's address.")
    name = ("Content-Disposition", 'attachment; filename="four-colors.ics"')
    link = f"{base.partition('?')[0]}?club={code}"
    return Reply(_file(club, link), "text/calendar; charset=utf-8", headers=(name,))


def _file(club: ClubSummary, link: str) -> bytes:
    from icalendar import Calendar, Event  # the library costs megabytes to load

    game = club.next_game
    assert game
    zone = ZoneInfo(game.zone) if game.weekly and game.zone else UTC
    start = datetime.fromtimestamp(game.at // 1000, zone)
    event, calendar = Event(), Calendar()
    # One id for each club, so that a new time replaces the old one.
    event.add("uid", f"{codes.hashed(log_of(club.code))}@four-colors")
    event.add("dtstamp", datetime.fromtimestamp(club.used // 1000, UTC))
    event.add("dtstart", start)
    event.add("duration", _LASTS)
    event.add("summary", club.title)
    event.add("description", link)
    event.add("url", link)
    if game.weekly:
        event.add("rrule", {"freq": "weekly"})
    calendar.add("prodid", "-//Four Colors//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    calendar.add_missing_timezones(start.date() - timedelta(1), start.date() + _ZONE_DESCRIBED_FOR)
    return bytes(calendar.to_ical())
