"""A weekly game comes back at the same hour on the clock, through summer time."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engine.refusal import Refusal


def zone_named(name: str | None) -> tzinfo:
    """Give the time zone with a name such as Europe/Paris or +05:30. With no name it is UTC."""
    try:
        if name and re.fullmatch("[+-][0-9]{2}:[0-9]{2}", name):
            return datetime.strptime(name, "%z").tzinfo or UTC
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad_message", "zone must be a time zone, such as Europe/Paris.") from None


def first_after(after: int, first: int, zone: str | None) -> int:
    """Give the first weekly repeat of `first` that is later than `after`.

    It counts from the first, so an hour that the clocks skip moves only that week's game.
    """
    at, start = first, datetime.fromtimestamp(first / 1000, zone_named(zone))
    weeks = max(0, (after - first) // (7 * 86_400_000) - 1)
    while at <= after:
        weeks += 1
        at = round((start + timedelta(weeks=weeks)).timestamp() * 1000)
    return at
