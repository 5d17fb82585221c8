"""How long frames take during play, at phone size with the CPU slowed four times."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from tools.autoplay import AUTOPLAY
from tools.bench.support import cores
from tools.bench.support.figures import SPREAD, Row, Rows, spread
from tools.bench.support.versions import versions
from tools.browser import chromium
from tools.processes import Node

COLUMNS = ("", "frames", "within 20 ms", *SPREAD, "CPU time stolen")
_TIME_FRAMES = """(seconds) => new Promise((done) => {
    const times = [];
    requestAnimationFrame(function frame(now) {
        times.push(now);
        if (now - times[0] < seconds * 1000) requestAnimationFrame(frame);
        else done(times.slice(1).map((time, place) => time - times[place]));
    });
})"""


def _give_the_page_a_core() -> None:
    """The throttle keeps the page's thread spinning, so it must not queue with the drawing."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, ProcessLookupError):
            is_page = "--type=renderer" in " ".join(process.cmdline())
            for thread in process.threads():
                is_its_own = is_page and thread.id == process.pid
                os.sched_setaffinity(thread.id, {cores.SERVER if is_its_own else cores.LOAD})


async def _play_against_bots(url: str, seconds: int) -> Row:
    async with chromium() as browser:
        page = await browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True)
        await page.goto(url)
        devtools = await page.context.new_cdp_session(page)
        await page.get_by_role("button", name="Play now").click()
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        _give_the_page_a_core()
        await page.evaluate(AUTOPLAY, 700)
        psutil.cpu_times_percent()
        frames = await page.evaluate(_TIME_FRAMES, seconds)
        stolen = psutil.cpu_times_percent().steal
    share = sum(frame <= 20 for frame in frames) / len(frames)
    return f"{len(frames):,}", f"{share:.1%}", *spread(frames), f"{stolen:.0f}%"


async def rows(folder: Path, *, seconds: int = 40) -> Rows:
    for version, source in versions(folder).items():
        async with Node("memory", cwd=source) as node:
            yield version, *await _play_against_bots(node.url, seconds)
