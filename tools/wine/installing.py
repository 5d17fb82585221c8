"""Putting Python, and then this checkout's wheel, on the Windows drive."""

import asyncio
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Final

from packaging.requirements import Requirement
from rattler import Gateway, Platform, install, solve

from server.cli import version
from tools.programs import ROOT
from tools.wine.windows import Windows

PYTHON: Final = "3.11.16"  # 3.12 and later crash Wine 8 in `platform`

_MARKERS: Final = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
}
_SOURCE_ONLY: Final = {"http-ece"}  # pure Python, so a wheel that is built here will do
_FOR_WINDOWS: Final = ("colorama",)  # what our dependencies need there alone; tqdm needs this
_VERSIONS: Final = """
import platform, sqlite3
print(f"Python {platform.python_version()} and SQLite {sqlite3.sqlite_version}", end=", ")
print(f"as {platform.system()} {platform.release()}")
"""


async def install_the_wheel(windows: Windows) -> str:
    """Install it with Windows's own pip, into a new virtual environment."""
    await _fetch_python(windows)
    wheel = await asyncio.to_thread(_build_wheel, windows.drive / "dist")
    dependencies = windows.drive / "wheels"
    await asyncio.to_thread(_fetch_dependencies, dependencies)
    async with windows.switched_on():
        await windows.run(windows.python, "-m", "venv", "--clear", "--without-pip", windows.venv)
        python = windows.venv / "Scripts/python.exe"
        pip = (windows.python, "-m", "pip", "--python", python, "--disable-pip-version-check")
        offline = ("--no-index", "--find-links", dependencies)
        await windows.run(*pip, "install", "--quiet", "--no-compile", *offline, wheel)
        installed = (await windows.run(windows.four_colors, "--version")).strip()
        assert version.build() in installed, f"{installed} is not this checkout's build"
        wine = (await windows.run("--version")).strip()
        return f"{installed} on {(await windows.run(python, '-c', _VERSIONS)).strip()}, in {wine}"


async def _fetch_python(windows: Windows) -> None:
    """Fetch conda-forge's build, which comes with Microsoft's C runtime, unless it is there."""
    target, cache = windows.python.parent, windows.folder / "cache"
    fetched = target / f"fetched-{PYTHON}"
    if not fetched.exists():
        wanted, gateway = [f"python=={PYTHON}", "pip"], Gateway(cache_dir=cache / "index")
        records = await solve(["conda-forge"], wanted, gateway, platforms=["win-64", "noarch"])
        await install(
            records, target, cache / "packages", platform=Platform("win-64"), show_progress=False
        )
        shutil.rmtree(cache)
        fetched.touch()


def _build_wheel(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    _run_here("hatchling", "build", "-t", "wheel", "-d", folder)
    (wheel,) = folder.iterdir()
    return wheel


def _fetch_dependencies(folder: Path) -> None:
    """Fetch the pinned versions, unless they are there.

    pip judges markers by the system that it runs on, whatever --platform says, so we judge them.
    """
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [
        requirement
        for requirement in map(Requirement, project["dependencies"])
        if not requirement.marker or requirement.marker.evaluate(_MARKERS)
    ]
    names = [*(str(requirement).partition(";")[0] for requirement in wanted), *_FOR_WINDOWS]
    fetched = folder / "fetched.txt"
    order = "\n".join([PYTHON, *names, (ROOT / "constraints.txt").read_text()])
    if fetched.exists() and fetched.read_text() == order:
        return
    shutil.rmtree(folder, ignore_errors=True)
    pinned = ("--quiet", "--no-cache-dir", "--constraint", "constraints.txt")
    for name in _SOURCE_ONLY & {requirement.name for requirement in wanted}:
        _run_here("pip", "wheel", *pinned, "--no-deps", "--no-build-isolation", "-w", folder, name)
    system = ("--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:")
    _run_here("pip", "download", *pinned, *system, "--find-links", folder, "-d", folder, *names)
    fetched.write_text(order)


def _run_here(module: str, *words: object) -> None:
    command = [sys.executable, "-m", module, *map(str, words)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert not done.returncode, f"{module} {words[0]} failed:\n{done.stderr}"
