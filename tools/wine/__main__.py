"""Build the wheel, install it on Windows's own Python under Wine, and try it there.

It prints a line for each trial, and fails if any does. It needs Wine on x86-64 Linux, and fetches
the rest. The Windows that it makes takes about 1 GB, and is kept for the next run.
"""

import asyncio
import platform
import shutil
import sys
import textwrap
import time
import traceback
from argparse import ArgumentParser
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Final

from tools.programs import TOOLS
from tools.wine import playing, sharing, storing
from tools.wine.installing import install_the_wheel
from tools.wine.site import Site
from tools.wine.windows import Windows

TRIALS: Final[dict[str, Callable[[Site], Awaitable[str]]]] = {
    "serve": playing.serve,
    "console": playing.console,
    "match": playing.match,
    "kill": playing.kill,
    "lock": storing.lock,
    "backup": storing.backup,
    "automatic-backups": storing.automatic_backups,
    "last-byte": storing.last_byte,
    "network-share": storing.network_share,
    "tournament": playing.tournament,
    "share": sharing.share,
    "share-console": sharing.share_in_a_console,
}
_LONGEST_TRIAL_SECONDS: Final = 600


async def report(name: str, trial: Awaitable[str]) -> bool:
    """Print how a trial went, and say if it passed."""
    began = time.monotonic()
    try:
        async with asyncio.timeout(_LONGEST_TRIAL_SECONDS):
            passed, text = True, await trial
    except Exception:
        passed, text = False, "\n" + textwrap.indent(traceback.format_exc(), "    ")
    verdict = "ok" if passed else "FAILED"
    print(f"{verdict:7}{name:18}{time.monotonic() - began:3.0f} s  {text}", flush=True)
    return passed


async def try_all(windows: Windows, names: list[str]) -> bool:
    async def try_one(name: str) -> str:
        # Each gets a new boot, so that what a failed one leaves running cannot fail the next.
        async with windows.switched_on():
            text = await TRIALS[name](Site(windows))
            await windows.until_none_runs("python.exe", windows.four_colors.name)
            return text

    return await report("install", install_the_wheel(windows)) and all(
        [await report(name, try_one(name)) for name in names]
    )


def main() -> None:
    parser = ArgumentParser(prog="python -m tools.wine", description=__doc__)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(TRIALS)} (default: all)")
    about = "where the Windows is kept (default: .tools/wine)"
    parser.add_argument("--folder", type=Path, default=TOOLS / "wine", help=about)
    flags = parser.parse_args()
    if unknown := [name for name in flags.trials if name not in TRIALS]:
        parser.error(f"there is no trial called {unknown[0]}: choose from {', '.join(TRIALS)}")
    if not (shutil.which("wine") and shutil.which("wineserver")):
        sys.exit("Wine is not installed. On Debian or Ubuntu: sudo apt install wine wine64")
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("This runs only on x86-64 Linux.")
    passed = asyncio.run(try_all(Windows(flags.folder.resolve()), flags.trials or list(TRIALS)))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
