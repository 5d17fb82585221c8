"""Filling a store with something of everything, and reading all that a file holds."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import asynccontextmanager, closing

import msgspec

import server.app  # noqa: F401 - it defines every kind of document
from server.admin.backup import back_up, files, restore
from server.formats.entries import Mail
from server.settings import Settings
from server.store import open_store
from server.store.base import Write
from tests.support.stored import fixture
from tests.test_stored_formats import document_types

KILLED_HALFWAY = """
import os, sys
from server.admin.backup import to_redis
from server.cli import main, progress
to_redis.VALUES_AT_ONCE, seen = 10, []
def report(_, stage, share):
    seen.append(stage)
    into_a_file = "://" not in sys.argv[4] or sys.argv[1] == "backup"
    if seen.count("restoring") == 3 or (into_a_file and seen[-2:] == ["copying", "checking"]):
        os._exit(9)
progress.Stages.__call__ = report
main(sys.argv[1:])
"""


async def killed_halfway(copy, where, command="restore"):
    arguments = [command, copy, "--store", where, *["--replace"] * (command == "restore")]
    done = await asyncio.to_thread(
        subprocess.run, [sys.executable, "-c", KILLED_HALFWAY, *arguments]
    )
    assert done.returncode == 9


def sql(script):
    def run(path):
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)

    return run


@asynccontextmanager
async def opened(where, **settings):
    store = await open_store(Settings(store=str(where), **settings))
    try:
        yield store
    finally:
        await store.close()


async def save(where, copy, **settings):
    await back_up(Settings(store=str(where), **settings), copy)
    return contents(copy)


async def load(copy, where, replace=False, **settings):
    await restore(copy, Settings(store=str(where), **settings), replace=replace)


def contents(path):
    with closing(sqlite3.connect(files.untouched(path), uri=True)) as db:
        return {
            table: sorted(db.execute(f"SELECT * FROM {table}"))
            for table in (*files.DATA, *files.DERIVED)
        }


def entry(code, seq, **more):
    return Write(code, seq, f"e{seq}", f"e{seq - 1}" * (seq > 1), seq, b'{"at":%d}' % seq, **more)


async def fill(where, **settings):
    """Every kind of document, a log with unread mail, and posts."""
    async with opened(where, **settings) as store:
        for kind, body in fixture("documents-1.json").items():
            document = msgspec.msgpack.decode(bytes.fromhex(body), type=document_types()[kind])
            await store.documents.write(document.saved_as(f"sample:é:{kind}"))
        await store.append(entry("box", 1))
        await store.append(entry("sender", 1, mail=Mail("box", b"\xffnews")))
        await store.post("orders", b"order")
        await store.append(entry("box", 2))
