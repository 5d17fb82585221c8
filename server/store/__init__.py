"""Where tables' logs are kept."""

from server.store.base import CannotOpen, Store
from server.store.memory import MemoryStore
from server.store.sqlite import SqliteStore
from server.store.sqlite_file import sqlite_path


async def open_store(where: str) -> Store:
    if where == "memory":
        return MemoryStore()
    if "://" in where:
        raise CannotOpen("--store must be a file path or memory")
    return SqliteStore(sqlite_path(where))
