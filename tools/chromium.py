"""A Chromium inside the checkout: Debian's packages unpacked, or else Playwright's download."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tools.programs import TOOLS

FOLDER = TOOLS / "chromium"
_LAUNCHER = FOLDER / "bin/chromium"
# Fetched even if they are installed: the shell looks for chromium-common's files beside itself.
_PACKAGES = ("chromium-headless-shell", "chromium-common")
_FONTS = ("fonts-dejavu-core", "fonts-noto-color-emoji")


def is_supplied() -> bool:
    return bool(os.environ.get("CHROMIUM")) or _LAUNCHER.exists()


def fetch() -> None:
    if Path("/etc/debian_version").exists() and (apt := shutil.which("apt-get", path=os.defpath)):
        try:
            _unpack_debians(apt)
            return
        except subprocess.CalledProcessError:  # Ubuntu has it only as a snap
            shutil.rmtree(FOLDER, ignore_errors=True)
    _download_playwrights()


def _unpack_debians(apt: str) -> None:
    """With its own lists and cache, apt needs no root. It adds the libraries that are missing."""
    state, root = TOOLS / "cache/apt", FOLDER / "root"
    for folder in (state / "lists/partial", state / "archives/partial", root):
        folder.mkdir(parents=True, exist_ok=True)
    options = (
        f"Dir::State::Lists={state}/lists",
        f"Dir::Cache={state}",
        "Debug::NoLocking=true",
        "APT::Sandbox::User=root",
    )
    command = [apt, "-qq", *(f"-o{option}" for option in options)]
    _run(*command, "update")
    download = ("install", "--download-only", "--reinstall", "--no-install-recommends", "--yes")
    _run(*command, *download, *_PACKAGES, *_FONTS)
    for package in (state / "archives").glob("*.deb"):
        _run("dpkg-deb", "--extract", str(package), str(root))
    (fonts := FOLDER / "fonts.conf").write_text(
        f"<fontconfig><dir>/usr/share/fonts</dir><dir>{root}/usr/share/fonts</dir>"
        f"<include ignore_missing='yes'>/etc/fonts/conf.d</include>"
        f"<include ignore_missing='yes'>{root}/usr/share/fontconfig/conf.avail/60-latin.conf"
        f"</include><cachedir>{FOLDER}/font-cache</cachedir></fontconfig>"
    )
    arch = sysconfig.get_config_var("MULTIARCH")
    folders = (f"usr/lib/{arch}", f"lib/{arch}", f"usr/lib/{arch}/pulseaudio", "usr/lib/chromium")
    _write_launcher(
        root / "usr/lib/chromium/chromium-headless-shell",
        LD_LIBRARY_PATH=":".join(str(root / folder) for folder in folders),
        FONTCONFIG_FILE=str(fonts),
    )


def _download_playwrights() -> None:
    where = {"PLAYWRIGHT_BROWSERS_PATH": str(FOLDER)}
    _run(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium", **where)
    _write_launcher(next(path for path in FOLDER.rglob("*headless?shell") if path.is_file()))


def _write_launcher(program: Path, **environment: str) -> None:
    _run(str(program), "--version", **environment)
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in environment.items())
    _LAUNCHER.parent.mkdir(exist_ok=True)
    _LAUNCHER.write_text(f'#!/bin/sh\n{settings} exec {shlex.quote(str(program))} "$@"\n')
    _LAUNCHER.chmod(0o755)


def _run(*command: str, **environment: str) -> None:
    environment["PATH"] = os.pathsep.join([os.environ["PATH"], os.defpath])
    subprocess.run(command, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)
