"""Other versions of the code: the last release, taken from git, and a made-up next one."""

import io
import shutil
import subprocess
import tarfile
from pathlib import Path

from tests.support.programs import missing

RELEASE = "5d000e6"
ROOT = Path(__file__).parents[2]
PACKAGES = ["engine", "four_colors", "protocol", "server", "web_client"]


def unpack_release(folder):
    """Python that runs with this folder as its working directory imports the released code."""
    command = ["git", "archive", RELEASE, *PACKAGES]
    done = shutil.which("git") and subprocess.run(command, cwd=ROOT, capture_output=True)
    if not done or done.returncode:
        missing(f"commit {RELEASE}", "run `git fetch --unshallow` in a clone")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def next_release(folder):
    """Today's code with one more house rule, `fives`, added as docs/architecture.md says."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    rules = folder / "engine/rules.py"
    source = rules.read_text().replace("\n    def check(", "    fives: int = 0\n\n    def check(")
    rules.write_text(f"{source}\nLATER_RULES['fives'] = 99\n")
    return folder
