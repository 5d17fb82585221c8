"""This module decides when an automatic back-up is due, and which node makes it."""

import asyncio
import logging
import math
import shutil
import time
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar, Final, cast

from msgspec import structs

from protocol.operator import Hosting
from server.admin.backup import copier, dated, starting
from server.admin.backup.folder import Copy, Folder, Reason, digest
from server.admin.migration import redis_memory
from server.formats.document import Document
from server.settings import Settings
from server.settings.location import InFile
from server.store import site
from server.store.backups import Backups, Cover
from server.store.base import Store
from server.store.errors import CannotOpen, StoreDown
from server.store.sqlite.file import sqlite_path

if TYPE_CHECKING:
    from server.store.redis import RedisStore

NEW_STORE_SECONDS: Final = 10  # a store that is tried and thrown away at once needs no copy
LOOK_SECONDS: Final = 60  # a timer stands still while a laptop sleeps, so none is longer than this
_LOOK_AT_REDIS_SECONDS: Final = 10
_FIRST_RETRY_SECONDS: Final = 60
_LAST_RETRY_SECONDS: Final = 3600
_CLOCK_SLACK_SECONDS: Final = 300
_FIRST_EVENING_SECONDS: Final = 900
_DAY_SECONDS: Final = 86_400
_ID: Final = "site"

logger = logging.getLogger("four_colors")


class BackupState(Document, frozen=True):
    """This says how the back-ups stand. A shared store holds it, so that every node knows."""

    kind: ClassVar[str] = "backups"
    node: str  # it makes them for the whole site, for as long as it lives
    newest: float = 0  # epoch seconds
    failure: str = ""


class Schedule(Backups):
    """This makes a running server's back-ups, and reports how they went.

    An "auto" copy is made every `--backup-hours`. An "extra" one is made while a new store is
    young, and before anything expires if no copy has been made since the start. A failure is tried
    again after longer and longer waits.
    """

    def __init__(self, store: Store, settings: Settings, version: str, *, is_new: bool) -> None:
        self._store, self._settings, self._version = store, settings, version
        self._folder = Folder.of(settings) if settings.backs_up else None
        self._interval = settings.backup_hours * 3600
        self._state = BackupState(store.node)
        self._site = ""
        self._redis_bytes: int | None = None
        self._working = asyncio.Lock()
        self._has_copied = False  # since this start
        # These go by the time that this process has run, which no wrong clock can change.
        self._started = time.monotonic()
        self._first_at = self._started + is_new * min(NEW_STORE_SECONDS, self._interval)
        self._last_auto = self._started
        # A new store's first copy is nearly empty, so it gets more, each after twice as long.
        self._young_age = _FIRST_EVENING_SECONDS if is_new else math.inf
        self._retry_at = self._retry_seconds = self._complain_at = 0.0
        self._failing_since = self._started

    async def keep_backing_up(self) -> None:
        """Look now and then whether a copy is due. Return at once if there is nothing to watch."""
        if self._store.shared and self._settings.backups_kept and not self._folder:
            logger.warning("no back-ups are made of Redis: name a folder with --backup-dir")
        usual = _LOOK_AT_REDIS_SECONDS if self._store.shared else LOOK_SECONDS
        while self._folder or self._store.shared:
            await self._measure_redis()
            await self.look()
            early = self._first_at - time.monotonic()
            await asyncio.sleep(early if early > 0 else min(usual, self._interval / 4))
            if early <= 0:
                await self._store.rest(self._interval / 4)

    async def before_deleting(self) -> Cover:
        if not self._folder:
            return "safe"
        await self.look(before_deleting=True)
        if self._state.node != self._store.node:
            with suppress(StoreDown):
                await self._store.wake_all()  # the deleting is left to a node that may be resting
            return "elsewhere"
        # Deleting makes room, so it must not wait for ever for a copy that may need room too.
        is_urgent = (
            self._store.health.cause or time.monotonic() > self._failing_since + _DAY_SECONDS
        )
        return "failed" if self._state.failure and not is_urgent else "safe"

    async def look(self, *, before_deleting: bool = False) -> None:
        """Make a copy if one is due and it is this node's job. A failure is noted, not raised."""
        async with self._working:
            try:
                if self._folder:
                    await self._identify_the_site()
                if await self._take_the_job() and self._folder:
                    await self._copy_if_due(self._folder, before_deleting)
            except (CannotOpen, OSError) as error:
                self._failed(str(error))
            except StoreDown as error:
                if before_deleting:  # otherwise nothing was due, as far as anyone can tell
                    self._failed(str(error))
            with suppress(StoreDown):
                await self._tell_other_nodes()

    def restore_command(self) -> str | None:
        return starting.restore_command(self._settings, replace=True)

    def hosting(self) -> Hosting:
        settings, state, size, free = self._settings, self._state, self._redis_bytes, None
        location = settings.location
        file = sqlite_path(location.path) if isinstance(location, InFile) else None
        disk = file.parent if file else settings.backup_folder
        with suppress(OSError):
            size = dated.store_bytes(file) if file else size
            free = shutil.disk_usage(disk).free if disk else None
        return Hosting(
            version=self._version,
            store_bytes=size,
            free_bytes=free,
            backs_up=bool(self._folder) or state.node != self._store.node,
            last_backup=round(state.newest * 1000) or None,
            backup_age=round((time.time() - state.newest) * 1000) if state.newest else None,
            backup_trouble=state.failure or None,
        )

    async def _copy_if_due(self, folder: Folder, before_deleting: bool) -> None:
        if time.monotonic() < max(self._retry_at, 0 if before_deleting else self._first_at):
            return
        copies = await self._list(folder)
        if reason := self._due(copies, before_deleting):
            began = time.monotonic()
            await copier.make_copy(folder, reason, self._site)
            self._has_copied = True
            self._young_age = max(self._young_age, 2 * (began - self._started))
            self._last_auto = began if reason == "auto" else self._last_auto
            copies = await self._list(folder)
            logger.info("back-up made", extra={"folder": str(folder.path), "copies": len(copies)})
        elif self._state.failure and not self._has_copied:
            return  # the copy that failed was to come before a deletion, which will ask again
        self._state = structs.replace(self._state, failure="")
        self._retry_seconds = self._complain_at = 0

    def _due(self, copies: list[Copy], before_deleting: bool) -> Reason | None:
        """Give the kind of copy that is due now, or None. `copies` has the newest first."""

        def is_fresh(copy: Copy) -> bool:
            return -min(_CLOCK_SLACK_SECONDS, self._interval) < now - copy.at < self._interval

        # Any fresh one will do, so a clock that swings to and fro makes no stream of these.
        now, is_overdue = time.time(), time.monotonic() - self._last_auto > self._interval + 1
        if is_overdue or not any(is_fresh(copy) for copy in copies if copy.reason == "auto"):
            return "auto"
        is_growing = self._young_age <= time.monotonic() - self._started < self._interval
        if is_growing or not is_fresh(copies[0]) or (before_deleting and not self._has_copied):
            return "extra"
        return None

    async def _list(self, folder: Folder) -> list[Copy]:
        """Read the folder for this site's copies, and note the time of the newest."""
        copies = await asyncio.to_thread(folder.own, self._site)
        self._state = structs.replace(self._state, newest=copies[0].at if copies else 0)
        return copies

    async def _identify_the_site(self) -> None:
        """Learn which site the store holds, and raise `CannotOpen` if that has changed.

        A Redis can come back empty, and copies of that would bury the good ones.
        """
        documents = self._store.documents
        if not self._site:
            self._site = digest(await site.secret(documents))
        elif not (found := await documents.get(site.Site, site.ID)) or (
            digest(found.secret) != self._site
        ):
            raise CannotOpen(
                "the store has lost its data. Stop every node, and bring it back with: "
                f"{self.restore_command()}"
            )

    def _failed(self, cause: str) -> None:
        """Note a failure and put off the next try. While it lasts, the log gets one line a day."""
        now = time.monotonic()
        if not self._state.failure:
            self._failing_since = now
        if now >= self._complain_at:
            logger.error("back-up failed", extra={"cause": cause})
            self._complain_at = now + _DAY_SECONDS
        self._state = structs.replace(self._state, failure=cause)
        longer = max(_FIRST_RETRY_SECONDS, 2 * self._retry_seconds)
        self._retry_seconds = min(longer, _LAST_RETRY_SECONDS, self._interval)
        self._retry_at = now + self._retry_seconds

    async def _take_the_job(self) -> bool:
        """Say if this node makes the site's copies. It takes over from one that has died."""
        store = self._store
        if not store.shared:
            return True
        found = await store.documents.get(BackupState, _ID)
        if found and found.node != store.node and await store.is_running(found.node):
            self._state, self._last_auto = found, time.monotonic()
            return False
        if self._state.node != store.node:
            self._state = BackupState(store.node, self._state.newest)
        if not self._folder or (found and found.node == store.node):
            return True
        was = found.saved_as(_ID).body if found else None
        if await store.documents.write(structs.replace(self._state.saved_as(_ID), was=was)):
            return True
        return await self._take_the_job()

    async def _tell_other_nodes(self) -> None:
        """Save how the back-ups stand in a shared store, if they are this node's job."""

        def ours(found: BackupState | None) -> BackupState:
            return found if found and found.node != self._store.node else self._state

        if self._store.shared and self._folder and self._state.node == self._store.node:
            await self._store.documents.update(BackupState, _ID, ours)

    async def _measure_redis(self) -> None:
        if self._store.shared:
            with suppress(StoreDown):  # some hosted plans refuse INFO
                memory = await cast("RedisStore", self._store).redis.ask("INFO", "memory")
                self._redis_bytes = redis_memory.figure(memory, "used_memory") or None
