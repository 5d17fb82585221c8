"""How long do frames take during play, at phone size with the CPU slowed four times?

python -m tools.frames [SECONDS]
"""

import asyncio
import statistics
import sys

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


async def main(seconds: int) -> None:
    async with Node("memory") as node, chromium() as browser:
        page = await browser.new_page(viewport={"width": 390, "height": 844}, is_mobile=True)
        await page.goto(node.url)
        devtools = await page.context.new_cdp_session(page)
        await page.get_by_role("button", name="Play now").click()
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        await page.evaluate(AUTOPLAY, 700)
        frames = await page.evaluate(_TIME_FRAMES, seconds)
    cuts = statistics.quantiles(frames, n=100)
    share = sum(frame <= 20 for frame in frames) / len(frames)
    print(f"{share:.1%} of {len(frames)} frames took 20 ms or less; ", end="")
    print(f"p95 {cuts[94]:.1f} ms, p99 {cuts[98]:.1f} ms")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 60))
