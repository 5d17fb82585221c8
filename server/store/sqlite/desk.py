"""The operator's desk in SQLite."""

from typing import Final

from protocol.operator import Person, Ranked
from server.store.desk import KEPT, LISTED, Desk, Topic, seconds_a_round
from server.store.sqlite.database import Database

SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS posts (number INTEGER PRIMARY KEY AUTOINCREMENT, topic TEXT, body BLOB);
CREATE INDEX IF NOT EXISTS by_topic ON posts (topic, number);
CREATE TABLE IF NOT EXISTS bans (player TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS paces (player TEXT PRIMARY KEY, ms INTEGER, rounds INTEGER)
    WITHOUT ROWID;
"""

_TRIM: Final = """
DELETE FROM posts WHERE topic = ?1 AND number <= (
    SELECT number FROM posts WHERE topic = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2
)
"""
_BAN: Final = """
INSERT OR IGNORE INTO bans VALUES (?1, coalesce(
    (SELECT name FROM profiles WHERE player = ?1), (SELECT name FROM players WHERE player = ?1), ''
))
"""
_OFF_THE_BOARD: Final = """
INSERT INTO players VALUES (?, '', 'operator')
ON CONFLICT (player) DO UPDATE SET name = '', unlisted = 'operator' WHERE unlisted IS NULL
"""
_BOARD: Final = f"""
SELECT player, name, wins, losses, points, ms, rounds
FROM scores JOIN players USING (player) LEFT JOIN paces USING (player)
WHERE week = 0 AND season = (SELECT max(season) FROM seasons) AND with_bots = 1
ORDER BY points DESC, player DESC LIMIT {LISTED}
"""


class SqliteDesk(Desk):
    def __init__(self, db: Database) -> None:
        self._db = db

    async def post(self, topic: Topic, body: bytes) -> None:
        def write() -> None:
            self._db.execute("INSERT INTO posts VALUES (NULL, ?, ?)", (topic, body))
            self._db.execute(_TRIM, (topic, KEPT[topic]))

        await self._db.write(write)

    async def posts(self, topic: Topic, after: int = 0) -> list[tuple[int, bytes]]:
        query = "SELECT number, body FROM posts WHERE topic = ? AND number > ? ORDER BY number"
        return self._db.rows(query, topic, after)

    async def ban(self, player: str) -> None:
        def write() -> None:
            for query in (_BAN, _OFF_THE_BOARD, "DELETE FROM scores WHERE player = ?"):
                self._db.execute(query, (player,))

        await self._db.write(write)

    async def unban(self, player: str) -> bool:
        def write() -> bool:
            execute, row = self._db.execute, (player,)
            execute("DELETE FROM players WHERE player = ? AND unlisted = 'operator'", row)
            return bool(execute("DELETE FROM bans WHERE player = ?", row).rowcount)

        return await self._db.write(write)

    async def is_banned(self, player: str) -> bool:
        return bool(self._db.rows("SELECT 1 FROM bans WHERE player = ?", player))

    async def banned(self) -> list[Person]:
        return [
            Person(*row)
            for row in self._db.rows(f"SELECT * FROM bans ORDER BY rowid DESC LIMIT {LISTED}")
        ]

    async def board(self) -> list[Ranked]:
        return [
            Ranked(player, name, wins, losses, points, seconds_a_round(*pace))
            for player, name, wins, losses, points, *pace in self._db.rows(_BOARD)
        ]
