"""This module migrates a SQLite file from format 1. A new file is built, and takes its place.

So a kill or a full disk leaves the store as it was. The new file also lacks the old one's free
pages, which may hold what was deleted long ago, where no erasure could reach it.
"""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Final

import msgspec

from protocol.player import Profile, RecentRound, Stats
from server import codes
from server.admin.migration import release_1, replacing
from server.features.players.record import Board, Score
from server.formats.document import Change
from server.store import site
from server.store.clock import Clock
from server.store.errors import CannotOpen
from server.store.sqlite import file, locks
from server.store.sqlite.document_rows import apply

# The first release had none of these.
_MAY_BE_MISSING: Final = {
    "profiles": "player PRIMARY KEY, name, face, settings, stats, recent",
    "offers": "key, token, until",
    "bans": "player PRIMARY KEY, name",
    "paces": "player PRIMARY KEY, ms, rounds",
    "seen": "player PRIMARY KEY, at",
    "mail": "number, code, body",
    "posts": "number, topic, body",
}
_COPIED: Final = {
    "log": "SELECT code, seq, id, at, entry FROM log",
    "mail": "SELECT number, code, body FROM mail",
    "posts": "SELECT number, topic, body FROM posts WHERE topic = 'orders'",
}
# The bytes that a row gains as it becomes a document with indexes, rounded up from measurements.
_GROWTH: Final = {"players": 100, "profiles": 150, "scores": 60, "replays": 800}
_GROWTH_OF_A_LOG: Final = 1500
_PLAYERS: Final = """
SELECT player, at, players.name, unlisted, bans.name, ms, rounds,
    profiles.name, face, settings, stats, recent
FROM (SELECT player FROM players UNION SELECT player FROM profiles UNION SELECT player FROM bans)
LEFT JOIN seen USING (player) LEFT JOIN players USING (player) LEFT JOIN bans USING (player)
LEFT JOIN paces USING (player) LEFT JOIN profiles USING (player)
"""
_PROFILES: Final = "SELECT player, name, face, settings, stats, recent FROM profiles"
_SCORES: Final = "SELECT season, week, with_bots, wins, losses, points FROM scores WHERE player = ?"

logger = logging.getLogger("four_colors")


def migrate(path: Path) -> None:
    """Upgrade the file if it is in format 1. It is refused while any other process has it open."""
    if file.format_of(path) != 1:
        return
    try:
        locks.check_alone(path)
        lock = locks.claim(path)
    except CannotOpen as error:
        raise CannotOpen(f"{error}, and must be upgraded: stop that server first") from None
    with closing(lock), file.explained(path):
        if file.format_of(path) == 1:
            _replace(path.resolve())


def size_once_upgraded(path: Path) -> int:
    """Estimate the bytes of the file that will replace this one, which is in format 1."""
    with closing(sqlite3.connect(file.uri(path, "ro"), uri=True)) as old:
        prepare_to_read(old)
        return upgraded_size(old)


def _replace(path: Path) -> None:
    with replacing.workspace(path.parent) as folder:
        with closing(sqlite3.connect(file.uri(path, "ro"), uri=True)) as old:
            prepare_to_read(old)
            file.check_whole(old, "quick_check")
            replacing.check_room(path.parent, upgraded_size(old), f"upgrading the store {path}")
            logger.info("upgrading the store")
            write_upgraded(old, draft := folder / "draft")
        shutil.copymode(path, draft)
        replacing.give_to(path.stat(), draft)
        replacing.settle(path)  # or SQLite would apply the old file's log to the new one
        replacing.put_in_place(draft, path)


def prepare_to_read(old: sqlite3.Connection) -> None:
    """Stand in for the tables that the file lacks, before any function below reads it."""
    old.execute("PRAGMA temp_store = MEMORY")  # there may be no temporary folder
    there = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}
    for name in _MAY_BE_MISSING.keys() - there:
        old.execute(f"CREATE TEMP TABLE {name} ({_MAY_BE_MISSING[name]})")


def upgraded_size(old: sqlite3.Connection) -> int:
    """Estimate the new file's bytes, on the high side."""

    def ask(query: str) -> int:
        return int(old.execute(query).fetchone()[0])

    size = (ask("PRAGMA page_count") - ask("PRAGMA freelist_count")) * ask("PRAGMA page_size")
    size += size // 10  # the new log has an index, and its pages are less full
    size += _GROWTH_OF_A_LOG * ask("SELECT count(DISTINCT code) FROM log")
    return size + sum(each * ask(f"SELECT count(*) FROM {name}") for name, each in _GROWTH.items())


def write_upgraded(old: sqlite3.Connection, path: Path) -> None:
    """Make a store in today's format at `path`. It is not synced, and of no use if this fails."""
    path.touch(mode=0o600)  # it holds every hand
    with closing(sqlite3.connect(path)) as new:
        new.executescript(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
            f"PRAGMA cache_size = -32000; {file.SCHEMA}"
        )
        for table, query in _COPIED.items():
            rows = old.execute(query)
            marks = ", ".join("?" * len(rows.description))
            new.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
            numbers = old.execute("SELECT * FROM sqlite_sequence WHERE name IN ('mail', 'posts')")
            new.execute("DELETE FROM sqlite_sequence")
            new.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", numbers)
        apply(new.execute, _documents(old))
        new.commit()


def _documents(db: sqlite3.Connection) -> Iterator[Change]:
    """Yield a document for all that the old file keeps outside its logs, and for each log."""
    (season,) = db.execute("SELECT max(season) FROM seasons").fetchone()
    yield site.Site(codes.new_seed(), season).saved_as(site.ID)
    yield from players(db)
    replays = release_1.Replays()
    for id, *profile in db.execute(_PROFILES):
        replays.note(id, _profile(*profile))
    for id, until, replay in db.execute("SELECT id, keep_until, file FROM replays"):
        yield replays.document(id, replay, until)
    for key, token, until in db.execute("SELECT key, token, until FROM offers"):
        yield release_1.offer(key, token, until)
    for number, body in db.execute("SELECT number, body FROM posts WHERE topic = 'reports'"):
        yield release_1.report(number, body)
    for (code,) in db.execute("SELECT DISTINCT code FROM log"):
        entries = db.execute("SELECT entry FROM log WHERE code = ? ORDER BY seq", (code,))
        yield release_1.summary(code, [entry for (entry,) in entries], Clock().now())


def players(db: sqlite3.Connection) -> Iterator[Change]:
    """Yield the record of each player who has a score, a profile or a ban in the old file."""
    for id, seen, listed_as, unlisted, banned_as, ms, rounds, *profile in db.execute(_PLAYERS):
        yield release_1.player(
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
