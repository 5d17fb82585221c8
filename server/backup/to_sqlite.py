"""Restoring into a SQLite file. A whole new file takes the old one's place in one step."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from server.backup import files
from server.store.errors import CannotOpen
from server.store.sqlite import file


def restore(copy: Path, store: Path, report: files.Report, *, replace: bool) -> None:
    files.check_apart(store, copy)
    if store.is_dir():
        raise CannotOpen(f"the store {store} is a folder: name a file")
    store = store.resolve()
    store.parent.mkdir(parents=True, exist_ok=True)
    owner = (store if store.exists() else store.parent).stat()
    folder = store.with_name(f".{store.name}.restoring")
    with closing(file.claim(store)):
        _give_to(owner, Path(f"{store}.lock"))
        if _holds_anything(store) and not replace:
            raise CannotOpen(f"the store {store} is not empty: add --replace to delete its data")
        shutil.rmtree(folder, ignore_errors=True)  # left by a restore that was killed
        folder.mkdir(mode=0o700)
        try:
            files.write_up_to_date(copy, folder / "draft", report)
            _give_to(owner, folder / "draft")
            _remove_side_files(store)
            files.put_in_place(folder / "draft", store)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _give_to(owner: os.stat_result, path: Path) -> None:
    """Root may be restoring for a server that runs as another user."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _holds_anything(store: Path) -> bool:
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


def _remove_side_files(store: Path) -> None:
    """SQLite would apply them to the new file. The old one takes them in first, and stays whole."""
    if store.exists():
        try:
            with closing(sqlite3.connect(store, timeout=0.5)) as db:
                db.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise CannotOpen(f"the store {store} is in use by another program") from None
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_ERROR:  # such as a full disk
                raise
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            pass  # it is damaged already
    for end in files.SIDE_FILES:
        Path(f"{store}{end}").unlink(missing_ok=True)
