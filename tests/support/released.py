"""Other versions of the code: a release, taken from git, and a made-up next one."""

import io
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from server.cli.version import PACKAGES
from tests.support.programs import missing

RELEASES = FIRST_RELEASE, SECOND_RELEASE, LAST_RELEASE = "5d000e6", "19b5395", "fe84c8f"
ROOT = Path(__file__).parents[2]
_NEW_INSIDE = {"finalists", "place", "leaves_at", "seated_until", "zone", "in_final", "ranking"}
_NEW_INSIDE |= {"same_number", "stars", "faces", "used", "round"}
BUILD_FILES = ("pyproject.toml", "README.md")


def unpack_release(folder, commit):
    """Python that runs with this folder as its working directory imports the released code."""
    command = ["git", "archive", commit, *PACKAGES, "tests/support", *BUILD_FILES]
    done = shutil.which("git") and subprocess.run(command, cwd=ROOT, capture_output=True)
    if not done or done.returncode:
        missing(f"commit {commit}", "run `git fetch --unshallow` in a clone")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def copy_source(folder, leave_out=("*.pyc",)):
    """What a build needs of today's code, with no git."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns(*leave_out))
    for name in BUILD_FILES:
        shutil.copy(ROOT / name, folder)
    return folder


def next_release(folder):
    """Today's code with one more house rule, `fives`, added as docs/contributing.md says."""
    rules = copy_source(folder, leave_out=()) / "engine/rules.py"  # so a start compiles little
    source = rules.read_text().replace("\n    def check(", "    fives: int = 0\n\n    def check(")
    rules.write_text(source)
    for name in ("server/formats/entries.py", "protocol/replay.py"):
        file = folder / name
        file.write_text(re.sub(r"(?m)^VERSION: Final = \d+", "VERSION = 99", file.read_text()))
    return folder


def without_new(ours, theirs):
    """Our value without the fields that are new inside it, wherever the release had none."""
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return list(map(without_new, ours, theirs))
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return ours
    kept = (key for key in ours if key in theirs or key not in _NEW_INSIDE)
    return {key: without_new(ours[key], theirs.get(key)) for key in kept}
