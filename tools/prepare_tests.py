"""Fetch what the checks need and this machine lacks, into the checkout. It needs no root.

python -m tools.prepare_tests [lint]
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from rattler import Gateway, VirtualPackage, install, solve

from tools import chromium
from tools.programs import ROOT, TOOLS, compose_command, find

CACHE = TOOLS / "cache"


def from_conda_forge(name: str, package: str) -> None:
    async def fetch() -> None:
        gateway, machine = Gateway(cache_dir=CACHE / "index"), VirtualPackage.detect()
        records = await solve(["conda-forge"], [package], gateway, virtual_packages=machine)
        await install(records, TOOLS / name, cache_dir=CACHE / "packages", show_progress=False)

    asyncio.run(fetch())


def node_modules() -> None:
    npm = find("npm") or "npm"
    path = os.pathsep.join([os.path.dirname(npm), os.environ["PATH"]])
    command = [npm, "ci", "--no-audit", "--no-fund", "--cache", str(CACHE / "npm")]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PATH": path}, check=True)


def node_modules_are_current() -> bool:
    installed = ROOT / "node_modules/.package-lock.json"
    wanted = (ROOT / "package-lock.json").stat().st_mtime
    return installed.exists() and installed.stat().st_mtime >= wanted


def numba() -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-cache-dir"]
    subprocess.run([*pip, "--editable", ".[train]"], cwd=ROOT, check=True)


def provide(name: str, present: Callable[[], object], fetch: Callable[[], None], how: str) -> None:
    if present():
        return
    print(f"Fetching {name} into the checkout.", flush=True)
    try:
        fetch()
    except Exception as error:
        cause = str(error).partition("\n")[0]
        print(f"No {name} ({cause}), so what needs it is skipped. To supply it: {how}", flush=True)


def provide_program(name: str, package: str, present: Callable[[], object] | None = None) -> None:
    how = f"micromamba create -p .tools/{name} -c conda-forge '{package}'"
    fetch = partial(from_conda_forge, name, package)
    provide(name, present or partial(find, name), fetch, how)


def main() -> None:
    provide_program("node", "nodejs>=20", lambda: find("node") and find("npm"))
    provide("node_modules", node_modules_are_current, node_modules, "npm ci")
    provide("Numba", lambda: find_spec("numba"), numba, ".venv/bin/pip install -e '.[train]'")
    if sys.argv[1:] != ["lint"]:
        for name in ("redis-server", "caddy", "nginx", "openssl", "libfaketime"):
            provide_program(name, name)
        provide_program("old-redis-server", "redis-server<7")
        provide_program("docker-compose", "docker-compose", compose_command)
        provide("Chromium", partial(find, "chromium"), chromium.fetch, "install Chromium or Chrome")
    shutil.rmtree(CACHE, ignore_errors=True)


if __name__ == "__main__":
    main()
