"""A restore keeps what it replaced in a file, so that a mistake can be undone.

They are called NAME.replaced-1, NAME.replaced-2 and so on. A date could come from a wrong clock.
"""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from server.admin.backup import files
from server.admin.backup.folder import digest, redis_address
from server.settings import Settings

KEPT: Final = 3

logger = logging.getLogger("four_colors")


def name_for_redis(copy: Path, settings: Settings) -> Path:
    """Give the NAME for a Redis's files, which go beside the copy that is restored.

    It tells this Redis from others that are restored from the same folder, and holds no password.
    """
    which = f"{redis_address(settings)} {settings.redis_prefix}"
    return copy.resolve().with_name(f"redis-{digest(which)}")


def next_path(name: Path) -> Path:
    return Path(f"{name}.replaced-{max(_numbered(name), default=0) + 1}")


def announce(kept: Path) -> None:
    """Tell the host where the old data is kept, and start that file's age from now."""
    with suppress(OSError):
        os.utime(kept)
    logger.warning("What the store held is kept in %s. To go back, restore that file.", kept)


def drop_oldest(name: Path, restored: Path) -> None:
    """Delete all but the newest `KEPT` files. The one that was just restored stays too."""
    for _, path in sorted(_numbered(name).items())[:-KEPT]:
        if path != restored.resolve():
            _drop(path)


def drop_older_than(name: Path, time: float) -> None:
    """Delete the files that were set aside before this time, in epoch seconds."""
    for path in _numbered(name).values():
        if path.stat().st_mtime < time:
            _drop(path)


def _drop(path: Path) -> None:
    """Delete one file, unless a server has used it as its store."""
    if not Path(f"{path}.lock").exists():
        with suppress(OSError):  # it is tried again the next time
            files.remove_side_files(path)
            path.unlink()


def _numbered(name: Path) -> dict[int, Path]:
    """Find the files that are kept for NAME, by their numbers."""
    pattern = re.compile(rf"{re.escape(name.name)}\.replaced-([0-9]+)")
    found = ((pattern.fullmatch(path.name), path) for path in name.parent.iterdir())
    return {int(match[1]): path for match, path in found if match}
