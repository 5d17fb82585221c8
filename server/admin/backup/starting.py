"""This module does what comes before a store is opened.

A store that is missing beside its back-ups is refused, so that an empty site does not take its
place. One in an old format is copied, and then migrated.
"""

import logging
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from server.admin.backup import back_up, dated
from server.admin.backup.folder import Folder, redis_address
from server.admin.migration import migrate, replacing
from server.admin.migration import sqlite as format_1
from server.formats import entries
from server.settings import Settings
from server.store.errors import CannotOpen
from server.store.sqlite import file

logger = logging.getLogger("four_colors")


async def prepare(settings: Settings) -> bool:
    """Bring the store up to date, and say if it is new. One that was lost is refused."""
    folder, is_new = Folder.of(settings), False
    if folder and folder.store_file:
        is_new = await _prepare_file(folder, folder.store_file)
    elif folder:
        is_new = await _prepare_redis(folder)
    await migrate(settings)
    return is_new


async def _prepare_file(folder: Folder, store: Path) -> bool:
    """Refuse a SQLite store that was lost, or copy an old one. Say if the store is new."""
    version = _format_of(store)
    if not version:
        _refuse_if_lost(folder, f"the store {store} is missing or empty", replace=False)
    elif version < file.FORMAT and folder.settings.backs_up:
        with _before_upgrading():
            await _copy_file(folder, store)
    elif folder.settings.backs_up and _has_uncopied_older_play(folder, store):
        with suppress(CannotOpen):  # the daily copy is tried next, and says why it fails
            await _copy_file(folder, store)
    return not version


def _has_uncopied_older_play(folder: Folder, store: Path) -> bool:
    """Say whether an older release wrote to the logs since the last back-up, judging by one entry.

    That release cannot read a log that this one has added to, so going back takes a copy.
    """
    with (
        suppress(OSError, sqlite3.Error, msgspec.DecodeError),
        closing(sqlite3.connect(file.uri(store, "ro"), uri=True)) as db,
    ):
        copied = next((copy.at for copy in folder.restorable()), -1)  # in whole seconds
        for (entry,) in db.execute("SELECT entry FROM log WHERE at / 1000 > ? LIMIT 1", (copied,)):
            return msgspec.json.decode(entry, type=entries.Versioned).v < entries.VERSION
    return False


def _format_of(store: Path) -> int:
    """Give the store's format, or 0 if its file is missing or empty.

    SQLite would delete the write-ahead log of an empty file, so it is not asked about one.
    """
    with file.explained(store):
        is_blank = store.is_file() and not store.stat().st_size
    return 0 if is_blank else file.format_of(store)


async def _copy_file(folder: Folder, store: Path) -> None:
    """Back up a SQLite store before it is upgraded, unless this state of it has a copy.

    The copy takes the store's own time stamp, so a start that keeps failing makes only one.
    """
    with file.explained(store):
        changed = max(part.st_mtime_ns for part in dated.parts_of(store) if part.st_size)
        if any(copy.path.stat().st_mtime_ns == changed for copy in folder.own("")):
            return
    with dated.adding(folder, "upgrade") as draft:
        _check_room(folder, store)
        await back_up(folder.settings, draft)
        os.utime(draft, ns=(changed, changed))
    logger.info("back-up made", extra={"folder": str(folder.path)})


def _check_room(folder: Folder, store: Path) -> None:
    """Refuse a copy that would not fit.

    If a migration is to follow on the same disk, that is counted too, so that the host is given one
    figure, and is not refused again after making room for the copy.
    """
    size = dated.store_bytes(store)
    if file.format_of(store) == 1 and folder.path.stat().st_dev == store.stat().st_dev:
        size += format_1.size_once_upgraded(store)
        replacing.check_room(store.resolve().parent, size, "doing both")
    else:
        dated.require_room(folder, size)


async def _prepare_redis(folder: Folder) -> bool:
    """Refuse a Redis that has lost its data, or copy an old one. Say if the store is new."""
    from server.admin.backup import redis_start

    state = await redis_start.state(folder.settings)
    if state == "older" and folder.settings.backs_up:
        with _before_upgrading():
            await redis_start.copy_keys(folder)
    elif state == "empty":
        # Nodes that were running when it lost its data may have written a little since.
        _refuse_if_lost(folder, "the store in Redis is empty", replace=True)
    return state == "empty"


@contextmanager
def _before_upgrading() -> Iterator[None]:
    """Add to a failed copy's message why the copy was needed, and how to do without."""
    try:
        yield
    except CannotOpen as error:
        raise CannotOpen(
            f"the store is unchanged, because it must be backed up before it is upgraded: {error}. "
            "--backup-dir names another folder, and --backups-kept 0 goes without"
        ) from None


def _refuse_if_lost(folder: Folder, problem: str, *, replace: bool) -> None:
    """Refuse to start an empty store that has back-ups, unless the host asked for that."""
    command = restore_command(folder.settings, replace=replace)
    if command and not folder.settings.start_empty:
        if "FOUR_COLORS_STORE" in command:
            command += "\n\nFOUR_COLORS_STORE stands for the server's --store, which is not shown."
        raise CannotOpen(
            f"{problem}, but it has back-ups. To bring the site back, run:\n\n  {command}\n\n"
            "To begin a new, empty site instead, start the server once with --start-empty."
        )


@contextmanager
def naming_the_way_back(settings: Settings) -> Iterator[None]:
    """Add the command that restores a back-up to the refusal of a damaged store."""
    try:
        yield
    except CannotOpen as error:
        if " is damaged (" in str(error) and (command := restore_command(settings, replace=True)):
            raise CannotOpen(
                f"{error}. To bring the site back from its newest back-up, run:\n\n  {command}\n\n"
                "To begin a new, empty site instead, move the store's file away, and start the "
                "server once with --start-empty."
            ) from None
        raise


def restore_command(settings: Settings, *, replace: bool) -> str | None:
    """Give the command that restores this store from any working folder.

    It gives None if the store has no back-up.
    """
    folder, copies = Folder.of(settings), []
    with suppress(PermissionError):  # the first copy will fail too, and say why
        copies = folder.restorable() if folder else []
    if not folder or not copies:
        return None
    program = shutil.which("four-colors", path=sysconfig.get_path("scripts")) or "four-colors"
    words, remark = [program, "restore", str(folder.path)], ""
    if folder.store_file:
        words += ["--store", str(folder.store_file.absolute())]
    else:
        words += ["--redis-prefix", settings.redis_prefix]
        if redis_address(settings) == settings.store:
            words += ["--store", settings.store]
        else:  # a password is never printed, and an unset variable is refused as a store
            variable = "%FOUR_COLORS_STORE%" if sys.platform == "win32" else "$FOUR_COLORS_STORE"
            remark = f' --store "{variable}"'
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(words + ["--replace"] * replace) + remark
