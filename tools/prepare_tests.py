"""Install the programs that the tests drive, where that can be done without asking."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent


def apt_install(*packages: str) -> None:
    if not shutil.which("apt-get"):
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if attempt(*apt, "update"):
        attempt(*apt, "install", "-y", "--no-install-recommends", *packages)


def attempt(*command: str) -> bool:
    print("Running:", " ".join(command), flush=True)
    try:
        return subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL).returncode == 0
    except OSError:
        return False


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def has_browser() -> bool:
    if find_chromium():
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def main() -> None:
    if not shutil.which("redis-server"):
        apt_install("redis-server")
    if not shutil.which("redis-server") and shutil.which("brew"):
        attempt("brew", "install", "redis")
    if not shutil.which("redis-server"):
        print("No redis-server, so its tests will be skipped. Install Redis to run them.")
    if not (ROOT / "node_modules/axe-core").exists():
        attempt("npm", "ci", "--no-audit", "--no-fund")
    if not has_browser():
        apt_install("chromium", "fonts-noto-color-emoji")
    if not has_browser():
        attempt(sys.executable, "-m", "playwright", "install", "chromium")
    if not has_browser():
        print("No browser, so its tests will be skipped. Install Chromium or Chrome to run them.")


if __name__ == "__main__":
    main()
