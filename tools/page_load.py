"""How soon can Play now be tapped on a slow line, and what has been fetched by the first hand?

python -m tools.page_load [FOLDER_OF_ANOTHER_VERSION]
"""

import asyncio
import hashlib
import ssl
import statistics
import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Final

from playwright.async_api import Browser, Page

from tools.browser import chromium
from tools.processes import Caddy, Node
from tools.relay import Relay

ROUND_TRIP: Final = 2.0  # so long that the work of a busy CPU cannot hide one
RUNS: Final = 3

_NOTE_WHEN_READY: Final = """new MutationObserver(() => {
    if (document.querySelector('.home'))
        requestAnimationFrame(() => window.ready ??= performance.now());
}).observe(document, {childList: true, subtree: true})"""

# The size, with its headers, of each reply that did not come from the cache.
FETCHED: Final = """() => ['navigation', 'resource']
    .flatMap((type) => performance.getEntriesByType(type))
    .filter((entry) => entry.transferSize).map((entry) => entry.transferSize)"""


async def visit(page: Page, url: str) -> tuple[float, int, float]:
    """Milliseconds until Play now is drawn; then requests and kB until the first hand."""
    await page.goto(url, wait_until="commit")
    ready = await (await page.wait_for_function("() => window.ready")).json_value()
    await page.get_by_role("button", name="Play now").click()
    await page.wait_for_selector(".hand button")
    sizes = await page.evaluate(FETCHED)
    await page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    await page.goto("about:blank")
    return ready, len(sizes), sum(sizes) / 1000


async def two_visits(browser: Browser, site: str, port: int, round_trip: float) -> list[float]:
    async with Relay(port, round_trip) as relay, await browser.new_context() as context:
        await context.add_init_script(_NOTE_WHEN_READY)
        context.set_default_timeout(120_000)
        page, url = await context.new_page(), f"{site}:{relay.port}/"
        first = await visit(page, url)
        relay.cut()  # the second visit is on another day
        return [*first, *await visit(page, url)]


async def measure(browser: Browser, site: str, port: int) -> None:
    async def medians(round_trip: float) -> list[float]:
        runs = [await two_visits(browser, site, port, round_trip) for _ in range(RUNS)]
        return [statistics.median(figures) for figures in zip(*runs, strict=True)]

    near, far = await medians(0), await medians(ROUND_TRIP)
    for name, at in (("first", 0), ("second", 3)):
        ms, requests, kb = far[at : at + 3]
        trips = (ms - near[at]) / (ROUND_TRIP * 1000)
        print(f"{site}, {name} visit: {ms:.0f} ms, {trips:.1f} round trips, ", end="")
        print(f"{requests:.0f} requests, {kb:.0f} kB")


def trusting(folder: Path) -> str:
    """A flag for Chromium, which caches nothing from a site whose certificate it only tolerates."""
    command = [
        "openssl",
        "x509",
        "-pubkey",
        "-noout",
        "-in",
        str(next(folder.rglob("localhost.crt"))),
    ]
    key = subprocess.check_output(command, text=True).replace("PUBLIC KEY", "CERTIFICATE")
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(key)).digest()
    return f"--ignore-certificate-errors-spki-list={b64encode(digest).decode()}"


async def main(source: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with (
            Node("memory", "--unlimited", cwd=source) as node,
            Caddy(Path(folder), "https://localhost", node) as caddy,
            chromium(trusting(Path(folder))) as browser,
        ):
            await measure(browser, "https://localhost", caddy.port)
            await measure(browser, "http://127.0.0.1", node.port)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))
