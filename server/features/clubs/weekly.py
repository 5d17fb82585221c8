"""A weekly game comes back at the same hour on the clock, through summer time."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engine.refusal import Refusal


def first_after(after: int, first: int, zone: str | None) -> int:
    """Give the first weekly repeat of `first` that is later than `after`.

    It counts from the first, so an hour that the clocks skip moves only that week's game.
    """
    try:
        place = ZoneInfo(zone) if zone else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad_message", "zone must be a time zone, such as Europe/Paris.") from None
    at, start = first, datetime.fromtimestamp(first / 1000, place)
    weeks = max(0, (after - first) // (7 * 86_400_000) - 1)
    while at <= after:
        weeks += 1
        at = round((start + timedelta(weeks=weeks)).timestamp() * 1000)
    return at
