"""From a SQLite file in format 1. It is one transaction, so a kill leaves the file as it was."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Final

import msgspec

from protocol.player import Profile, RecentRound, Stats
from server import codes, site
from server.documents import Change
from server.migration import documents
from server.players.record import Board, Score
from server.store.clock import Clock
from server.store.errors import CannotOpen
from server.store.sqlite import file
from server.store.sqlite.documents import apply

# The first release had none of these.
_MAY_BE_MISSING: Final = {
    "profiles": "player PRIMARY KEY, name, face, settings, stats, recent",
    "offers": "key, token, until",
    "bans": "player PRIMARY KEY, name",
    "paces": "player PRIMARY KEY, ms, rounds",
    "seen": "player PRIMARY KEY, at",
    "clubs": "code",
}
_REPLACED: Final = (
    *_MAY_BE_MISSING,
    "old_log",
    "tables",
    "seasons",
    "players",
    "scores",
    "replays",
)
_PLAYERS: Final = """
SELECT player, at, players.name, unlisted, bans.name, ms, rounds,
    profiles.name, face, settings, stats, recent
FROM (SELECT player FROM players UNION SELECT player FROM profiles UNION SELECT player FROM bans)
LEFT JOIN seen USING (player) LEFT JOIN players USING (player) LEFT JOIN bans USING (player)
LEFT JOIN paces USING (player) LEFT JOIN profiles USING (player)
"""
_SCORES: Final = "SELECT season, week, with_bots, wins, losses, points FROM scores WHERE player = ?"

logger = logging.getLogger("four_colors")


def migrate(path: Path) -> None:
    if file.format_of(path) != 1:
        return
    try:
        lock = file.claim(path)
    except CannotOpen as error:
        raise CannotOpen(f"{error}, and must be upgraded: stop that server first") from None
    with closing(lock), file.explained(path), closing(sqlite3.connect(path)) as db:
        if db.execute("PRAGMA user_version").fetchone() == (1,):
            file.check_whole(db, "quick_check")
            logger.info("upgrading the store")
            _rewrite(db)


def _rewrite(db: sqlite3.Connection) -> None:
    # Free pages may hold what was deleted long ago, which no erasure could reach.
    db.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA secure_delete = ON")
    db.executescript(f"BEGIN IMMEDIATE; ALTER TABLE log RENAME TO old_log; {file.SCHEMA}")
    db.execute("INSERT INTO log SELECT * FROM old_log")
    for name, columns in _MAY_BE_MISSING.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
    apply(db.execute, _documents(db))
    db.execute("DELETE FROM posts WHERE topic != 'orders'")
    for name in _REPLACED:
        db.execute(f"DROP TABLE {name}")
    db.commit()


def _documents(db: sqlite3.Connection) -> Iterator[Change]:
    (season,) = db.execute("SELECT max(season) FROM seasons").fetchone()
    yield site.Site(codes.new_seed(), season).saved_as(site.ID)
    yield from _players(db)
    for id, until, replay in db.execute("SELECT id, keep_until, file FROM replays"):
        yield documents.replay(id, replay, until)
    for key, token, until in db.execute("SELECT key, token, until FROM offers"):
        yield documents.offer(key, token, until)
    for number, body in db.execute("SELECT number, body FROM posts WHERE topic = 'reports'"):
        yield documents.report(number, body)
    for (code,) in db.execute("SELECT DISTINCT code FROM log"):
        entries = db.execute("SELECT entry FROM log WHERE code = ? ORDER BY seq", (code,))
        yield documents.summary(code, [entry for (entry,) in entries], Clock().now())


def _players(db: sqlite3.Connection) -> Iterator[Change]:
    for id, seen, listed_as, unlisted, banned_as, ms, rounds, *profile in db.execute(_PLAYERS):
        yield documents.player(
            id,
            seen=seen,
            listed_as=listed_as,
            unlisted=unlisted,
            banned_as=banned_as,
            profile=None if profile[0] is None else _profile(*profile),
            scores={
                Board(season, week, bool(with_bots)): Score(*figures)
                for season, week, with_bots, *figures in db.execute(_SCORES, (id,))
            },
            timed_ms=ms,
            timed_rounds=rounds,
        )


def _profile(name: str, face: int, settings: str, stats: bytes, recent: bytes) -> Profile:
    rounds = msgspec.json.decode(recent, type=tuple[RecentRound, ...])
    return Profile(name, face, settings, msgspec.json.decode(stats, type=Stats), rounds)
