"""This module writes and checks copies, without holding up a server that uses the same disk."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final, TypeAlias

from server.admin.backup import checksum
from server.admin.migration import replacing
from server.admin.migration import sqlite as format_1
from server.store.errors import CannotOpen
from server.store.sqlite import file

# It is called with the name of a stage, and the share of it that is done, if that is known.
OnProgress: TypeAlias = Callable[[str, float | None], None]

# The tables of a store. The derived ones follow from the documents.
DATA: Final = ("log", "mail", "posts", "documents")
DERIVED: Final = ("indexes", "shares")
SIDE_FILES: Final = ("-wal", "-shm", "-journal", "-rewrite", "-rescue")

_UNSYNCED_BYTES: Final = 2_000_000  # a server's own sync may have to wait for these
_STEPS: Final = 500  # of SQLite's, between two looks at the file
_SCHEMA: Final = """
SELECT type, name, sql FROM source.sqlite_master WHERE name NOT LIKE 'sqlite%' AND name != ?
ORDER BY type DESC
"""


class Draft:
    """This is a SQLite file that is being written, and is no back-up or store yet.

    It is synced as it grows, so that the disk never has much to catch up.
    """

    def __init__(self, db: sqlite3.Connection, descriptor: int, report: OnProgress) -> None:
        self.db, self.report = db, report
        self._descriptor, self._synced = descriptor, 0

    def sync(self) -> int:
        """Sync the file if it has grown enough since the last time, and give its size."""
        size = os.fstat(self._descriptor).st_size
        if size - self._synced >= _UNSYNCED_BYTES:
            os.fsync(self._descriptor)
            self._synced = size
        return size


@contextmanager
def drafting(path: Path, report: OnProgress, *, with_checksum: bool = False) -> Iterator[Draft]:
    """Give a new draft at `path`. When the block ends well, the file is synced and checked."""
    path.touch(mode=0o600)  # it holds every hand
    with (
        path.open("rb+") as written,
        closing(sqlite3.connect(file.uri(path, "rw"), uri=True, isolation_level=None)) as db,
    ):
        db.executescript(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF;"
            "PRAGMA synchronous = OFF; PRAGMA cache_size = -8000; PRAGMA temp_store = MEMORY"
        )
        yield Draft(db, written.fileno(), report)
        if with_checksum:
            with watching(db, lambda: report("checking", None), 100 * _STEPS):
                checksum.add(db)
        os.fsync(written.fileno())
        check(db, report)


@contextmanager
def watching(
    db: sqlite3.Connection, look: Callable[[], None], steps: int = _STEPS
) -> Iterator[None]:
    """Call `look` now and then during long statements, and let what it raises stop them.

    SQLite by itself would drop that exception, even if it were Ctrl-C.
    """
    raised: BaseException = KeyboardInterrupt()

    def handler() -> bool:
        nonlocal raised
        try:
            look()
        except BaseException as error:
            raised = error
            return True
        return False

    look()
    db.set_progress_handler(handler, steps)
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
            raise raised from None
        raise
    finally:
        db.set_progress_handler(None, 0)


def check(db: sqlite3.Connection, report: OnProgress, pragma: str = "integrity_check") -> None:
    """Run one of SQLite's own checks, and raise `DatabaseError` at any damage."""
    with watching(db, lambda: report("checking", None), 100 * _STEPS):
        (verdict,) = db.execute(f"PRAGMA {pragma}(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def check_source(db: sqlite3.Connection, path: Path, report: OnProgress, pragma: str) -> None:
    """Check a file that is about to be copied, against its checksum too if it has one."""
    check(db, report, pragma)
    with watching(db, lambda: report("checking", None), 100 * _STEPS):
        checksum.verify(db, path)


def copy_store(store: Path, folder: Path, draft: Draft) -> None:
    """Copy a store that may be in use, or in a folder that cannot be written."""
    real = store.resolve()
    log = Path(f"{real}-wal")
    if os.access(real.parent, os.W_OK) or (log.exists() and Path(f"{real}-shm").exists()):
        copy_rows(store, file.uri(store, "ro"), draft)
        return

    # SQLite cannot make its side files here, and without them no server has the store open.
    # But nothing stops one from starting, as another user or outside this container.
    def state() -> list[tuple[int, int]]:
        return [(p.stat().st_size, p.stat().st_mtime_ns) for p in (real, log) if p.exists()]

    before = state()
    if log.exists():
        shutil.copyfile(log, folder / "store-wal")
        copy_rows(store, file.uri(shutil.copyfile(real, folder / "store"), "ro"), draft)
    else:
        copy_rows(store, untouched(store), draft)
    if state() != before:
        raise CannotOpen(f"a server started on {store} meanwhile: try again; nothing was replaced")


def copy_rows(source: Path, uri: str, draft: Draft) -> None:
    """Copy a file as it is at one moment, whatever its format, into a draft.

    It goes row by row, because the unused parts of a page can hold what was erased. `uri` opens the
    file that `source` names.
    """
    db = draft.db
    with closing(sqlite3.connect(uri, uri=True)) as original:
        if not file.is_ours(original):
            raise CannotOpen(f"{source} is not a Four Colors store; nothing was replaced")
        check_source(original, source, draft.report, "quick_check")
    db.execute("ATTACH ? AS source", (uri,))
    db.execute("BEGIN")
    schema = db.execute(_SCHEMA, (checksum.TABLE,)).fetchall()

    def pragma(name: str) -> int:
        return int(db.execute(f"PRAGMA source.{name}").fetchone()[0])

    for name in ("application_id", "user_version"):
        db.execute(f"PRAGMA main.{name} = {pragma(name)}")
    for _, _, sql in schema:
        db.execute(sql)
    size = (pragma("page_count") - pragma("freelist_count")) * pragma("page_size")
    with watching(db, lambda: draft.report("copying", draft.sync() / size)):
        for name in (name.replace('"', '""') for type, name, _ in schema if type == "table"):
            db.execute(f'INSERT INTO main."{name}" SELECT * FROM source."{name}"')
    if db.execute("SELECT 1 FROM main.sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
        db.execute("DELETE FROM main.sqlite_sequence")
        db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM source.sqlite_sequence")
    db.execute("COMMIT")
    db.execute("DETACH source")


def untouched(copy: Path) -> str:
    """Give a URI by which SQLite reads a file and makes no new files beside it.

    Reading a copy that a server once opened would otherwise leave some. If it has a write-ahead log
    already, it is read in the usual way.
    """
    has_log = Path(f"{copy.resolve()}-wal").exists()
    return file.uri(copy, "ro") + ("" if has_log else "&immutable=1")


def format_of_copy(copy: Path) -> int:
    """Give the number of a back-up's format.

    It refuses whatever can be refused without reading the whole file.
    """
    if copy.is_dir():
        raise CannotOpen(f"{copy} is a folder: name a back-up's file")
    if not copy.is_file():
        raise CannotOpen(f"there is no back-up at {copy}")
    with copy.open("rb") as opened:
        if opened.read(5) in (b"REDIS", b"VALKE"):
            raise CannotOpen(
                f"{copy} is Redis's own snapshot, which only Redis reads: "
                "start Redis on it, and then the server; nothing was replaced"
            )
    with closing(sqlite3.connect(untouched(copy), uri=True)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if not file.is_ours(db) or version < 1:
            raise CannotOpen(f"{copy} is not a Four Colors back-up; nothing was replaced")
        if copy.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
            raise sqlite3.DatabaseError("it is cut short")
    if version > file.FORMAT:
        raise CannotOpen(
            f"the copy {copy} is from a newer version of Four Colors "
            f"(format {version}; this one reads {file.FORMAT}); nothing was replaced"
        )
    if version == file.FORMAT and (missing := {*DATA, *DERIVED} - tables):
        raise sqlite3.DatabaseError(f"it has no table {min(missing)}")
    return int(version)


def write_up_to_date(copy: Path, folder: Path, report: OnProgress) -> Path:
    """Make a checked store in the workspace `folder`, in today's format, from `copy`."""
    path, work = folder / "restored", f"restoring {copy}"
    if format_of_copy(copy) == file.FORMAT:
        replacing.check_room(folder.parent, copy.stat().st_size, work)
        with drafting(path, report) as draft:
            copy_rows(copy, untouched(copy), draft)
        return path
    with closing(sqlite3.connect(untouched(copy), uri=True)) as old:
        format_1.prepare_to_read(old)
        old.execute("BEGIN")  # the copy may be a store that is in use
        check_source(old, copy, report, "integrity_check")
        replacing.check_room(folder.parent, format_1.upgraded_size(old), work)
        with watching(old, lambda: report("upgrading", None)):
            format_1.write_upgraded(old, path)
    return path


def remove_side_files(store: Path) -> None:
    """Delete the files that belong beside a store, such as its log, but not its lock."""
    for end in SIDE_FILES:
        Path(f"{store}{end}").unlink(missing_ok=True)


def check_apart(store: Path, copy: Path) -> None:
    """Refuse a copy that is the store itself under any name, or one of the files beside it."""
    own = [f"{store.resolve()}{end}" for end in ("", ".lock", *SIDE_FILES)]
    if str(copy.resolve()) in own or (copy.exists() and store.exists() and copy.samefile(store)):
        raise CannotOpen(f"{copy} is part of the store itself: name another file")


def destination(copy: Path, store: Path | None) -> Path:
    """Give the file that a back-up to `copy` may replace. If that is a link, the link stays."""
    copy = Path(os.path.realpath(copy))
    if copy.is_dir():
        raise CannotOpen(f"{copy} is a folder: name a file")
    if os.path.lexists(copy) and not copy.is_file():  # a device, a pipe, or links in a circle
        raise CannotOpen(f"{copy} is not an ordinary file: name another")
    if store:
        check_apart(store, copy)
    if Path(f"{copy}-wal").exists():  # SQLite would apply that log to the new copy
        raise CannotOpen(f"{copy} is open, or has a -wal file beside it: name another file")
    if copy.exists() and Path(f"{copy.resolve()}.lock").exists():
        raise CannotOpen(
            f"{copy} is a server's store, by the .lock file beside it, and would be overwritten: "
            "name a new file for the copy, and give the store after --store"
        )
    return copy


@contextmanager
def explained(source: str, work: str) -> Iterator[None]:
    """Turn a failure of the disk or of SQLite into a `CannotOpen` for the host.

    The message says either "cannot `work`" or "`source` is damaged".
    """
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise CannotOpen(f"cannot {work}: {cause}; nothing was replaced") from None
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise CannotOpen(f"{source} is damaged ({error}); nothing was replaced") from None
