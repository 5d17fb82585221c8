"""Fetch what the checks need into the checkout. It needs no root.

python -m tools.prepare_tests [lint]
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import distributions

from rattler import Gateway, VirtualPackage, install, solve

from tools import chromium
from tools.programs import PINS, ROOT, TOOLS, find

CACHE = TOOLS / "cache"


def from_conda_forge(name: str, package: str) -> None:
    async def fetch() -> None:
        gateway, machine = Gateway(cache_dir=CACHE / "index"), VirtualPackage.detect()
        records = await solve(["conda-forge"], [package], gateway, virtual_packages=machine)
        await install(records, TOOLS / name, cache_dir=CACHE / "packages", show_progress=False)

    asyncio.run(fetch())


def node_modules() -> None:
    path = os.pathsep.join([str(TOOLS / "node/bin"), os.environ["PATH"]])
    command = ["npm", "ci", "--no-audit", "--no-fund", "--cache", str(CACHE / "npm")]
    subprocess.run(command, cwd=ROOT, env=os.environ | {"PATH": path}, check=True)


def node_modules_are_current() -> bool:
    installed = ROOT / "node_modules/.package-lock.json"
    wanted = (ROOT / "package-lock.json").stat().st_mtime
    return installed.exists() and installed.stat().st_mtime >= wanted


def numba() -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-cache-dir"]
    pinned = ["--constraint", "constraints.txt", "--no-build-isolation"]
    subprocess.run([*pip, *pinned, "--editable", ".[train]"], cwd=ROOT, check=True)


def numba_is_current() -> bool:
    pins = (ROOT / "constraints.txt").read_text().splitlines()
    return any(f"numba=={found.version}" in pins for found in distributions(name="numba"))


def provide(name: str, present: Callable[[], object], fetch: Callable[[], None], how: str) -> None:
    if present():
        return
    print(f"Fetching {name} into the checkout.", flush=True)
    try:
        fetch()
    except Exception as error:
        cause = str(error).partition("\n")[0]
        print(f"No {name} ({cause}), so what needs it is skipped. To supply it: {how}", flush=True)


def provide_program(name: str) -> None:
    package = f"{PINS[name].package}=={PINS[name].version}"
    how = f"micromamba create -p .tools/{name} -c conda-forge {package}"
    provide(name, partial(find, name), partial(from_conda_forge, name, package), how)


def main() -> None:
    provide_program("node")
    provide("node_modules", node_modules_are_current, node_modules, "npm ci")
    how = ".venv/bin/pip install -c constraints.txt -e '.[train]'"
    provide("Numba", numba_is_current, numba, how)
    if sys.argv[1:] != ["lint"]:
        for name in PINS:
            provide_program(name)
        how = "set CHROMIUM to the path of a Chromium or Chrome"
        provide("Chromium", chromium.is_supplied, chromium.fetch, how)
    shutil.rmtree(CACHE, ignore_errors=True)


if __name__ == "__main__":
    main()
