"""This describes a time zone for a calendar file, as yearly rules.

The icalendar library would list the dates on which the clocks change. Outlook ignores such a list,
and ical.js misreads it, but both follow rules such as "the last Sunday of March".
"""

from bisect import bisect_left
from calendar import monthrange
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Final, NamedTuple
from zoneinfo import ZoneInfo

from icalendar import Timezone, TimezoneDaylight, TimezoneStandard

_DAY: Final = 86_400
_YEAR: Final = 366 * _DAY
_YEARS_AHEAD: Final = 12  # in which every date falls on every day of the week
_WEEKDAYS: Final = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")


class _Shift(NamedTuple):
    """This is one change of the clocks, from one offset to another."""

    at: int  # in seconds
    before: timedelta
    after: timedelta

    @property
    def local(self) -> datetime:
        """Give what the clocks read just as they are changed."""
        return (datetime.fromtimestamp(self.at, UTC) + self.before).replace(tzinfo=None)

    def rules(self) -> set[tuple[int, int, int]]:
        """Give each rule that names this day, as a month, a week of it and a weekday."""
        day = self.local
        is_last = day.day + 7 > monthrange(day.year, day.month)[1]
        weeks = {(day.day + 6) // 7, *([-1] if is_last else [])} - {5}
        return {(day.month, week, day.weekday()) for week in weeks}


def described(zone: ZoneInfo, start: int) -> Timezone:
    """Describe a zone from `start` on, which is in seconds.

    Most zones need two rules. Where no rule fits every year, as when the clocks follow Ramadan,
    each is given only for the years that it does fit.
    """
    since, until = start - _YEAR, start + _YEARS_AHEAD * _YEAR
    # Rules that have ended are left out, or Outlook would go on following them.
    runs = [run for run in _runs(zone, since, until) if run[-1].at > start]
    component = Timezone()
    component.add("tzid", zone.key)
    offset = _offset(zone, start)
    earlier = [shift for run in runs for shift in run if shift.at <= start]
    if not earlier or max(earlier).after != offset:
        at = max(earlier).at + _DAY if earlier else since
        component.add_component(_observance(_Shift(at, offset, offset)))
    for run in runs:
        month, week, weekday = min(_shared_rules(run))
        rule = {"freq": "yearly", "bymonth": month, "byday": f"{week}{_WEEKDAYS[weekday]}"}
        ends = run[-1].at < until - _YEAR - 7 * _DAY
        end = {"until": datetime.fromtimestamp(run[-1].at, UTC)} if ends else {}
        observance = _observance(run[0])
        observance.add("rrule", rule | end)
        component.add_component(observance)
    return component


def _observance(shift: _Shift) -> TimezoneDaylight | TimezoneStandard:
    observance = TimezoneDaylight() if shift.after > shift.before else TimezoneStandard()
    observance.add("dtstart", shift.local)
    observance.add("tzoffsetfrom", shift.before)
    observance.add("tzoffsetto", shift.after)
    return observance


def _runs(zone: ZoneInfo, since: int, until: int) -> list[list[_Shift]]:
    """Group the changes of the clocks, so that one rule gives each group, year after year."""
    runs: list[list[_Shift]] = []
    for shift in _shifts(zone, since, until):
        if run := next((run for run in runs if _goes_on(run, shift)), None):
            run.append(shift)
        else:
            runs.append([shift])
    return runs


def _goes_on(run: list[_Shift], shift: _Shift) -> bool:
    last = run[-1]
    return (
        shift.local.year == last.local.year + 1
        and (shift.before, shift.after) == (last.before, last.after)
        and shift.local.time() == last.local.time()
        and bool(_shared_rules([*run, shift]))
    )


def _shared_rules(run: list[_Shift]) -> set[tuple[int, int, int]]:
    return set.intersection(*(shift.rules() for shift in run))


def _shifts(zone: ZoneInfo, since: int, until: int) -> Iterator[_Shift]:
    """Find the changes of the clocks by trying times, because `zoneinfo` does not list them."""
    samples = ((at, _offset(zone, at)) for at in range(since, until, 6 * _DAY))
    for (early, before), (late, after) in pairwise(samples):
        if before != after:
            yield _Shift(_first_with(after, zone, range(early, late + 1)), before, after)


def _first_with(offset: timedelta, zone: ZoneInfo, times: range) -> int:
    return times[bisect_left(times, True, key=lambda at: _offset(zone, at) == offset)]


def _offset(zone: ZoneInfo, at: int) -> timedelta:
    return datetime.fromtimestamp(at, zone).utcoffset() or timedelta()
