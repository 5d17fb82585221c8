"""Copy a SQLite store. It is safe while the server runs."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace

from server.settings import Settings
from server.store import existing_file
from server.store.errors import CannotOpen
from server.store.sqlite.backup import back_up
from server.store.sqlite.file import sqlite_path


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("copy", metavar="COPY", type=sqlite_path, help="the file to write")
    Settings.add_flags(parser, "store")


def run(flags: Namespace) -> None:
    store = Settings.read(flags, os.environ).store
    if store == "memory":
        raise CannotOpen("a memory store belongs to its server alone, and cannot be copied")
    if "://" in store:
        raise CannotOpen("backup copies SQLite files: for Redis, use redis-cli --rdb")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the draft is cleared away
    back_up(existing_file(store), flags.copy)
    print(f"Copied and checked: {flags.copy} ({flags.copy.stat().st_size / 1e6:.1f} MB).")
