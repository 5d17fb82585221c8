"""This module looks at a Redis before a node joins it, and copies one that is in format 1."""

import logging
import os
from typing import Any, Literal

import hiredis

from server.admin.backup import dated
from server.admin.backup.folder import Folder
from server.admin.backup.redis_session import FORMAT_1, Session, session
from server.settings import Settings
from server.store import site
from server.store.errors import CannotOpen
from server.store.redis import FORMAT

logger = logging.getLogger("four_colors")


async def state(settings: Settings) -> Literal["empty", "older", "other"]:
    """Say whether a Redis has no site, has one in format 1, or is in any other state.

    This writes nothing and takes no lease, so a node that keeps restarting blocks no restore.
    """
    async with session(settings) as redis:
        stored, migrating = await redis.ask("MGET", redis.key("format"), redis.key("migrating"))
        has_site = await redis.ask("EXISTS", redis.key(f"document:{site.Site.kind}:{site.ID}"))
    if stored == b"1":
        return "older"
    return "empty" if stored in (None, b"%d" % FORMAT) and not (has_site or migrating) else "other"


async def copy_keys(folder: Folder) -> None:
    """Write every key of format 1 as a RESTORE command, for `redis-cli --pipe` to put back."""
    async with session(folder.settings) as redis:
        await redis.survey()
        try:
            with dated.adding(folder, "upgrade", suffix=".resp") as draft:
                draft.touch(mode=0o600)
                with draft.open("wb") as copy:
                    async for keys, _ in redis.keys("format", "{*}:log", *FORMAT_1):
                        for key in keys:
                            left, value = [await redis.ask(ask, key) for ask in ("PTTL", "DUMP")]
                            if value is not None:
                                command: Any = ("RESTORE", key, max(left, 0), value, "REPLACE")
                                copy.write(hiredis.pack_command(command))
                    copy.flush()
                    os.fsync(copy.fileno())
                if not await _is_older(redis):
                    raise CannotOpen("another node began the upgrade meanwhile")
        except CannotOpen:
            if await _is_older(redis):
                raise
            return  # that node made its own copy first
    logger.info("back-up made", extra={"folder": str(folder.path)})


async def _is_older(redis: Session) -> bool:
    return bool(await redis.ask("GET", redis.key("format")) == b"1")
