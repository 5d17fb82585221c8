"""The leaderboard and the replays in SQLite."""

import asyncio
from typing import Final

from server.store.records import (
    ALL_TIME,
    TOP,
    Board,
    By,
    Records,
    Standing,
    Standings,
    boards_for,
    ranked,
    same_name,
    week_of,
)
from server.store.sqlite.database import Database
from server.table.outcome import Outcome

SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS seasons (season INTEGER PRIMARY KEY);
INSERT OR IGNORE INTO seasons VALUES (1);
CREATE TABLE IF NOT EXISTS players (
    player TEXT PRIMARY KEY, name TEXT NOT NULL, unlisted TEXT
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS scores (
    player TEXT NOT NULL, season INTEGER NOT NULL, week INTEGER NOT NULL,
    with_bots INTEGER NOT NULL, wins INTEGER NOT NULL, losses INTEGER NOT NULL,
    points INTEGER NOT NULL, PRIMARY KEY (player, season, week, with_bots)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_points ON scores (week, season, with_bots, points);
CREATE INDEX IF NOT EXISTS by_wins ON scores (week, season, with_bots, wins);
CREATE TABLE IF NOT EXISTS replays (
    id TEXT NOT NULL UNIQUE, keep_until INTEGER NOT NULL, file BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS by_age ON replays (keep_until);
"""

_NAME: Final = """
INSERT INTO players VALUES (?, ?, NULL)
ON CONFLICT DO UPDATE SET name = excluded.name WHERE unlisted IS NULL
"""
# A loss names no indexed column, which spares both indexes.
_WIN: Final = """
INSERT INTO scores VALUES (?, ?, ?, ?, 1, 0, ?)
ON CONFLICT DO UPDATE SET wins = wins + 1, points = points + excluded.points
"""
_LOSS: Final = (
    "INSERT INTO scores VALUES (?, ?, ?, ?, 0, 1, ?) ON CONFLICT DO UPDATE SET losses = losses + 1"
)
_BOARD: Final = "season = ? AND week = ? AND with_bots = ?"
_ROWS: Final = f"""
SELECT player, name, wins, losses, points FROM scores JOIN players USING (player) WHERE {_BOARD}
"""
_OLD: Final = (
    """DELETE FROM replays WHERE rowid IN (
        SELECT rowid FROM replays WHERE keep_until <= ? LIMIT 200)""",
    """DELETE FROM scores WHERE (player, season, week, with_bots) IN (
        SELECT player, season, week, with_bots FROM scores
        WHERE week > ? AND week < ? LIMIT 200)""",
)


class SqliteRecords(Records):
    def __init__(self, db: Database) -> None:
        self._db = db

    def keep(self, outcome: Outcome, at: int) -> None:
        """Called inside the transaction that stores the round's last entry."""
        execute, season, boards = self._db.execute, self._season(), boards_for(outcome, at)
        if outcome.replay_id:
            row = (outcome.replay_id, outcome.keep_until, outcome.replay)
            execute("REPLACE INTO replays VALUES (?, ?, ?)", row)
        for credit in outcome.credits:
            if execute(_NAME, (credit.player, credit.name)).rowcount:
                for board in boards:
                    figures = (credit.player, season, board.week, board.with_bots, credit.points)
                    execute(_WIN if credit.won else _LOSS, figures)

    async def standings(self, board: Board, by: By, player: str) -> Standings:
        rows, season = self._db.rows, self._season()
        which = (season, board.week, board.with_bots)
        column = {"points": "points", "wins": "wins"}[by]
        top = rows(f"{_ROWS} ORDER BY {column} DESC, player DESC LIMIT {TOP}", *which)
        found = Standings(season, ranked(top, by, player))
        for _, *figures in rows(f"{_ROWS} AND player = ?", *which, player):
            you = found.you = Standing(1, *figures, you=True)  # type: ignore[misc]
            ahead = f"SELECT count(*) FROM scores WHERE {_BOARD} AND {column} > ?"
            you.rank += rows(ahead, *which, getattr(you, by))[0][0]
        for (unlisted,) in rows("SELECT unlisted FROM players WHERE player = ?", player):
            found.unlisted = unlisted
        return found

    async def set_listed(self, player: str, listed: bool) -> None:
        with self._db.transaction():
            if listed:
                self._db.execute(
                    "DELETE FROM players WHERE player = ? AND unlisted = 'self'", (player,)
                )
            else:
                self._unlist(player, "self")

    async def remove(self, name: str) -> int:
        listed = self._db.rows("SELECT player, name FROM players WHERE unlisted IS NULL")
        players = [player for player, shown in listed if same_name(shown, name)]
        for player in players:  # one at a time, so that a running server is never locked out
            with self._db.transaction():
                self._unlist(player, "operator")
        return len(players)

    async def new_season(self) -> int:
        with self._db.transaction():
            self._db.execute("INSERT INTO seasons VALUES (NULL)")
        return self._season()

    async def replay(self, id: str, now: int) -> bytes | None:
        rows = self._db.rows("SELECT file FROM replays WHERE id = ? AND keep_until > ?", id, now)
        return rows[0][0] if rows else None

    async def expire(self, now: int) -> None:
        for query, values in zip(_OLD, ((now,), (ALL_TIME, week_of(now))), strict=True):
            while True:
                with self._db.transaction():
                    deleted = self._db.execute(query, values).rowcount
                if not deleted:
                    break
                await asyncio.sleep(0)

    def _season(self) -> int:
        return int(self._db.rows("SELECT max(season) FROM seasons")[0][0])

    def _unlist(self, player: str, by: str) -> None:
        query = "UPDATE players SET name = '', unlisted = ? WHERE player = ? AND unlisted IS NULL"
        self._db.execute(query, (by, player))
        self._db.execute("DELETE FROM scores WHERE player = ?", (player,))
