"""Bringing a store in format 1 up to date. It happens once, before the store is opened."""

from server.admin.migration import sqlite
from server.settings import Settings
from server.store.sqlite.file import sqlite_path


async def migrate(settings: Settings) -> None:
    if "://" in settings.store:
        from server.admin.migration import redis

        await redis.migrate(settings)
    elif settings.store != "memory":
        sqlite.migrate(sqlite_path(settings.store))
