"""Run the command line with each of SQLite's syncs watched, and steered by files in a folder.

python watched_disk.py FOLDER SYNC_SECONDS CHECKPOINT_SECONDS serve …

synced/  each file as it was at its last sync, which is what a power cut leaves
syncs    a line for each sync: `loop` or `thread`, for where it ran
hold     while this exists a sync waits, and says so by making `held`
fail     while this exists a sync fails
"""

import _sqlite3
import ctypes
import os
import runpy
import sys
import threading
import time
from ctypes import CFUNCTYPE, POINTER, c_int, c_int64, c_void_p
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, "")

OPEN, READ, SYNC, SIZE = 5, 2, 5, 6  # places in sqlite3_vfs and sqlite3_io_methods
MAIN_DB, WAL, IOERR_FSYNC = 0x100, 0x80000, 1034
Open = CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(c_void_p), c_int, c_void_p)
Read = CFUNCTYPE(c_int, c_void_p, c_void_p, c_int, c_int64)
Sync = CFUNCTYPE(c_int, c_void_p, c_int)
Size = CFUNCTYPE(c_int, c_void_p, POINTER(c_int64))
KEPT = []


def wrapped(function):
    KEPT.append(function)
    return ctypes.cast(function, c_void_p).value


def contents(methods, file):
    """Through SQLite's own descriptor: closing another would drop its locks."""
    size = c_int64()
    Size(methods[SIZE])(file, size)
    buffer = ctypes.create_string_buffer(size.value)
    Read(methods[READ])(file, buffer, size.value, 0)
    return buffer.raw


def watch_syncs(folder, seconds):
    one_at_a_time = threading.Lock()

    def sync(name, methods, file):
        with one_at_a_time:
            written = contents(methods, file)
            while (folder / "hold").exists():
                (folder / "held").touch()
                time.sleep(0.005)
            if (folder / "fail").exists():
                return IOERR_FSYNC
            time.sleep(seconds)
            (folder / "draft").write_bytes(written)
            (folder / "draft").replace(folder / "synced" / name)
            on_loop = threading.current_thread() is threading.main_thread()
            with (folder / "syncs").open("a") as syncs:
                print("loop" if on_loop else "thread", file=syncs)
            return 0

    def open_file(vfs, path, file, flags, out):
        status = real_open(vfs, path, file, flags, out)
        if status == 0 and path and flags & (MAIN_DB | WAL):
            name = Path(os.fsdecode(ctypes.string_at(path))).name
            methods = (c_void_p * 19)(*(c_void_p * 19).from_address(file[0]))
            methods[SYNC] = wrapped(Sync(lambda file, _: sync(name, methods, file)))
            file[0] = ctypes.addressof(methods)
        return status

    (folder / "synced").mkdir()
    (folder / "syncs").touch()
    library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
    library.sqlite3_vfs_find.restype = POINTER(c_void_p)
    vfs = library.sqlite3_vfs_find(None)
    real_open = Open(vfs[OPEN])
    vfs[OPEN] = wrapped(Open(open_file))


watch_syncs(Path(sys.argv.pop(1)), float(sys.argv.pop(1)))
with patch("server.store.sqlite.file_store.CHECKPOINT_SECONDS", float(sys.argv.pop(1))):
    runpy.run_module("server", run_name="__main__")
