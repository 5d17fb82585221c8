"""Force SQLite's WAL-reset race on the store of the working directory, and say what was lost.

python checkpoint_race.py FILE server|tool-writes|tool-checkpoints

The race's window is after a checkpoint has read the log's header and before it acts on it. If the
header has changed, SQLite calls its file's `xUnfetch` just there. So a wrapper around the file
layer makes a write as the first checkpoint takes its lock, and holds the second for another.
"""

import _sqlite3
import asyncio
import ctypes
import json
import sqlite3
import sys
import threading
from contextlib import closing, suppress
from ctypes import CFUNCTYPE, POINTER, c_int, c_int64, c_void_p
from itertools import count

sys.path.insert(0, "")

import server.store.sqlite
from server.settings import Settings
from server.store import open_store
from server.store.base import Write

ANY_WRITE = "INSERT INTO log VALUES ('tool', random(), '', 0, '')"
OPEN, SHM_LOCK, UNFETCH = 5, 14, 18  # places in sqlite3_vfs and sqlite3_io_methods
MAIN_DB, TAKE_CHECKPOINT_LOCK = 0x100, (1, 1, 10)
Open = CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(c_void_p), c_int, c_void_p)
ShmLock = CFUNCTYPE(c_int, c_void_p, c_int, c_int, c_int)
Unfetch = CFUNCTYPE(c_int, c_void_p, c_int64, c_void_p)
KEPT = []


def watch_checkpoints(on_start, in_window):
    def wrapped(function):
        KEPT.append(function)
        return ctypes.cast(function, c_void_p).value

    def open_file(vfs, name, file, flags, out):
        status = real_open(vfs, name, file, flags, out)
        if status == 0 and flags & MAIN_DB:
            methods = (c_void_p * 19)(*(c_void_p * 19).from_address(file[0]))
            real_lock, real_unfetch = ShmLock(methods[SHM_LOCK]), Unfetch(methods[UNFETCH])

            def lock(file, *which):
                if which == TAKE_CHECKPOINT_LOCK:
                    on_start()
                return real_lock(file, *which)

            methods[SHM_LOCK] = wrapped(ShmLock(lock))
            methods[UNFETCH] = wrapped(Unfetch(lambda *given: in_window() or real_unfetch(*given)))
            KEPT.append(methods)
            file[0] = ctypes.addressof(methods)
        return status

    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    library.sqlite3_vfs_find.restype = POINTER(c_void_p)
    vfs = library.sqlite3_vfs_find(None)
    real_open = Open(vfs[OPEN])
    vfs[OPEN] = wrapped(Open(open_file))


async def race(path, who):
    loop, numbers, saved, passes = asyncio.get_running_loop(), count(), [], []
    armed = threading.Event()

    async def write(tables):
        for _ in range(tables):
            code = f"T{next(numbers)}"
            assert await store.append(Write(code, 1, "id", "", 1, b"x" * 900, checkpoint=True))
            saved.append(code)

    def as_a_tool(statements):
        with closing(sqlite3.connect(path, isolation_level=None)) as db:
            db.executescript(statements)

    def write_now():
        with suppress(TimeoutError):  # a store may hold its own writes back
            asyncio.run_coroutine_threadsafe(write(1), loop).result(0.2)

    def on_start():
        if armed.is_set():
            passes.append(1)
            if len(passes) == 1:
                write_now()

    def in_window():
        if armed.is_set() and len(passes) == 2:
            if who == "tool-writes":
                as_a_tool(f"PRAGMA wal_autocheckpoint = 0; {ANY_WRITE}")
            else:
                write_now()
            armed.clear()

    watch_checkpoints(on_start, in_window)
    owner = getattr(server.store.sqlite, "file_store", server.store.sqlite)  # 1.0 had none
    owner.CHECKPOINT_SECONDS = 3 if who == "tool-checkpoints" else 0.5
    store = await open_store(Settings(store=path))
    armed.set()
    await write(100)
    if who == "tool-checkpoints":
        await asyncio.to_thread(as_a_tool, "PRAGMA wal_checkpoint; PRAGMA wal_checkpoint")
    async with asyncio.timeout(20):
        while armed.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await asyncio.sleep(0.3)  # for the checkpoint to end
    await write(200)
    await store.close()
    return saved


def damage(path, saved):
    with closing(sqlite3.connect(path)) as db:
        try:
            kept = {code for (code,) in db.execute("SELECT code FROM log")}
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            kept, verdict = set(), str(error)
    return {"lost": len(set(saved) - kept), "check": verdict}


print(json.dumps(damage(sys.argv[1], asyncio.run(race(*sys.argv[1:])))))
