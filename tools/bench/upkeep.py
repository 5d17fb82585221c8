"""A large SQLite store: its start, and how long its upkeep holds a write.

python -m tools.start_speed [MEGABYTES] [READER_SECONDS]
"""

import asyncio
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Awaitable
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, build_opener

from server import codes
from server.features.players.record import PlayerRecord
from server.game.table.record import StoredReplay
from server.game.table.summary import TableSummary
from server.store.base import Write
from server.store.sqlite import file, space
from server.store.sqlite.document_rows import apply
from server.store.sqlite.file_store import FileStore
from tools.processes import Node

TABLES = 2500
WRITES_A_SECOND = 625
_NUMBERS = count(1)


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


async def time_the_start(name: str, path: Path) -> None:
    started = time.perf_counter()
    async with Node(path) as node:
        (await asyncio.to_thread(build_opener(ProxyHandler({})).open, f"{node.url}readyz")).close()
        ready = time.perf_counter()
        await node.stop()
        print(f"{name}: ready in {ready - started:.2f} s, stop {time.perf_counter() - ready:.2f} s")


async def writing(store: FileStore, name: str, meanwhile: Awaitable[object]) -> None:
    times: list[float] = []

    async def write(due: float) -> None:
        number = next(_NUMBERS)
        seq, table = divmod(number, TABLES)
        entry = Write(f"T{table}", seq + bool(table), "id", "id", 1, bytes(300))
        assert await store.append(entry)
        times.append(time.perf_counter() - due)

    job, started = asyncio.ensure_future(meanwhile), time.perf_counter()
    async with asyncio.TaskGroup() as writes:
        for n in count():
            due = started + n / WRITES_A_SECOND
            await asyncio.sleep(due - time.perf_counter())
            writes.create_task(write(due))
            if job.done():
                break
    await job
    times.sort()
    sizes = store._space
    print(
        f"{name}: {time.perf_counter() - started:.0f} s, p99 "
        f"{times[len(times) * 99 // 100] * 1000:.0f} ms, slowest {times[-1] * 1000:.0f} ms; "
        f"file {sizes.file_bytes / 1e6:.0f} MB, log {sizes.log_bytes / 1e6:.0f} MB"
    )


async def read_for(path: Path, seconds: float) -> None:
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM probe")
        await asyncio.sleep(seconds)
    await asyncio.sleep(15)


async def rewrite(store: FileStore) -> None:
    """The slowest write is as slow as the pause is long."""
    await store.purge()
    while store._purger.is_requested or store._purger.is_running:  # noqa: ASYNC110
        await asyncio.sleep(0.05)


async def delete_most(store: FileStore, units: int) -> None:
    async def delete(id: str) -> None:
        replays = (StoredReplay.deleted(f"{id}{n}") for n in range(4))
        await store.delete(id, 40, PlayerRecord.deleted(id), TableSummary.deleted(id), *replays)

    for kept in range(0, units, 10):
        await asyncio.gather(*(delete(codes.hashed(str(kept + n))) for n in range(1, 10)))
    while store._db.rows("PRAGMA freelist_count")[0][0] > space.SPARE_PAGES:  # noqa: ASYNC110
        await asyncio.sleep(0.5)
    await asyncio.sleep(6)


async def main(megabytes: int = 1000, reader_seconds: int = 60) -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.db"), Path(folder, "large.db")
        fill(small, 1)
        units = fill(large, megabytes)
        await time_the_start("1 MB", small)
        await time_the_start(f"{megabytes} MB", large)
        store = FileStore(large)
        await writing(store, "the check", store._check)
        await writing(store, "no upkeep but checkpoints", asyncio.sleep(11))
        await writing(store, "a long reader, and after", read_for(large, reader_seconds))
        await writing(store, "the rewrite after an erasure", rewrite(store))
        await writing(store, "deleting nine tenths", delete_most(store, units))
        await store.close()
        print(f"on the disk: {large.stat().st_size / 1e6:.0f} MB")  # noqa: ASYNC240


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
