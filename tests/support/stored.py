"""Stores as the releases left them, from the fixtures."""

import json
import sqlite3
from contextlib import closing

from redis.asyncio import Redis

from tests.support.replays import FIXTURES


def fixture(name):
    return json.loads((FIXTURES / name).read_bytes())


async def restore(store_url, name):
    """Returns what the store is known to hold."""
    kind = "redis" if "://" in store_url else "sqlite"
    if kind == "redis":
        async with Redis.from_url(store_url) as redis:
            for command, *parts in fixture(f"redis-{name}.json"):
                await redis.execute_command(command, *(part.encode("latin-1") for part in parts))
    else:
        with closing(sqlite3.connect(store_url)) as db:
            db.executescript((FIXTURES / f"sqlite-{name}.sql").read_text())
    return fixture(f"stores-{name}.json")[kind]
