"""Where logs and documents are kept."""

from pathlib import Path

from server.settings import Settings
from server.store.base import Store
from server.store.errors import CannotOpen
from server.store.sqlite import SqliteStore
from server.store.sqlite.database import Database
from server.store.sqlite.file import connect, rescue_marker, sqlite_path
from server.store.sqlite.file_store import FileStore
from server.store.sqlite.locks import check_name


async def open_store(settings: Settings) -> Store:
    where = settings.store
    if where == "memory":
        return SqliteStore.in_memory()
    if "://" in where:
        from server.store.redis import RedisStore

        return await RedisStore(where, settings.redis_prefix, settings.node_seconds).open()
    return FileStore(sqlite_path(where))


async def share_store(settings: Settings) -> Store:
    """For the operator's commands, which run beside the server."""
    if settings.store == "memory":
        raise CannotOpen("a memory store belongs to its server alone: restart that to clear it")
    if "://" in settings.store:
        return await open_store(settings)
    return SqliteStore(Database(connect(existing_file(settings.store)), patience=10))


def existing_file(where: str) -> Path:
    path = sqlite_path(where)
    if not path.is_file():
        raise CannotOpen(f"there is no store at {path}: give the server's --store, if it has one")
    if rescue_marker(path).exists():
        raise CannotOpen(f"the store {path} is half mended after a full disk: start its server")
    check_name(path)
    return path
