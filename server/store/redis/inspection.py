"""This module asks a Redis, at the start, whether it can be used and whether it could lose data."""

import logging
from contextlib import suppress
from typing import Final

from server.store.errors import CannotOpen
from server.store.redis.connections import Connections
from server.store.redis.pipeline import Refused

OLDEST_REDIS: Final = 5  # the first with streams

logger = logging.getLogger("four_colors")


async def inspect(redis: Connections) -> None:
    """Check what a Redis says of itself, and log a warning for each unsafe setting.

    It raises `CannotOpen` if that Redis is of no use, and `StoreDown` if it cannot be reached.
    """
    try:
        about = await info(redis)
    except Refused:
        logger.warning(
            "Redis refuses INFO, so its settings were not checked: it needs appendonly yes, "
            "appendfsync always and maxmemory-policy noeviction"
        )
        return
    _check_kind(about)
    if (policy := about.get("maxmemory_policy", "noeviction")) != "noeviction":
        logger.warning(
            "when Redis is full, its policy %s deletes data: set maxmemory-policy noeviction",
            policy,
        )
    if about.get("aof_enabled") == "0":
        logger.warning(
            "Redis keeps no append-only file, so if it is killed it loses all that is not in a "
            "snapshot: run CONFIG SET appendonly yes, and put appendonly yes and "
            "appendfsync always in its configuration"
        )
    elif await _syncs_late(redis):
        logger.warning("in a power cut Redis loses the latest moves: set appendfsync always")


async def info(redis: Connections, *sections: str) -> dict[str, str]:
    """Give Redis's answer to INFO, as names and values."""
    lines = (await redis.ask("INFO", *sections)).decode(errors="replace").splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def _check_kind(about: dict[str, str]) -> None:
    """Refuse a Redis that is too old, a cluster, or a Sentinel."""
    version = about.get("redis_version", "")
    if (major := version.partition(".")[0]).isdecimal() and int(major) < OLDEST_REDIS:
        raise CannotOpen(f"Redis {version} is too old: {OLDEST_REDIS}.0 is needed")
    if about.get("cluster_enabled") == "1":
        raise CannotOpen(
            "this Redis is in cluster mode, where no move can be saved: "
            "use one with cluster-enabled no"
        )
    if "sentinel_masters" in about:
        service = about.get("master0", "name=SERVICE").partition(",")[0].removeprefix("name=")
        raise CannotOpen(
            "this is a Redis Sentinel, which stores nothing: to use its primary, "
            f"write --store as redis+sentinel://HOST:PORT/{service}"
        )


async def _syncs_late(redis: Connections) -> bool:
    """Say whether Redis is known to confirm a write before that is on the disk."""
    with suppress(Refused):  # most hosted plans deny CONFIG
        return not {b"everysec", b"no"}.isdisjoint(await redis.ask("CONFIG", "GET", "appendfsync"))
    return False
