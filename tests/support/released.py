"""The code of the last release, taken from git."""

import io
import shutil
import subprocess
import tarfile
from pathlib import Path

from tests.support.programs import missing

RELEASE = "5d000e6"
ROOT = Path(__file__).parents[2]


def unpack_release(folder):
    """Python that runs with this folder as its working directory imports the released code."""
    packages = ["engine", "four_colors", "protocol", "server", "web_client"]
    command = ["git", "archive", RELEASE, *packages]
    done = shutil.which("git") and subprocess.run(command, cwd=ROOT, capture_output=True)
    if not done or done.returncode:
        missing(f"commit {RELEASE}", "run `git fetch --unshallow` in a clone")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        for member in archive:
            if member.isfile():
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder
