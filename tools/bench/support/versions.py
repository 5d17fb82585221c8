"""A figure can stand beside that of the last release, whose code comes from git."""

import shutil
import subprocess
from pathlib import Path
from typing import Final

from tools.programs import ROOT

RELEASE, COMMIT = "2.0.0", "fe84c8f"
OURS: Final = "this version"
COMPARISON: Final = ("", RELEASE, OURS, "ratio")


def versions(folder: Path) -> dict[str, Path]:
    """Give the folders of the release's source and of ours, in that order, by their names."""
    archive, source = folder / "release.zip", folder / "release"
    subprocess.run(["git", "archive", "-o", archive, COMMIT], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, source)
    return {RELEASE: source, OURS: ROOT}
