"""The leaderboard and the replays in SQLite."""

import asyncio
from functools import partial
from typing import Final

from server.store.records import (
    ALL_TIME,
    SEASONS_KEPT,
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
from server.store.sqlite import desk, players
from server.store.sqlite.database import STEP_ROWS, Database
from server.table.record import RoundRecord

SCHEMA: Final = f"""{players.SCHEMA}{desk.SCHEMA}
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
CREATE TABLE IF NOT EXISTS seen (player TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_last_seen ON seen (at);
"""

_NAME: Final = """
INSERT INTO players VALUES (?1, coalesce(
    (SELECT name FROM profiles WHERE player = ?1 AND name != ''), ?2
), NULL)
ON CONFLICT (player) DO UPDATE SET name = excluded.name WHERE unlisted IS NULL
"""
# A loss names no indexed column, which spares both indexes.
_WIN: Final = """
INSERT INTO scores VALUES (?, ?, ?, ?, 1, 0, ?)
ON CONFLICT (player, season, week, with_bots)
DO UPDATE SET wins = wins + 1, points = points + excluded.points
"""
_LOSS: Final = """
INSERT INTO scores VALUES (?, ?, ?, ?, 0, 1, ?)
ON CONFLICT (player, season, week, with_bots) DO UPDATE SET losses = losses + 1
"""
_PACE: Final = """
INSERT INTO paces VALUES (?1, ?2, 1)
ON CONFLICT (player) DO UPDATE SET ms = ms + ?2, rounds = rounds + 1
"""
_SEEN: Final = "REPLACE INTO seen VALUES (?, ?)"
_UNLIST: Final = """
INSERT INTO players VALUES (?, '', ?)
ON CONFLICT (player) DO UPDATE SET name = '', unlisted = excluded.unlisted WHERE unlisted IS NULL
"""
_ROWS: Final = """
SELECT player, players.name, wins, losses, points, face
FROM scores JOIN players USING (player) LEFT JOIN profiles USING (player)
"""
_NEVER_SEEN: Final = f"""
INSERT OR IGNORE INTO seen SELECT player, 0 FROM players
WHERE player > ? AND unlisted IS NULL ORDER BY player LIMIT {STEP_ROWS}
"""
_SCORE_KEY: Final = "player, season, week, with_bots"
_LAST_PLAYER: Final = "\U0010ffff"
_DELETED_AT_ONCE: Final = 50


class SqliteRecords(Records):
    def __init__(self, db: Database) -> None:
        self._db = db
        self.players: players.SqlitePlayers = players.SqlitePlayers(db)
        self.desk = desk.SqliteDesk(db)
        self._all_seen = False

    def keep(self, record: RoundRecord, at: int) -> None:
        """Called inside the transaction that stores the round's last entry."""
        execute, season, boards = self._db.execute, self._season(), boards_for(record, at)
        if record.replay_id:
            row = (record.replay_id, record.keep_until, record.replay)
            execute("REPLACE INTO replays VALUES (?, ?, ?)", row)
        self.players.count(record, at)
        for credit in record.credits:
            execute(_SEEN, (credit.player, at))
            if execute(_NAME, (credit.player, credit.name)).rowcount:
                if record.took_ms:
                    execute(_PACE, (credit.player, record.took_ms))
                for board in boards:
                    figures = (credit.player, season, board.week, board.with_bots, credit.points)
                    execute(_WIN if credit.won else _LOSS, figures)

    async def standings(self, board: Board, by: By, player: str) -> Standings:
        rows, season = self._db.rows, self._season()
        which = f"season = {season} AND week = {board.week:d} AND with_bots = {board.with_bots:d}"
        column = {"points": "points", "wins": "wins"}[by]
        top = rows(f"{_ROWS} WHERE {which} ORDER BY {column} DESC, player DESC LIMIT {TOP}")
        found = Standings(season, ranked(top, by, player))
        for _, *figures in rows(f"{_ROWS} WHERE {which} AND player = ?", player):
            you = found.you = Standing(1, *figures, you=True)  # type: ignore[misc]
            own = (getattr(you, by), _LAST_PLAYER)
            you.rank += await self._db.count(f"scores WHERE {which}", f"{column}, player", own)
        for (unlisted,) in rows("SELECT unlisted FROM players WHERE player = ?", player):
            found.unlisted = unlisted
        return found

    async def set_listed(self, player: str, listed: bool, now: int) -> None:
        def unlist() -> None:
            self._unlist(player, "self")
            self._db.execute(_SEEN, (player, now))

        if listed:
            query = "DELETE FROM players WHERE player = ? AND unlisted = 'self'"
            await self._db.change(query, player)
        else:
            await self._db.write(unlist)

    async def erase(self, player: str) -> None:
        await self._db.write(partial(self._forget, player))

    async def remove(self, name: str) -> int:
        listed = self._db.rows("SELECT player, name FROM players WHERE unlisted IS NULL")
        found = [player for player, shown in listed if same_name(shown, name)]
        for player in found:  # one at a time, so that a running server is never locked out
            await self._db.write(partial(self._unlist, player, "operator"))
        return len(found)

    async def new_season(self) -> int:
        await self._db.change("INSERT INTO seasons VALUES (NULL)")
        return self._season()

    async def replay(self, id: str, now: int) -> bytes | None:
        rows = self._db.rows("SELECT file FROM replays WHERE id = ? AND keep_until > ?", id, now)
        return rows[0][0] if rows else None

    async def expire(self, now: int) -> None:
        await self._delete("replays", "rowid", "keep_until <= ?", now)
        await self._delete("offers", "key", "until <= ?", now)
        await self._delete("scores", _SCORE_KEY, "week > ? AND week < ?", ALL_TIME, week_of(now))
        past = self._season() - SEASONS_KEPT
        await self._delete("scores", _SCORE_KEY, "week = ? AND season <= ?", ALL_TIME, past)

    async def trim(self, players: int, replays: int) -> None:
        db = self._db
        await self._delete(
            "replays", "rowid", "rowid <= (SELECT max(rowid) FROM replays) - ?", replays
        )
        if not self._all_seen:  # version 1.0 kept no dates, so its players count as the oldest
            async for after, _ in db.steps("players WHERE unlisted IS NULL", "player", ("",)):
                await db.change(_NEVER_SEEN, *after)
            self._all_seen = True
        excess = await db.count("seen WHERE 1", "player", ("",)) - players
        for left in range(excess, 0, -_DELETED_AT_ONCE):
            await db.write(partial(self._forget_oldest, min(left, _DELETED_AT_ONCE)))
            await asyncio.sleep(0)

    async def _delete(self, table: str, key: str, condition: str, *values: object) -> None:
        """A few at a time, with moves in between."""
        some = f"SELECT {key} FROM {table} WHERE {condition} LIMIT {_DELETED_AT_ONCE}"
        query = f"DELETE FROM {table} WHERE ({key}) IN ({some})"
        while await self._db.change(query, *values):  # noqa: ASYNC110
            await asyncio.sleep(0)

    def _forget_oldest(self, count: int) -> None:
        for (player,) in self._db.rows("SELECT player FROM seen ORDER BY at LIMIT ?", count):
            self._forget(player)

    def _forget(self, player: str) -> None:
        execute, row = self._db.execute, (player,)
        execute("DELETE FROM players WHERE player = ? AND unlisted IS NOT 'operator'", row)
        for table in ("scores", "seen", "profiles", "paces"):
            execute(f"DELETE FROM {table} WHERE player = ?", row)

    def _season(self) -> int:
        return int(self._db.rows("SELECT max(season) FROM seasons")[0][0])

    def _unlist(self, player: str, by: str) -> None:
        self._db.execute(_UNLIST, (player, by))
        self._db.execute("DELETE FROM scores WHERE player = ?", (player,))
