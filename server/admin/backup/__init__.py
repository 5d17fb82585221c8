"""A back-up is one SQLite file. Any store can be copied to one, and restored from one.

This module has those two operations. `schedule.py` makes copies while the server runs, and
`starting.py` looks for a lost or an old store before it does.
"""

from pathlib import Path

from server.admin.backup import files, to_sqlite
from server.admin.backup.files import OnProgress
from server.admin.migration import replacing
from server.settings import Settings
from server.settings.location import InFile, InMemory, InRedis
from server.store import existing_file
from server.store.errors import CannotOpen
from server.store.sqlite import file


def _quietly(stage: str, share: float | None) -> None:
    pass


async def back_up(settings: Settings, copy: Path, report: OnProgress = _quietly) -> None:
    """Copy the store to the file `copy`, while its servers go on, or raise `CannotOpen`.

    `copy` is replaced in one step, and only by a file that has passed a full check.
    """
    location = settings.location
    if isinstance(location, InMemory):
        raise CannotOpen("a memory store belongs to its server alone, and cannot be copied")
    file.check_version()
    store = existing_file(location.path) if isinstance(location, InFile) else None
    name = f"the store {store}" if store else "the store in Redis"
    with files.explained(name, f"copy {name} to {copy}"):
        copy = files.destination(copy, store)
        with replacing.workspace(copy.parent) as folder:
            path = folder / "draft"
            with files.drafting(path, report, with_checksum=True) as draft:
                if store:
                    files.copy_store(store, folder, draft)
                else:
                    from server.admin.backup import from_redis

                    await from_redis.copy(settings, folder, draft)
            replacing.put_in_place(path, copy)


async def restore(
    copy: Path, settings: Settings, report: OnProgress = _quietly, *, replace: bool = False
) -> None:
    """Fill the store from the file `copy`, or raise `CannotOpen`. No server may be running.

    A store that holds anything is refused, unless `replace` is true. What is replaced is then kept
    in a file, which the log names, and its erasures and bans still hold.
    """
    location = settings.location
    if isinstance(location, InMemory):
        raise CannotOpen("a memory store belongs to its server alone: restore into a file or Redis")
    file.check_version()
    with files.explained(f"the copy {copy}", f"restore {copy}"):
        files.format_of_copy(copy)
        if isinstance(location, InRedis):
            from server.admin.backup import to_redis

            await to_redis.restore(copy, settings, report, replace=replace)
        else:
            await to_sqlite.restore(copy, file.sqlite_path(location.path), report, replace=replace)
