"""Where tables' logs are kept."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from server.settings import Settings
from server.store.base import Store
from server.store.errors import CannotOpen
from server.store.memory import MemoryStore
from server.store.records import Records
from server.store.sqlite import SqliteStore
from server.store.sqlite.database import Database
from server.store.sqlite.file import connect, sqlite_path
from server.store.sqlite.records import SqliteRecords


async def open_store(settings: Settings) -> Store:
    where = settings.store
    if where == "memory":
        return MemoryStore()
    if where.startswith(("redis://", "rediss://")):
        from server.store.redis import RedisStore  # the library costs megabytes to load

        return await RedisStore(where, settings.redis_prefix, settings.node_seconds).open()
    if "://" in where or not where:
        raise CannotOpen("--store must be a file path, memory, or a redis:// or rediss:// URL")
    return SqliteStore(sqlite_path(where))


@asynccontextmanager
async def open_records(settings: Settings) -> AsyncIterator[Records]:
    """For the operator's commands, which share the store with a running server."""
    if settings.store == "memory":
        raise CannotOpen("a memory store belongs to its server alone: restart that to clear it")
    if "://" in settings.store:
        store = await open_store(settings)
        try:
            yield store.records
        finally:
            await store.close()
        return
    with closing(Database(connect(existing_file(settings.store)), patience=10)) as db:
        yield SqliteRecords(db)


def existing_file(where: str) -> Path:
    path = sqlite_path(where)
    if not path.is_file():
        raise CannotOpen(f"there is no store at {path}: give the server's --store, if it has one")
    return path
