"""This module restores into a SQLite file.

A whole new file takes the old one's place in one step.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from server.admin.backup import carried, files, replaced
from server.admin.migration import replacing
from server.store.errors import CannotOpen
from server.store.sqlite import file, locks


async def restore(copy: Path, store: Path, report: files.OnProgress, *, replace: bool) -> None:
    """Replace the file `store` with a checked copy, while holding the lock that a server needs."""
    files.check_apart(store, copy)
    store = _prepared(store)
    owner = (store if store.exists() else store.parent).stat()
    with closing(locks.claim(store)):
        replacing.give_to(owner, Path(f"{store}.lock"))
        holds_anything = _holds_anything(store)
        if holds_anything and not replace:
            raise CannotOpen(f"the store {store} is not empty: add --replace to delete its data")
        with replacing.workspace(store.parent) as folder:
            draft = files.write_up_to_date(copy, folder, report)
            if store.exists():
                _settle_if_whole(store)
            if holds_anything:
                await carried.carry_over(store, draft, report)
            kept = _keep(store, folder, owner) if holds_anything else None
            files.remove_side_files(store)  # SQLite would apply them to the new file
            replacing.give_to(owner, draft)
            replacing.put_in_place(draft, store)
        if kept:
            replaced.announce(kept)
            replaced.drop_oldest(store, copy)


def _prepared(store: Path) -> Path:
    """Make the store's folder, and give the store's real path."""
    if store.is_dir():
        raise CannotOpen(f"the store {store} is a folder: name a file")
    store = store.resolve()
    store.parent.mkdir(parents=True, exist_ok=True)
    return store


def _holds_anything(store: Path) -> bool:
    """Say whether replacing the file could lose data. A damaged one counts as holding some."""
    if not store.exists():
        return False
    try:
        with closing(sqlite3.connect(files.untouched(store), uri=True)) as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                return False
            if not file.is_ours(db):
                raise CannotOpen(f"{store} is another program's database; it is unchanged")
            return db.execute("PRAGMA user_version").fetchone() != (file.FORMAT,) or any(
                db.execute(f"SELECT 1 FROM {table}").fetchone() for table in files.DATA
            )
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return True


def _settle_if_whole(store: Path) -> None:
    """Move the store's write-ahead log into its file, unless the store is damaged."""
    try:
        replacing.settle(store)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_ERROR:  # such as a full disk
            raise
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        pass  # it is damaged, so its log is kept beside it


def _keep(store: Path, folder: Path, owner: os.stat_result) -> Path:
    """Keep the old store under a second name, and give that name.

    Moving the file would leave no store if a kill came next.
    """
    kept, spare = replaced.next_path(store), folder / "kept"
    for end in ("", "-wal", "-journal"):
        if (part := Path(f"{store}{end}")).exists():
            try:
                spare.hardlink_to(part)
            except OSError:  # FAT and some shares have no hard links
                shutil.copyfile(part, spare)
            spare.chmod(0o600)
            replacing.give_to(owner, spare)
            replacing.put_in_place(spare, Path(f"{kept}{end}"))
    return kept
