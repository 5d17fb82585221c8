"""This writes a club's next game as an iCalendar file. It is imported only on first use."""

from datetime import UTC, datetime, timedelta
from typing import Final
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event

from server import codes
from server.features.clubs import zone_rules
from server.features.clubs.weekly import zone_named
from server.game.club.kind import log_of
from server.game.club.state import Club

_LASTS: Final = timedelta(hours=1)
_WEEK: Final = timedelta(weeks=1)
_SEQUENCE_BEGAN: Final = 1_700_000_000  # in seconds; a sequence number must fit in 31 bits


def calendar_file(club: Club, link: str) -> bytes:
    """Give the file for a club that has a next game."""
    game = club.next_game
    assert game
    event, calendar = Event(), Calendar()
    calendar.add("prodid", "-//Four Colors//EN")
    calendar.add("version", "2.0")
    # A calendar replaces an event that has the same id and a lower sequence number. Ours follows
    # the clock, so it rises even after a game was called off, or a back-up was restored.
    event.add("uid", f"{codes.hashed(log_of(club.key))}@four-colors")
    event.add("sequence", max(0, club.at // 1000 - _SEQUENCE_BEGAN))
    event.add("dtstamp", datetime.fromtimestamp(club.at // 1000, UTC))
    if game.weekly and isinstance(zone := zone_named(game.zone), ZoneInfo):
        # The hour is the first game's, because the clocks may skip it in this very week.
        first = datetime.fromtimestamp(game.first // 1000, zone).replace(tzinfo=None)
        weeks = round(timedelta(milliseconds=game.at - game.first) / _WEEK)
        event.add("dtstart", first + weeks * _WEEK, {"tzid": zone.key})
        calendar.add_component(zone_rules.described(zone, game.at // 1000))
    else:
        event.add("dtstart", datetime.fromtimestamp(game.at // 1000, UTC))
    event.add("duration", _LASTS)
    event.add("summary", club.title)
    event.add("description", link)
    event.add("url", link)
    if game.weekly:
        event.add("rrule", {"freq": "weekly"})
    calendar.add_component(event)
    return bytes(calendar.to_ical())
