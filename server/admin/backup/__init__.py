"""From any store to one SQLite file, and from that file to any store."""

from pathlib import Path

from server.admin.backup import files, to_sqlite
from server.admin.backup.files import Report
from server.admin.migration import replacing
from server.settings import Settings
from server.store import existing_file
from server.store.errors import CannotOpen
from server.store.sqlite import file


def _quietly(stage: str, share: float | None) -> None:
    pass


async def back_up(settings: Settings, copy: Path, report: Report = _quietly) -> None:
    """`copy` is replaced in one step, and only by a file that has passed a full check."""
    if settings.store == "memory":
        raise CannotOpen("a memory store belongs to its server alone, and cannot be copied")
    file.check_version()
    store = None if "://" in settings.store else existing_file(settings.store)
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
    copy: Path, settings: Settings, report: Report = _quietly, *, replace: bool = False
) -> None:
    """What is replaced is kept in a file, which the log names. Its erasures and bans still hold."""
    if settings.store == "memory":
        raise CannotOpen("a memory store belongs to its server alone: restore into a file or Redis")
    file.check_version()
    with files.explained(f"the copy {copy}", f"restore {copy}"):
        files.format_of_copy(copy)
        if "://" in settings.store:
            from server.admin.backup import to_redis

            await to_redis.restore(copy, settings, report, replace=replace)
        else:
            await to_sqlite.restore(copy, file.sqlite_path(settings.store), report, replace=replace)
