"""These trials open the page's big screens in Chromium.

The CPU time is that of the page's own thread, and the memory is its JavaScript heap at the end.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter
from typing import Final

from tools.bench.support.costs import Cost
from tools.bench.support.pages import page_of
from tools.bench.trials.site import Site
from tools.browser import chromium

_PAINTED: Final = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
# This is checked at every frame. A locator would soon check only twice a second.
_SHOWN: Final = "(selector) => document.querySelector(selector)?.checkVisibility()"


async def open_big_screens(site: Site) -> None:
    async with chromium() as browser:
        page = await page_of(browser, site.host["token"])
        await page.goto(f"{site.node.url}healthz")  # so that no trial pays for a new process
        devtools = await page.context.new_cdp_session(page)

        await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        async def metrics() -> dict[str, float]:
            found = (await devtools.send("Performance.getMetrics"))["metrics"]
            return {metric["name"]: metric["value"] for metric in found}

        @asynccontextmanager
        async def timing(feature: str, sizes: str) -> AsyncIterator[None]:
            before, began = await metrics(), perf_counter()
            yield
            await page.evaluate(_PAINTED)
            seconds, after = perf_counter() - began, await metrics()
            cpu = after["TaskDuration"]
            if after["NavigationStart"] == before["NavigationStart"]:  # a new page counts from 0
                cpu -= before["TaskDuration"]
            site.note(feature, "page", sizes, Cost(seconds, cpu, after["JSHeapTotalSize"] / 2**20))

        for feature, sizes, query, ready in (
            ("home", "clubs", "", ".home"),
            ("a club", "members lines", f"?club={site.club}", "main.club"),
            ("a club's television", "members", f"?club={site.club}&screen", ".shared-screen"),
            ("a replay", "moves", f"?replay={site.replay}", ".replay"),
        ):
            async with timing(feature, sizes):
                await page.goto(site.node.url + query, wait_until="commit")
                await page.wait_for_function(_SHOWN, arg=ready)
        async with timing("a replay's last move", "moves"):
            await page.keyboard.press("End")
        async with timing("a step back from there", "moves"):
            await page.keyboard.press("ArrowLeft")
