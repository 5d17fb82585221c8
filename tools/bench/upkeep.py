"""How soon a large SQLite store is ready, and how long its upkeep holds a write."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Awaitable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from server import codes
from server.features.players.record import PlayerRecord
from server.game.table.record import StoredReplay
from server.game.table.summary import TableSummary
from server.store.base import Write
from server.store.sqlite import file, space
from server.store.sqlite.document_rows import apply
from server.store.sqlite.file_store import FileStore
from tools.bench.support.clients import get
from tools.bench.support.figures import SPREAD, Row, Rows, spread
from tools.processes import Node

COLUMNS = ("", "seconds", *(f"a write: {cut}" for cut in SPREAD), "file, MB", "log, MB")
TABLES = 2500
WRITES_A_SECOND = 625


def fill(path: Path, megabytes: int) -> int:
    """Each unit is a player, a table with its log, and four replays. Their bytes are random."""
    rng, now, units = Random(1), round(time.time() * 1000), 0
    with closing(file.connect(path)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")
        while db.execute("PRAGMA page_count").fetchone()[0] * 4096 < megabytes * 1e6:
            id = codes.hashed(str(units))
            entries = [(id, seq, "id", now, rng.randbytes(300)) for seq in range(1, 41)]
            db.executemany("INSERT INTO log VALUES (?, ?, ?, ?, ?)", entries)
            documents = [PlayerRecord(now).saved_as(id), TableSummary(used=now).saved_as(id)]
            for n in range(4):
                replay = StoredReplay(rng.randbytes(4000), now + 86_400_000)
                documents.append(replay.saved_as(f"{id}{n}"))
            apply(db.execute, documents)
            units += 1
        db.executescript("PRAGMA journal_mode = WAL")
    with path.open("rb+") as written:
        os.fsync(written.fileno())
    return units


async def time_the_start(path: Path, megabytes: int) -> Row:
    started = time.perf_counter()
    async with Node(path) as node:
        await get(f"{node.url}readyz")
        seconds = time.perf_counter() - started
        await node.stop()
    return "starting the server", f"{seconds:.2f}", "", "", "", megabytes, ""


async def writing(store: FileStore, numbers: Iterator[int], meanwhile: Awaitable[object]) -> Row:
    """Write at a busy server's rate until something else is done."""
    times: list[float] = []

    async def write(due: float) -> None:
        number = next(numbers)
        seq, table = divmod(number, TABLES)
        entry = Write(f"T{table}", seq + bool(table), "id", "id", 1, bytes(300))
        assert await store.append(entry)
        times.append((time.perf_counter() - due) * 1000)

    job, started = asyncio.ensure_future(meanwhile), time.perf_counter()
    async with asyncio.TaskGroup() as writes:
        for n in count():
            due = started + n / WRITES_A_SECOND
            await asyncio.sleep(due - time.perf_counter())
            writes.create_task(write(due))
            if job.done():
                break
    await job
    sizes = (round(size / 1e6) for size in (store._space.file_bytes, store._space.log_bytes))
    return f"{time.perf_counter() - started:.0f}", *spread(times), *sizes


async def read_for(path: Path, seconds: float) -> None:
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM probe")
        await asyncio.sleep(seconds)
    await asyncio.sleep(seconds / 4)


async def rewrite(store: FileStore) -> None:
    """The slowest write is as slow as the pause is long."""
    await store.purge()
    while store._purger.is_requested or store._purger.is_running:  # noqa: ASYNC110
        await asyncio.sleep(0.05)


async def delete_most(store: FileStore, units: int, then_seconds: float) -> None:
    async def delete(id: str) -> None:
        replays = (StoredReplay.deleted(f"{id}{n}") for n in range(4))
        await store.delete(id, 40, PlayerRecord.deleted(id), TableSummary.deleted(id), *replays)

    for kept in range(0, units, 10):
        await asyncio.gather(*(delete(codes.hashed(str(kept + n))) for n in range(1, 10)))
    while store._db.rows("PRAGMA freelist_count")[0][0] > space.SPARE_PAGES:  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    await asyncio.sleep(then_seconds)


async def rows(folder: Path, *, megabytes: int = 1000, seconds: int = 60) -> Rows:
    small, large = folder / "small.db", folder / "large.db"
    fill(small, 1)
    units = fill(large, megabytes)
    yield await time_the_start(small, 1)
    yield await time_the_start(large, megabytes)
    store = FileStore(large)
    beside = partial(writing, store, count(1))
    yield "the check of the file", *await beside(store._check)
    yield "no upkeep but checkpoints", *await beside(asyncio.sleep(seconds / 5))
    yield "a long reader, and after", *await beside(read_for(large, seconds))
    yield "the rewrite after an erasure", *await beside(rewrite(store))
    yield "deleting nine tenths", *await beside(delete_most(store, units, seconds / 10))
    await store.close()
