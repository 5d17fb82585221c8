"""How long do frames take during play, at phone size with the CPU slowed four times?

python -m tools.frames [SECONDS]

It needs Linux and two cores.
"""

import asyncio
import os
import statistics
import sys
from contextlib import suppress

import psutil

from tools.autoplay import AUTOPLAY
from tools.browser import chromium
from tools.processes import Node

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
                os.sched_setaffinity(thread.id, {0 if is_page and thread.id == process.pid else 1})


async def measure(url: str, seconds: int) -> str:
    """Play against bots at that address, and describe the frames in a line."""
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
    cuts = statistics.quantiles(frames, n=100)
    share = sum(frame <= 20 for frame in frames) / len(frames)
    return (
        f"{share:.1%} of {len(frames)} frames took 20 ms or less; "
        f"p95 {cuts[94]:.1f} ms, p99 {cuts[98]:.1f} ms; {stolen:.0f}% of CPU time was stolen"
    )


async def main(seconds: int) -> None:
    async with Node("memory") as node:
        print(await measure(node.url, seconds))


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 60))
