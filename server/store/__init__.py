"""Where tables' logs are kept."""

from server.settings import Settings
from server.store.base import CannotOpen, Store
from server.store.memory import MemoryStore
from server.store.sqlite import SqliteStore
from server.store.sqlite_file import sqlite_path


async def open_store(settings: Settings) -> Store:
    where = settings.store
    if where == "memory":
        return MemoryStore()
    if where.startswith(("redis://", "rediss://")):
        from server.store.redis import RedisStore  # the library costs megabytes to load

        unused = settings.timing.unused
        return await RedisStore(where, settings.redis_prefix, settings.node_seconds, unused).open()
    if "://" in where or not where:
        raise CannotOpen("--store must be a file path, memory, or a redis:// or rediss:// URL")
    return SqliteStore(sqlite_path(where))
