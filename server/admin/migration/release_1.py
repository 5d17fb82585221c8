"""These functions make today's documents from what format 1 kept in other ways.

The migrations of SQLite and of Redis read the old data, and both come here with it.
"""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import structs

from protocol.operator import Complaint
from protocol.player import Profile
from server.features.players.devices import Offer
from server.features.players.record import Board, PlayerRecord, Score, Unlisted
from server.features.players.reports import StoredReport
from server.formats.document import Change, LogSummary
from server.formats.entries import UnreadableLog
from server.game.club.kind import CLUB_LOG, LOG_PREFIX
from server.game.club.summary import ClubSummary
from server.game.roster.older import alias
from server.game.table.log import TABLE_LOG
from server.game.table.record import StoredReplay
from server.game.table.summary import TableSummary


def player(
    id: str,
    *,
    seen: int | None,
    listed_as: str | None,
    unlisted: Unlisted | None,
    banned_as: str | None,
    profile: Profile | None,
    scores: dict[Board, Score],
    timed_ms: int | None,
    timed_rounds: int | None,
) -> Change:
    """Make a player's record from their profile, scores, ban and pace."""
    banned = banned_as is not None
    record = PlayerRecord(
        seen or 0,
        last_name_used=listed_as or banned_as or "",
        scores=scores,
        timed_rounds=timed_rounds or 0,
        timed_ms=timed_ms or 0,
        established=True,
        unlisted=None if banned and unlisted == "operator" else unlisted,  # the ban had set it
        banned_at=int(banned),
    )
    if profile:
        record = record.but(**structs.asdict(profile)).but(settings=_settings(profile.settings))
    return record.saved_as(id)


def _settings(text: str) -> str:
    """Take the lists of games and clubs out of a player's settings.

    The page kept its own lists there, with other people's names in them.
    """
    with suppress(msgspec.DecodeError, RecursionError):
        settings = msgspec.json.decode(text, type=dict)
        if settings.get("version") == 1:
            kept = {name: one for name, one in settings.items() if name not in ("games", "clubs")}
            return msgspec.json.encode(kept).decode()
    return text


def summary(code: str, entries: Sequence[bytes], now: int) -> Change:
    """Make the summary of a table or a club from its log.

    A log that cannot be read is kept until it expires, as it would have been.
    """
    is_club = code.startswith(LOG_PREFIX)
    found: LogSummary
    try:
        if is_club:
            club = CLUB_LOG.load([CLUB_LOG.decode(entry) for entry in entries])
            found = ClubSummary.of(club, club.at, due=0 if club.tables else None)
        else:
            table = TABLE_LOG.load([TABLE_LOG.decode(entry) for entry in entries])
            found = TableSummary.of(table, table.at, due=None if table.policy.private else 0)
    except UnreadableLog:
        found = (ClubSummary if is_club else TableSummary)(used=now)
    # Its older entries also name people who have come and gone.
    players = {
        id.decode() for entry in entries for id in re.findall(rb'"player":"(\w{32})"', entry)
    }
    gone = players - {who.player for who in found.people}
    return structs.replace(found, named=tuple(sorted({*found.named, *gone}))).saved_as(code)


class Replays:
    """This makes the replays' documents, once it has been shown every profile.

    A replay's file has no ids, so its people are known by their aliases, which namesakes can share.
    But a profile lists its last rounds, and in those the seat gets the player's own id.
    """

    def __init__(self) -> None:
        self._owners: dict[tuple[str, str], str] = {}  # by replay and alias

    def note(self, player: str, profile: Profile) -> None:
        known_as = alias(profile.name, profile.face)
        for round in profile.recent:
            seat = (round.replay, known_as)
            if self._owners.setdefault(seat, player) != player:
                self._owners[seat] = known_as  # both played in it, so either may have sat there

    def document(self, id: str, file: bytes, until: int) -> Change:
        seats = {}
        for seat, who in enumerate(msgspec.json.decode(zlib.decompress(file))["players"]):
            if who and "bot" not in who:
                known_as = alias(who["name"], who.get("face"))
                seats[self._owners.get((id, known_as), known_as)] = seat
        return StoredReplay(file, until, seats=seats).saved_as(id)


def offer(id: str, sealed_token: bytes, until: int) -> Change:
    return Offer(sealed_token, until).saved_as(id)


def report(number: int, body: bytes) -> Change:
    return StoredReport(msgspec.json.decode(body, type=Complaint)).saved_as(f"{number:012x}")
