"""This module adds a dated copy to a folder, and restores the newest good one from there."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import Final

from server import codes
from server.admin.backup import back_up, files, replaced, restore
from server.admin.backup.folder import Folder, Reason
from server.admin.migration import replacing
from server.settings import Settings
from server.store.errors import CannotOpen

SPARE_BYTES: Final = 64_000_000  # a copy leaves at least this much of the disk to the games


def parts_of(store: Path) -> list[os.stat_result]:
    """Describe a SQLite file and its write-ahead log, where they exist."""
    return [part.stat() for part in (store, Path(f"{store.resolve()}-wal")) if part.exists()]


def store_bytes(store: Path) -> int:
    """Give the size of a SQLite store, with its write-ahead log."""
    return sum(part.st_size for part in parts_of(store))


def draft_folder(folder: Folder, site: str) -> Path:
    """Name the hidden folder in which a copy is written before it is put in place.

    The name never changes, so that each copy clears away what a killed one has left.
    """
    return folder.path / f".{folder.store}-{site or 'upgrade'}.draft"


@contextmanager
def adding(folder: Folder, reason: Reason, site: str = "", suffix: str = ".db") -> Iterator[Path]:
    """Give a path at which to write one of the server's own copies, and then put that in place.

    Older copies are deleted only after that, so the last good one never is.
    """
    drafts = draft_folder(folder, site)
    with files.explained("the store", f"write a back-up in {folder.path}"):
        create(folder)
        if site:  # one node makes these, but several may be about to upgrade at once
            shutil.rmtree(drafts, ignore_errors=True)
            shutil.rmtree(draft_folder(folder, ""), ignore_errors=True)
        drafts.mkdir(mode=0o700, exist_ok=True)
        _give_to_the_server(folder, drafts)
        path, draft = folder.next_path(reason, site, suffix), drafts / codes.new_id()
        try:
            yield draft
            _give_to_the_server(folder, draft)
            replacing.put_in_place(draft, path)
        finally:
            draft.unlink(missing_ok=True)
            with suppress(OSError):
                drafts.rmdir()
        for copy in folder.outdated(site):
            copy.path.unlink(missing_ok=True)


def create(folder: Folder) -> None:
    """Make the folder, for its owner alone. One that exists may have other uses, and is left."""
    if not folder.path.is_dir():
        folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _give_to_the_server(folder, folder.path)


def _give_to_the_server(folder: Folder, path: Path) -> None:
    """When root runs a command, hand a file to the user that the server runs as.

    That user is the owner of the store's file or, if there is none, of the folder.
    """
    if sys.platform != "win32" and os.geteuid() == 0:
        store = folder.store_file
        owner = (store if store and store.exists() else folder.path).stat()
        if owner.st_uid:
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def require_room(folder: Folder, needed: int) -> None:
    """Raise `CannotOpen` unless the folder's disk has this many bytes free."""
    if (free := shutil.disk_usage(folder.path).free) < needed:
        raise CannotOpen(
            f"the disk is short: a back-up in {folder.path} needs {ceil(needed / 1e6)} MB free, "
            f"and there is {free // 1_000_000} MB"
        )


async def add_beside_games(folder: Folder, reason: Reason, site: str) -> None:
    """Add a copy while the server runs. It gives way if the disk is short, or becomes so."""
    with adding(folder, reason, site) as draft:
        sizes = [copy.path.stat().st_size for copy in folder.own(site)[:1]]
        size = store_bytes(folder.store_file) if folder.store_file else sum(sizes)
        require_room(folder, size + SPARE_BYTES)
        await back_up(folder.settings, draft, lambda *_: require_room(folder, SPARE_BYTES))
        size = draft.stat().st_size
    daily = [copy for copy in folder.own(site) if copy.reason == "auto"]
    if len(daily) >= folder.settings.backups_kept:  # or an erased name would stay there for ever
        name = folder.store_file or replaced.name_for_redis(daily[0].path, folder.settings)
        replaced.drop_older_than(name.resolve(), daily[-1].at)
    # A small disk keeps fewer copies, so that the store can grow and the next copy still fits.
    for copy in reversed(folder.own(site)[1:]):
        if shutil.disk_usage(folder.path).free >= 2 * size + SPARE_BYTES:
            break
        copy.path.unlink(missing_ok=True)


async def add_by_hand(settings: Settings, path: Path, report: files.OnProgress) -> Path:
    """Add a copy that the server will never delete, and give its path."""
    folder = Folder(path, settings)
    with files.explained("the store", f"write a back-up in {path}"):
        create(folder)
        copy = folder.next_path("manual")
        await back_up(settings, copy, report)
        _give_to_the_server(folder, copy)
    return copy


async def restore_newest(
    path: Path,
    settings: Settings,
    report: files.OnProgress,
    passed_over: Callable[[str], None],
    *,
    replace: bool,
) -> Path:
    """Restore the newest copy that is not damaged, and give its path."""
    with files.explained("the folder", f"read {path}"):
        copies = _candidates(Folder(path, settings))
    for copy in copies:
        try:
            await restore(copy, settings, report, replace=replace)
        except CannotOpen as error:
            # Any other failure, such as a full disk, is no reason to go further back in time.
            if not re.search(f"{re.escape(copy.name)} is (damaged|not a Four)", str(error)):
                raise
            passed_over(str(error).removesuffix("; nothing was replaced"))
        else:
            return copy
    raise CannotOpen(f"every back-up in {path} is damaged; nothing was replaced")


def _candidates(folder: Folder) -> list[Path]:
    """List the copies that a restore may use, with the newest first.

    On a new machine the store may be somewhere else. So if it has no copies here, another store's
    will do, provided that the folder has only one store's.
    """
    copies = folder.restorable() or [one for one in folder.copies() if one.path.suffix == ".db"]
    if not copies:
        raise CannotOpen(f"{folder.path} is a folder with no dated back-up: name a back-up's file")
    newest = {copy.store: copy.path.name for copy in reversed(copies)}
    if len(newest) > 1:
        raise CannotOpen(
            f"{folder.path} holds back-ups of several other stores, so name a file. "
            f"The newest of each: {', '.join(sorted(newest.values()))}"
        )
    return [copy.path for copy in copies]
