"""Restoring into Redis. Until the last step, its format key is one that every server refuses."""

import asyncio
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, TypeAlias

from server import codes
from server.backup import files
from server.backup.redis_session import DATA, DERIVED, FORMAT_1, Session, session
from server.settings import Settings
from server.store.errors import CannotOpen, StoreDown
from server.store.redis import FORMAT, check_format, scripts, stream_id
from server.store.sqlite import file

Command: TypeAlias = Sequence[Any]

VALUES_AT_ONCE = 2000
_BYTES_AT_ONCE: Final = 500_000
_MEMBERS_AT_ONCE: Final = 500
_POLL_SECONDS: Final = 0.2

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


async def restore(copy: Path, settings: Settings, report: files.Report, *, replace: bool) -> None:
    async with session(settings, to_serve=True) as redis:
        await _once_unused(redis)
        await redis.survey()
        await _check_target(redis, replace=replace)
        with ExitStack() as stack:
            if files.format_of_copy(copy) < file.FORMAT:
                older, copy = copy, Path(stack.enter_context(TemporaryDirectory()), "draft")
                files.write_up_to_date(older, copy, report)
            db = stack.enter_context(closing(sqlite3.connect(files.untouched(copy), uri=True)))
            db.execute("BEGIN")  # the copy may be a store that is in use
            files.check(db, report)
            await _check_target(redis, replace=replace)  # the check may have taken minutes
            steps = _Steps(redis)
            await _once_unused(redis, steps.mark)
            try:
                await _fill(redis, db, steps, report)
            except (StoreDown, sqlite3.Error) as error:
                raise CannotOpen(
                    f"the restore stopped halfway ({error}): "
                    "no server will start on this Redis until you run it again"
                ) from None


async def _once_unused(redis: Session, *mark: str) -> None:
    """A node that was just killed still holds a lease, but does not renew it."""
    first = None
    while lease := await redis.run(_BEGIN, *mark):
        if lease != (first := first or lease):
            raise CannotOpen("this Redis is in use: stop every node first; nothing was replaced")
        await asyncio.sleep(_POLL_SECONDS)


async def _check_target(redis: Session, *, replace: bool) -> None:
    stored = await redis.ask("GET", redis.key("format"))
    if stored and stored.startswith(scripts.RESTORING.encode()):
        return  # nothing in it is of use
    if stored != b"1":
        check_format(stored)  # a newer format has keys that would not be deleted
    if not replace:
        async for keys, _ in redis.keys(*DATA, *FORMAT_1):
            if keys:
                raise CannotOpen(
                    f"the store in Redis under {redis.key('')} is not empty: "
                    "add --replace to delete its data"
                )


class _Steps:
    def __init__(self, redis: Session) -> None:
        self._redis, self._id, self._count = redis, codes.new_id(), 0

    @property
    def mark(self) -> str:
        return f"{scripts.RESTORING} {self._id} {self._count}"

    async def take(self, values: list[Any], *, last: bool = False) -> None:
        before = self.mark
        self._count += 1
        marks = (before, FORMAT if last else self.mark)
        await self._redis.send("EVAL", _STEP, 0, self._redis.key(""), *marks, *values)


async def _fill(
    redis: Session, db: sqlite3.Connection, steps: _Steps, report: files.Report
) -> None:
    async for keys, share in redis.keys(*DATA, *DERIVED, *FORMAT_1, "done:*", "backup:*"):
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
    """Each ends with its longest value."""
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
