"""This module restores a back-up into Redis.

That takes many steps. Until the last of them, the format key has a value that every server refuses,
which is called the mark.

What Redis held is first copied to a file beside the back-up. The format key names that file, so a
restore that is run again after a kill finds it, and takes the erasures and bans from there.
"""

import asyncio
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, Final, TypeAlias

from server import codes
from server.admin.backup import carried, files, from_redis, replaced
from server.admin.backup.redis_session import DATA, DERIVED, FORMAT_1, Session, session
from server.admin.migration import redis as migration
from server.admin.migration import redis_memory, replacing
from server.settings import Settings
from server.store.errors import CannotOpen, StoreDown
from server.store.redis import FORMAT, check_format, peers, scripts, stream_id
from server.store.sqlite import file

Command: TypeAlias = Sequence[Any]

VALUES_AT_ONCE = 2000
_BYTES_AT_ONCE: Final = 500_000
_MEMBERS_AT_ONCE: Final = 500
_POLL_SECONDS: Final = 0.2
_WAKING_SECONDS: Final = 4
_CLEARED: Final = (*DATA, *DERIVED, *FORMAT_1, "done:*", "backup:*")

# The bytes that each table's rows take in Redis, rounded up from measurements.
_SIZES: Final = (
    "SELECT total(length(entry)) * 1.4 + 60 * count(*) + 1000 * count(DISTINCT code) FROM log",
    "SELECT total(length(body)) * 1.25 + 60 * count(*) FROM mail",
    "SELECT total(length(body)) * 1.25 + 60 * count(*) FROM posts",
    "SELECT total(length(body) + length(indexes)) * 1.2 + 400 * count(*) FROM documents",
    "SELECT 140 * count(*) + 100 * count(DISTINCT name) FROM indexes",
)
_USED_BY: Final = """
local sum = 0
for i = 2, #ARGV do sum = sum + (tonumber(redis.pcall('MEMORY', 'USAGE', ARGV[i])) or 0) end
return sum
"""
# The end of the longest lease, if any node has one.
_LEASE: Final = """
local format = ARGV[1] .. 'format'
local lease = redis.call('ZREVRANGEBYSCORE', ARGV[1] .. 'nodes', '+inf',
  redis.call('TIME')[1] * 1000, 'WITHSCORES', 'LIMIT', 0, 1)[2]
"""
# It begins with a removal, so that a full Redis can be replaced.
_BEGIN: Final = f"""{_LEASE}
if lease or not ARGV[2] then return lease end
redis.call('DEL', ARGV[1] .. 'nodes', ARGV[1] .. 'migrating', ARGV[1] .. 'backups')
redis.call('SET', format, ARGV[2])
"""
# Each step leaves a mark that the next must find, so a lost step or a second restore is noticed.
# From ARGV[4] on are commands, each after its length.
_STEP: Final = f"""{_LEASE}
if lease then return redis.error_reply('ERR a node came back: stop it') end
if redis.call('GET', format) ~= ARGV[2] then
  return redis.error_reply('ERR another restore has begun, or Redis lost data')
end
local i = 4
while i <= #ARGV do
  redis.call(unpack(ARGV, i + 1, i + ARGV[i]))
  i = i + ARGV[i] + 1
end
redis.call('SET', format, ARGV[3])
"""


async def restore(
    copy: Path, settings: Settings, report: files.OnProgress, *, replace: bool
) -> None:
    """Replace the store in Redis with a copy. Every check comes before anything is deleted."""
    async with session(settings, to_serve=True) as redis:
        await _once_unused(redis)
        await redis.survey()
        holds_anything = await _check_target(redis, replace=replace)
        kept = _kept_earlier(await redis.ask("GET", redis.key("format")) or b"", copy)
        name = replaced.name_for_redis(copy, settings)
        with ExitStack() as stack:
            source = copy
            if holds_anything or kept or files.format_of_copy(copy) < file.FORMAT:
                folder = stack.enter_context(_workspace(name.parent))
                source = files.write_up_to_date(copy, folder, report)
            await _check_room(redis, source)
            if holds_anything:
                kept = replaced.next_path(name)
                await _keep(redis, settings, folder, kept, report)
            if kept:
                await carried.carry_over(kept, source, report)
            db = stack.enter_context(closing(sqlite3.connect(files.untouched(source), uri=True)))
            db.execute("BEGIN")  # the copy may be a store that is in use
            if source == copy:
                files.check_source(db, copy, report, "integrity_check")
            # The checks may have taken minutes, and whatever has come since then was not kept.
            await _check_target(redis, replace=holds_anything)
            steps = _Steps(redis, kept)
            await _once_unused(redis, steps.mark)
            if kept:
                replaced.announce(kept)  # now, in case a kill comes next
            try:
                await _fill(redis, db, steps, report)
            except (StoreDown, sqlite3.Error) as error:
                raise CannotOpen(
                    f"the restore stopped halfway ({error}): "
                    "no server will start on this Redis until you run it again"
                    + (f"; what it held before is in {kept}" if kept else "")
                ) from None
    if kept:
        replaced.drop_oldest(name, copy)


def _workspace(parent: Path) -> AbstractContextManager[Path]:
    if not os.access(parent, os.W_OK):
        raise CannotOpen(
            f"this restore must write files beside the copy, and {parent} is read-only: "
            "put the copy in another folder; nothing was replaced"
        )
    return replacing.workspace(parent)


def _kept_earlier(mark: bytes, copy: Path) -> Path | None:
    """Find the file in which a restore that was cut short kept the old data."""
    if not (named := b"".join(mark.split(b" ", 3)[3:])):
        return None
    first = Path(os.fsdecode(named))
    beside = copy.resolve().with_name(first.name)
    for path in (first, beside):
        if path.is_file():
            return path
    raise CannotOpen(
        f"a restore that was cut short kept the old data, with its erasures and bans, in {first}, "
        f"which is not there now. Put it at {beside} or, if it is lost for good, put an empty "
        "file there; nothing was replaced"
    )


async def _keep(
    redis: Session, settings: Settings, folder: Path, kept: Path, report: files.OnProgress
) -> None:
    """Back up what Redis holds now to the file `kept`."""
    await migration.migrate(settings)  # only today's format can be copied
    if not await redis.ask("EXISTS", redis.key("format")):
        await redis.ask("SET", redis.key("format"), FORMAT)  # as a node would
    with files.drafting(folder / "kept", report, with_checksum=True) as draft:
        await from_redis.copy(settings, folder, draft)
    replacing.put_in_place(folder / "kept", kept)


async def _check_room(redis: Session, source: Path) -> None:
    """Refuse a restore that would not fit in Redis, once the old keys have been deleted."""
    memory = await redis.run(redis_memory.MEMORY)
    if not redis_memory.figure(memory, "maxmemory"):
        return
    with closing(sqlite3.connect(files.untouched(source), uri=True)) as db:
        growth = sum(int(db.execute(query).fetchone()[0]) for query in _SIZES)
    async for keys, _ in redis.keys(*_CLEARED):
        growth -= await redis.run(_USED_BY, *keys)
    redis_memory.check_room(memory, growth, "this restore")


async def _once_unused(redis: Session, *mark: bytes) -> None:
    """Wait until no node holds a lease, and then set the mark, if one is given.

    A node that was just killed still holds a lease, but does not renew it. One that does renew it
    is running, and the restore is refused.
    """
    await _wake_resting_nodes(redis)
    first = None
    while lease := await redis.run(_BEGIN, *mark):
        if lease != (first := first or lease):
            raise CannotOpen("this Redis is in use: stop every node first; nothing was replaced")
        await asyncio.sleep(_POLL_SECONDS)


async def _wake_resting_nodes(redis: Session) -> None:
    """Have the nodes that rest, and so hold no lease, take one.

    This waits even if no node heard, since one may be about to follow a failover to this Redis.
    A node that has taken no lease by the end of the wait counts as dead.
    """
    await redis.ask("PUBLISH", redis.key(peers.CHANNEL), peers.WAKE)
    if await redis.ask("EXISTS", redis.key("resting")):
        for _ in range(round(_WAKING_SECONDS / _POLL_SECONDS)):
            if await redis.run(_BEGIN):
                return
            await asyncio.sleep(_POLL_SECONDS)


async def _check_target(redis: Session, *, replace: bool) -> bool:
    """Say if Redis holds anything worth keeping. If so, refuse unless `replace` is true."""
    stored = await redis.ask("GET", redis.key("format"))
    if stored and stored.startswith(scripts.RESTORING.encode()):
        return False
    if stored != b"1":
        check_format(stored)  # a newer format has keys that would not be deleted
    async for keys, _ in redis.keys(*DATA, *FORMAT_1):
        if keys and replace:
            return True
        if keys:
            raise CannotOpen(
                f"the store in Redis under {redis.key('')} is not empty: "
                "add --replace to delete its data"
            )
    return False


class _Steps:
    """This sends a restore's writes in steps, each of which checks the mark and sets the next."""

    def __init__(self, redis: Session, kept: Path | None) -> None:
        self._redis, self._id, self._count = redis, codes.new_id(), 0
        self._kept = f" {kept}" if kept else ""

    @property
    def mark(self) -> bytes:
        return os.fsencode(f"{scripts.RESTORING} {self._id} {self._count}{self._kept}")

    async def take(self, values: list[Any], *, last: bool = False) -> None:
        """Send one step, in which each command follows its length. The last opens the store."""
        before = self.mark
        self._count += 1
        marks = (before, FORMAT if last else self.mark)
        await self._redis.send("EVAL", _STEP, 0, self._redis.key(""), *marks, *values)


async def _fill(
    redis: Session, db: sqlite3.Connection, steps: _Steps, report: files.OnProgress
) -> None:
    """Delete the store's keys, and then write every row of the copy."""
    async for keys, share in redis.keys(*_CLEARED):
        if keys:
            await steps.take([len(keys) + 1, "UNLINK", *keys])
        report("clearing", share)
    tables = (*files.DATA, *files.DERIVED)
    rows = sum(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables)
    values: list[Any] = []
    done = size = 0
    for command in _commands(redis, db):
        values += (len(command), *command)
        done += len(command) // 2 - 1 if command[0] == "ZADD" else 1
        size += len(command[-1])
        if len(values) >= VALUES_AT_ONCE or size >= _BYTES_AT_ONCE:
            await steps.take(values)
            values, size = [], 0
            report("restoring", done / rows)
    await steps.take(values, last=True)
    await redis.reply()


def _commands(redis: Session, db: sqlite3.Connection) -> Iterator[Command]:
    """Yield the commands that put a copy's rows into Redis.

    Each ends with its longest value, by which the caller judges its size.
    """
    key, log = redis.key, redis.log
    for code, seq, id, entry in db.execute("SELECT code, seq, id, entry FROM log ORDER BY 1, 2"):
        yield "XADD", log(code), f"{seq}-0", "id", id, "entry", entry
    for number, code, body in db.execute("SELECT number, code, body FROM mail ORDER BY 1"):
        yield "XADD", f"{log(code)}:inbox", stream_id(number), "body", body
    # New mail must be numbered above all that has been read, whatever this Redis's clock says.
    for (highest,) in db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'mail' AND seq"):
        for (code,) in db.execute("SELECT DISTINCT code FROM log"):
            inbox, id = f"{log(code)}:inbox", stream_id(highest)
            if db.execute("SELECT 1 FROM mail WHERE code = ?", (code,)).fetchone():
                yield "XSETID", inbox, id
            else:
                yield "XADD", inbox, "MAXLEN", 0, id, "body", ""
    for number, topic, body in db.execute("SELECT number, topic, body FROM posts ORDER BY 1"):
        yield "XADD", key(f"topic:{topic}"), stream_id(number), "body", body
    for kind, id, body, indexes in db.execute("SELECT kind, id, body, indexes FROM documents"):
        yield "HSET", key(f"document:{kind}:{id}"), "indexes", indexes, "body", body
    for start, query in (
        ("index:", "SELECT name, score, id FROM indexes ORDER BY 1"),
        ("shares:", "SELECT pool, size, source FROM shares ORDER BY 1"),
    ):
        for name, rows in groupby(db.execute(query), itemgetter(0)):
            while some := [value for row in islice(rows, _MEMBERS_AT_ONCE) for value in row[1:]]:
                yield "ZADD", key(start + name), *some
