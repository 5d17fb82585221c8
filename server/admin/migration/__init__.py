"""This package brings a store in format 1 up to date, once, before the store is opened."""

from server.admin.migration import sqlite
from server.settings import Settings
from server.settings.location import InFile, InRedis
from server.store.sqlite.file import sqlite_path


async def migrate(settings: Settings) -> None:
    """Upgrade the store if it is in an old format, and otherwise do nothing."""
    match settings.location:
        case InFile(path):
            sqlite.migrate(sqlite_path(path))
        case InRedis():
            from server.admin.migration import redis

            await redis.migrate(settings)
