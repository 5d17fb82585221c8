"""This module copies Redis as it was at one moment, while its nodes go on writing.

While a back-up's lease lasts, the store's scripts preserve each key before they first change it
(`server/store/redis/scripts.py`). A key is read from there if it is there. So however often and
however late it is read, it gives what it held when the lease began.
"""

import sqlite3
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Final

import msgspec

from server import codes
from server.admin.backup import files
from server.admin.backup.redis_session import DATA, Session, session
from server.formats.entries import UnreadableLog
from server.game.club.kind import CLUB_LOG
from server.settings import Settings
from server.store.errors import CannotOpen, StoreDown
from server.store.redis import FORMAT, check_format, number_of, scripts
from server.store.sqlite import file

LEASE_MS = 15_000

# It begins with a removal, so that it runs on a full Redis. Gives the time.
_BEGIN: Final = """
local backups, kept, lease = ARGV[1] .. 'backups', ARGV[2], ARGV[3]
local all = {kept}
for other in string.gmatch(redis.call('GET', backups) or '', '%S+') do
  if redis.call('EXISTS', other) == 1 then all[#all + 1] = other end
end
redis.call('DEL', backups)
redis.call('HSET', kept, '', cmsgpack.pack({}))
redis.call('PEXPIRE', kept, lease)
redis.call('SET', backups, table.concat(all, ' '), 'PX', lease)
return redis.call('TIME')[1]
"""
# Renews the lease, and reads as many of the keys as take about a millisecond.
_READ: Final = f"""{scripts.CONTENTS}
local backups, kept, lease = ARGV[1] .. 'backups', ARGV[2], ARGV[3]
if redis.call('GET', ARGV[1] .. 'format') ~= '{FORMAT}'
  or not string.find(redis.call('GET', backups) or '', kept, 1, true)
  or redis.call('PEXPIRE', kept, lease) == 0
then return false end
redis.call('PEXPIRE', backups, lease)
local found, cost = {{}}, 0
for i = 4, #ARGV do
  local preserved = redis.call('HGET', kept, ARGV[i])
  local flat = preserved and cmsgpack.unpack(preserved) or contents(ARGV[i])
  found[#found + 1] = flat
  for _, value in ipairs(flat) do cost = cost + 300 + #value end
  if cost > 150000 then break end
end
return found
"""
_END: Final = """
local backups = ARGV[1] .. 'backups'
redis.call('UNLINK', ARGV[2])
for other in string.gmatch(redis.call('GET', backups) or '', '%S+') do
  if redis.call('EXISTS', other) == 1 then return end
end
redis.call('DEL', backups)
"""
# Rows are put in order in a file beside the draft. SQLite's own sorting needs a temporary folder.
_SORTING: Final = """
PRAGMA sorting.journal_mode = OFF; PRAGMA sorting.synchronous = OFF;
PRAGMA sorting.cache_size = -16000;
CREATE TABLE sorting.numbered (list, name, number, body, PRIMARY KEY (list, name, number));
CREATE TABLE sorting.listed (name, score, id, PRIMARY KEY (name, score, id)) WITHOUT ROWID
"""
_LISTED: Final = """
INSERT OR IGNORE INTO listed SELECT each.key, each.value, documents.id
FROM documents, json_each(CAST(documents.indexes AS TEXT)) AS each
WHERE json_valid(CAST(documents.indexes AS TEXT))
"""
_INDEXES: Final = "INSERT INTO indexes SELECT name, score, id FROM listed"
_SHARES: Final = """
INSERT INTO shares SELECT substr(name, 1, instr(name, '@') - 1), substr(name, instr(name, '@') + 1),
    count(*) FROM indexes WHERE instr(name, '@') GROUP BY name
"""


class _Timed(msgspec.Struct):
    at: int = 0


async def copy(settings: Settings, folder: Path, draft: files.Draft) -> None:
    """Fill a draft with the store in Redis. `folder` is a workspace for a file to sort rows in.

    The indexes are not read from Redis. They are built again from the documents.
    """
    db = draft.db
    db.execute("ATTACH ? AS sorting", (str(folder / "sorting"),))
    db.executescript(f"{file.SCHEMA}; {_SORTING}; BEGIN")
    async with session(settings) as redis:
        await _check(redis)
        reader = _Reader(redis, draft)
        await reader.read_all()
    _number(db, reader.highest)

    def look() -> None:
        draft.sync()
        draft.report("indexing", None)

    with files.watching(db, look, 20_000):
        db.execute(_LISTED)
        db.execute(_INDEXES)
        db.execute(_SHARES)
    db.execute("COMMIT")
    db.execute("DETACH sorting")


async def _check(redis: Session) -> None:
    """Raise `CannotOpen` unless Redis holds a whole store in today's format."""
    stored, migrating = await redis.ask("MGET", redis.key("format"), redis.key("migrating"))
    if stored is None:
        raise CannotOpen(
            f"there is no store in Redis under {redis.key('')} "
            "(give the server's database number and --redis-prefix)"
        )
    if stored == b"1":
        raise CannotOpen(
            "the data in Redis is in release 1.0.0's format, and is unchanged: save it with "
            "redis-cli --rdb or your provider's snapshots. backup works once this release's "
            "server has started on it"
        )
    check_format(stored)
    if migrating:
        raise CannotOpen("the data in Redis is half upgraded: start the server, which finishes it")


class _Reader:
    """This reads every key of a store under one lease, and writes each as rows of the draft."""

    def __init__(self, redis: Session, draft: files.Draft) -> None:
        self._redis, self._draft = redis, draft
        self._kept = redis.key(f"backup:{codes.new_id()}")
        self._prefix = len(redis.key("").encode())
        self.highest = 0  # no mail or post has had a higher number

    async def read_all(self) -> None:
        redis = self._redis
        self._draft.report("copying", 0)
        await redis.survey()
        identity = await redis.identity()
        try:
            seconds = await redis.run(_BEGIN, self._kept, LEASE_MS)
            self.highest = number_of(b"%d-0" % ((int(seconds) + 1) * 1000))
            async for keys, share in redis.keys(*DATA):
                await self._read(keys)
                self._draft.report("copying", share)
            cursor = None
            while cursor != b"0":  # the scan has missed what was deleted meanwhile
                cursor, found = await redis.ask("HSCAN", self._kept, cursor or 0, "COUNT", 20)
                await self._read([key for key in found[::2] if key])
            if await redis.identity() != identity:
                raise StoreDown("it failed over during the back-up: try again")
        finally:
            with suppress(StoreDown):  # the lease ends by itself
                await redis.run(_END, self._kept)

    async def _read(self, keys: list[bytes]) -> None:
        """Copy these keys, in as many short steps as they take. Each step renews the lease."""
        while True:
            found = await self._redis.run(_READ, self._kept, LEASE_MS, *keys)
            if found is None:
                raise CannotOpen(
                    "Redis dropped the back-up's lease: it is full or lost data, or the back-up "
                    "stalled. Try again, with the nodes stopped if it is full; nothing was replaced"
                )
            for key, flat in zip(keys, found, strict=False):
                if flat:
                    self._write(key[self._prefix :].decode(), flat)
            self._draft.sync()
            if not (keys := keys[len(found) :]):
                return

    def _write(self, name: str, flat: list[bytes]) -> None:
        """Turn one key into rows. Mail and posts wait in a table of their own for `_number`."""
        db = self._draft.db
        if name.startswith("document:"):
            row = (*name.split(":", 2)[1:], *flat)
            db.execute("INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?)", row)
        elif name.endswith("}:log"):
            code = name[1:].removesuffix("}:log")
            entries = (
                (code, int(seq.partition(b"-")[0]), id.decode(), _time_of(entry), entry)
                for seq, id, entry in zip(flat[::3], flat[1::3], flat[2::3], strict=True)
            )
            db.executemany("INSERT OR IGNORE INTO log VALUES (?, ?, ?, ?, ?)", entries)
        else:
            if name.startswith("topic:"):
                whose = ("posts", name.removeprefix("topic:"))
            else:
                whose = ("mail", name[1:].removesuffix("}:log:inbox"))
            self.highest = max(self.highest, *map(number_of, flat[::2]))
            pairs = zip(flat[::2], flat[1::2], strict=False)
            rows = ((*whose, number_of(id), body) for id, body in pairs)
            db.executemany("INSERT OR IGNORE INTO numbered VALUES (?, ?, ?, ?)", rows)


def _time_of(entry: bytes) -> int:
    try:
        return msgspec.json.decode(entry, type=_Timed).at
    except (msgspec.DecodeError, UnicodeDecodeError):  # an unreadable log goes along as it is
        return 0


def _number(db: sqlite3.Connection, highest: int) -> None:
    """Move the mail and the posts into their tables, each with a number of its own.

    Mail that has been read would become unread, so it is left out instead.
    """
    rows = db.execute("SELECT list, name, number, body FROM numbered ORDER BY 1, 2, 3")
    for (table, name), items in groupby(rows, itemgetter(0, 1)):
        insert, last = f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)", 0
        for _, _, number, body in items:
            free = max(number, last + 1)
            while not db.execute(insert, (free, name, body)).rowcount:
                if table == "mail" and number <= _mail_read(db, name):
                    break
                free += 1
            last, highest = free, max(highest, free)
    db.execute("DELETE FROM sqlite_sequence")
    db.execute("INSERT INTO sqlite_sequence VALUES ('mail', ?1), ('posts', ?1)", (highest,))


def _mail_read(db: sqlite3.Connection, code: str) -> int:
    """Give the number of the last mail that a club has read, or 0 if its log does not tell."""
    entries = db.execute("SELECT entry FROM log WHERE code = ? ORDER BY seq", (code,)).fetchall()
    with suppress(UnreadableLog):
        if entries:
            return CLUB_LOG.load([CLUB_LOG.decode(entry) for (entry,) in entries]).mail_read
    return 0
