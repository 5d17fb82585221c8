"""Players' profiles in SQLite."""

from typing import Final

import msgspec

from protocol.player import Profile, RecentRound, Stats
from server.store.players import RECENT_ROUNDS, Players
from server.store.sqlite.database import Database
from server.table.record import RoundRecord

SCHEMA: Final = """
CREATE TABLE IF NOT EXISTS profiles (
    player TEXT NOT NULL UNIQUE, name TEXT NOT NULL, face INTEGER NOT NULL,
    settings TEXT NOT NULL, stats BLOB NOT NULL, recent BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS offers (key TEXT PRIMARY KEY, token BLOB, until INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_offer_end ON offers (until);
"""

_SAVE: Final = """
INSERT INTO profiles VALUES (?1, ?2, ?3, ?4, ?5, '[]') ON CONFLICT (player)
DO UPDATE SET name = ?2, face = ?3, settings = ?4, stats = CASE WHEN ?6 THEN ?5 ELSE stats END
"""


class SqlitePlayers(Players):
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self, record: RoundRecord, at: int) -> None:
        """Called inside the transaction that stores the round's last entry."""
        for played in record.played:
            if was := self._read(played.player):
                stats = was.stats.after(played.won, played.points, played.final)
                recent = [*filter(None, [record.as_recent(played, at)]), *was.recent]
                row = (*map(msgspec.json.encode, (stats, recent[:RECENT_ROUNDS])), played.player)
                self._db.execute("UPDATE profiles SET stats = ?, recent = ? WHERE player = ?", row)

    async def profile(self, player: str) -> Profile | None:
        return self._read(player)

    async def save(self, player: str, profile: Profile, now: int, *, reset_stats: bool) -> None:
        def write() -> None:
            execute, name, stats = (
                self._db.execute,
                profile.name,
                msgspec.json.encode(profile.stats),
            )
            execute(_SAVE, (player, name, profile.face, profile.settings, stats, reset_stats))
            if name:
                execute(
                    "UPDATE players SET name = ? WHERE player = ? AND unlisted IS NULL",
                    (name, player),
                )
            execute("REPLACE INTO seen VALUES (?, ?)", (player, now))

        await self._db.write(write)

    async def offer(self, key: str, sealed_token: bytes, until: int) -> None:
        await self._db.change("REPLACE INTO offers VALUES (?, ?, ?)", key, sealed_token, until)

    async def claim(self, key: str, now: int) -> bytes | None:
        rows = self._db.rows("SELECT token FROM offers WHERE key = ? AND until > ?", key, now)
        won = rows and await self._db.change("DELETE FROM offers WHERE key = ?", key)
        return rows[0][0] if won else None

    def _read(self, player: str) -> Profile | None:
        query = "SELECT name, face, settings, stats, recent FROM profiles WHERE player = ?"
        for name, face, settings, stats, recent in self._db.rows(query, player):
            rounds = msgspec.json.decode(recent, type=tuple[RecentRound, ...])
            return Profile(name, face, settings, Stats(**msgspec.json.decode(stats)), rounds)
        return None
