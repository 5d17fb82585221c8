"""Where the programs that the checks drive are.

They come from `.tools`, whatever is on the PATH, because other builds do not all work together:
Debian's redis-server crashes under libfaketime.
"""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
TOOLS = ROOT / ".tools"


class Pin(NamedTuple):
    package: str  # on conda-forge
    version: str
    file: str


PINS = {
    "caddy": Pin("caddy", "2.11.2", "bin/caddy"),
    "docker-compose": Pin("docker-compose", "5.5.1", "bin/docker-compose"),
    "libfaketime": Pin("libfaketime", "0.9.8", "lib/faketime/libfaketimeMT.so.1"),
    "nginx": Pin("nginx", "1.31.1", "sbin/nginx"),  # the script in bin needs more than a bare PATH
    "node": Pin("nodejs", "24.16.0", "bin/node"),
    "old-redis-server": Pin("redis-server", "6.2.6", "bin/redis-server"),
    "openssl": Pin("openssl", "3.6.5", "bin/openssl"),
    "redis-server": Pin("redis-server", "8.8.0", "bin/redis-server"),
    "valkey-server": Pin("valkey-server", "9.1.0", "bin/valkey-server"),
}


def find(name: str) -> str | None:
    if name in PINS:
        package, version, file = PINS[name]
        current = any((TOOLS / name / "conda-meta").glob(f"{package}-{version}-*.json"))
        return str(TOOLS / name / file) if current else None
    if name == "chromium" and (chosen := os.environ.get("CHROMIUM")):
        return shutil.which(chosen)
    fetched = TOOLS / name / "bin" / name
    return str(fetched) if fetched.exists() else shutil.which(name)


def compose_command() -> list[str] | None:
    found = find("docker-compose")
    return [found] if found else None
