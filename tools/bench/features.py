"""What each feature costs through each way in, at its usual size and at ten times that.

Where a bound comes sooner, the larger size is the bound. Names, chat, deals and the house rules of
the package's rounds are new at every run. Each figure is one try, on a server that uses SQLite.
"""

from pathlib import Path

from tools.bench.support.figures import Rows
from tools.bench.support.stock import add_players
from tools.bench.trials import command_line, package, page, served
from tools.bench.trials.site import PASSWORD, Site, Size
from tools.processes import Node

_FIGURES = ("ms", "CPU ms", "MiB")
COLUMNS = ("feature", "through", "usual size", *_FIGURES, "large size", *_FIGURES)
_FLAGS = ("--unlimited", "--open-tables", "--operator-password", PASSWORD, "--bot-delay", 3600)


async def _try_everything(folder: Path, size: Size) -> Site:
    await add_players(folder / "t.db", size.players)
    async with Node(folder / "t.db", *_FLAGS, "--push-hosts", "127.0.0.1") as node:
        site = Site(node, folder, size)
        await served.play(site)
        await served.fetch(site)
        await page.open_big_screens(site)
        await command_line.run_each(site)
        await served.part(site)
    await package.use(site)
    return site


async def rows(folder: Path, *, times: int = 10) -> Rows:
    """With `times=1` only the usual size is tried."""
    found = {}
    for scale in sorted({1, times}):
        (data := folder / str(scale)).mkdir()
        found[scale] = (await _try_everything(data, Size.times(scale))).costs
    for trial in sorted(found[1], key=lambda trial: trial.way):
        cells = []
        for size, (seconds, cpu, peak) in (found[1][trial], found[times][trial]):
            cells += [size, f"{seconds * 1000:,.0f}", f"{cpu * 1000:,.0f}", f"{peak:.0f}"]
        yield *trial, *cells
