"""The files in which a restore keeps what it replaced, so that a mistake can be undone.

They are called NAME.replaced-1, NAME.replaced-2 and so on. A date could come from a wrong clock.
"""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Final

from server.backup import files

KEPT: Final = 3

logger = logging.getLogger("four_colors")


def next_path(name: Path) -> Path:
    return Path(f"{name}.replaced-{max(_numbered(name), default=0) + 1}")


def announce(kept: Path) -> None:
    logger.warning(
        "What the store held is kept in %s. To go back, restore that file. "
        "It holds every hand and name, so delete it once you are sure.",
        kept,
    )


def drop_oldest(name: Path, restored: Path) -> None:
    """The file that was just restored stays, and so does one that a server has used as a store."""
    for _, path in sorted(_numbered(name).items())[:-KEPT]:
        if path != restored.resolve() and not Path(f"{path}.lock").exists():
            with suppress(OSError):  # the restore itself is done
                files.remove_side_files(path)
                path.unlink()


def _numbered(name: Path) -> dict[int, Path]:
    pattern = re.compile(rf"{re.escape(name.name)}\.replaced-([0-9]+)")
    found = ((pattern.fullmatch(path.name), path) for path in name.parent.iterdir())
    return {int(match[1]): path for match, path in found if match}
