"""These pure functions keep a player's daily deals, their streak and their steps up the ladder."""

from datetime import UTC, date, datetime, timedelta
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.solo import DailyResult, Progress
from server.features.players import ladder_prizes
from server.features.players.record import PlayerRecord
from server.game.table.ladder import LADDER
from server.game.table.record import Outcome, RoundRecord

_TRIES_KEPT: Final = 3
_DAYS_KEPT: Final = 4
_FURTHEST_ZONES: Final = (-12, 0, 14)  # in hours from UTC


def _todays(now: int) -> list[str]:
    """List the dates that are today somewhere in the world."""
    moment = datetime.fromtimestamp(now // 1000, UTC)
    return [(moment + timedelta(hours=hours)).date().isoformat() for hours in _FURTHEST_ZONES]


def checked_day(day: str | None, now: int) -> str:
    """Give the day that was asked for, or today in UTC. Refuse one that is today nowhere."""
    todays = _todays(now)
    if day is not None and day not in todays:
        raise Refusal("bad_day", f"It is {todays[1]} in UTC, and that day is today nowhere.")
    return day or todays[1]


def progress(player: PlayerRecord, day: str, now: int) -> Progress | None:
    """Give their progress on that day, or if the device's date is wrong, on today's in UTC."""
    if not day:
        return None
    day = day if day in _todays(now) else checked_day(None, now)
    daily = player.dailies.get(day, DailyResult())
    faces = ladder_prizes.faces(player)
    return Progress(day, daily, streak(player, day), player.steps_won, len(LADDER), faces)


def trying(player: PlayerRecord, day: str, id: str = "") -> PlayerRecord:
    """Count a try at a day's deal. It counts from the deal, so giving up does not hide it.

    Its `id` is remembered until its table exists, so a failure in between costs no second try.
    """
    was, mark = player.dailies.get(day, DailyResult()), f"{day} {id}"
    if was.solved or (was.tries and mark in player.last_tries):
        return player
    if id:
        player = player.but(last_tries=(*player.last_tries, mark)[-_TRIES_KEPT:])
    return _with(player, day, structs.replace(was, tries=was.tries + 1))


def dealt(player: PlayerRecord, day: str, id: str) -> PlayerRecord:
    """Forget a try's `id` once it has a table, because any other table is then another try."""
    return player.but(last_tries=tuple(one for one in player.last_tries if one != f"{day} {id}"))


def after(player: PlayerRecord, round: RoundRecord, own: Outcome) -> PlayerRecord:
    """Give the record with a finished daily deal or step of the ladder counted."""
    if round.challenge:
        earned = int(own.won) if own.stars is None else own.stars  # release 2.0.0 gave none
        return ladder_prizes.after(player, round.challenge, earned)
    if not round.day or (was := player.dailies.get(round.day, DailyResult(1))).solved:
        return player
    player = _with(player, round.day, DailyResult(was.tries, own.won, was.hints or own.hinted))
    return _with_a_day_won(player, round.day) if own.won else player


def _with_a_day_won(player: PlayerRecord, day: str) -> PlayerRecord:
    """Add a day to the last two streaks. After a journey, days can be won out of order."""
    runs = [run for run in (player.earlier_streak, player.streak, (day, 1)) if run]
    spans = sorted((_number(last) - days + 1, _number(last)) for last, days in runs)
    joined = spans[:1]
    for first, last in spans[1:]:
        if first <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    *earlier, latest = ((date.fromordinal(b).isoformat(), b - a + 1) for a, b in joined)
    return player.but(streak=latest, earlier_streak=earlier[-1] if earlier else None)


def _number(day: str) -> int:
    return date.fromisoformat(day).toordinal()


def streak(player: PlayerRecord, today: str) -> int:
    """Give how many days in a row they have solved. It lasts until a whole day passes unsolved."""
    yesterday = (date.fromisoformat(today) - timedelta(days=1)).isoformat()
    return player.streak[1] if player.streak and player.streak[0] >= yesterday else 0


def _with(player: PlayerRecord, day: str, result: DailyResult) -> PlayerRecord:
    return player.but(dailies=dict(sorted((player.dailies | {day: result}).items())[-_DAYS_KEPT:]))
