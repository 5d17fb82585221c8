"""Where the programs that the checks drive are: on the PATH, or fetched into `.tools`."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / ".tools"

_QUICKEST_BROWSER = os.environ.get("CHROMIUM", "chromium-headless-shell")
_OTHER_NAMES = {
    "chromium": (_QUICKEST_BROWSER, "chromium", "chromium-browser", "google-chrome"),
    "libfaketime": (),
    "old-redis-server": (),
}
_FETCHED = {
    "libfaketime": "libfaketime/lib/faketime/libfaketimeMT.so.1",
    "old-redis-server": "old-redis-server/bin/redis-server",
    "nginx": "nginx/sbin/nginx",  # the one in bin is a script that needs more than a bare PATH
    "npm": "node/bin/npm",
}


def find(name: str) -> str | None:
    for known_as in _OTHER_NAMES.get(name, (name,)):
        if found := shutil.which(known_as):
            return found
    fetched = TOOLS / _FETCHED.get(name, f"{name}/bin/{name}")
    return str(fetched) if fetched.exists() else None


def compose_command() -> list[str] | None:
    """A `docker` client may lack its compose plugin."""
    for program, *words in (("docker", "compose"), ("docker-compose",)):
        if found := find(program):
            command = [found, *words]
            if subprocess.run([*command, "version"], capture_output=True).returncode == 0:
                return command
    return None
