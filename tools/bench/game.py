"""The steps a second of `Game` in random play, with a view and the legal moves at each.

RLCard's `uno` takes turns with it, once `make bench` has fetched that into .tools/rlcard.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from tools.bench.support import random_rounds
from tools.bench.support.figures import Rows
from tools.bench.support.versions import versions
from tools.programs import TOOLS

COLUMNS = ("", "`Game`, steps a second", "RLCard", "ratio")


async def rows(folder: Path, *, seconds: int = 2) -> Rows:
    command = [sys.executable, "-P", random_rounds.__file__, str(seconds)]
    for version, source in versions(folder).items():
        env = os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{TOOLS / 'rlcard'}"}
        printed = await asyncio.to_thread(subprocess.check_output, command, env=env)
        ours, *theirs = map(float, printed.split())
        beside = (f"{theirs[0]:,.0f}", f"{ours / theirs[0]:.2f}×") if theirs else ("missing", "")
        yield version, f"{ours:,.0f}", *beside
