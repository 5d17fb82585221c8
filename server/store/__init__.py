"""A store keeps logs and documents, in SQLite or in Redis. This module opens the right one.

`base.py` says what every store can do. A store knows nothing of the game.
"""

from pathlib import Path

from server.settings import Settings
from server.settings.location import InFile, InMemory, InRedis
from server.store.base import Store
from server.store.errors import CannotOpen
from server.store.sqlite import SqliteStore
from server.store.sqlite.database import Database
from server.store.sqlite.file import connect, rescue_marker, sqlite_path
from server.store.sqlite.file_store import FileStore
from server.store.sqlite.locks import check_name


async def open_store(settings: Settings) -> Store:
    """Open the store for a server, and create it if need be.

    It raises `CannotOpen` if the store is of no use. A file is locked against a second server.
    """
    match settings.location:
        case InMemory():
            return SqliteStore.in_memory()
        case InFile(path):
            return FileStore(sqlite_path(path))
        case InRedis(url):
            from server.store.redis import RedisStore  # its library is slow to load

            return await RedisStore(url, settings.redis_prefix, settings.node_seconds).open()


async def share_store(settings: Settings) -> Store:
    """Open a store for one of the operator's commands, which may run beside its server.

    A file must exist already. It is not claimed, and its upkeep is left to the server.
    """
    match settings.location:
        case InMemory():
            raise CannotOpen("a memory store belongs to its server alone: restart that to clear it")
        case InFile(path):
            return SqliteStore(Database(connect(existing_file(path)), patience=10))
        case InRedis():
            return await open_store(settings)


def existing_file(where: str) -> Path:
    """Give the path of a SQLite store that a command may open, or raise `CannotOpen`."""
    path = sqlite_path(where)
    if not path.is_file():
        raise CannotOpen(f"there is no store at {path}: give the server's --store, if it has one")
    if rescue_marker(path).exists():
        raise CannotOpen(f"the store {path} is half mended after a full disk: start its server")
    check_name(path)
    return path
