"""Measure how soon the page opens on a slow line, what it fetches, and how smoothly it then plays.

python -m tools.page_load [--beside COMMIT] [--runs N] [--frame-seconds SECONDS]

Each figure is taken for another commit too, which is release 2.0.0 unless one is named.
"""

import argparse
import asyncio
import hashlib
import json
import shutil
import ssl
import subprocess
import tempfile
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from playwright.async_api import Browser, Page
from websockets.asyncio.client import connect

from tools import frames
from tools.browser import chromium
from tools.processes import Caddy, Node
from tools.programs import ROOT
from tools.relay import Relay

ROUND_TRIP: Final = 2.0  # so long that the work of a busy CPU cannot hide one

_NOTE_WHEN_READY: Final = """new MutationObserver(() => {
    if (document.querySelector('.home, main input'))
        requestAnimationFrame(() => window.ready ??= performance.now());
}).observe(document, {childList: true, subtree: true})"""

# The size, with its headers, of each reply that did not come from the cache.
FETCHED: Final = """() => ['navigation', 'resource']
    .flatMap((type) => performance.getEntriesByType(type))
    .filter((entry) => entry.transferSize).map((entry) => entry.transferSize)"""
_FROM_THE_CACHE: Final = """() => performance.getEntries()
    .filter((entry) => entry.transferSize === 0).length"""


class Visit(NamedTuple):
    """The time until the first screen can be used, and what was fetched until the last."""

    seconds: float
    requests: int
    sockets: int
    kb: float


Journey = Callable[[float], Awaitable[list[Visit]]]  # it is given the round trip


@asynccontextmanager
async def new_device(
    browser: Browser, port: int, round_trip: float
) -> AsyncIterator[tuple[Page, Relay]]:
    async with Relay(port, round_trip) as relay, await browser.new_context() as context:
        await context.add_init_script(_NOTE_WHEN_READY)
        context.set_default_timeout(240_000)
        yield await context.new_page(), relay


async def visit(page: Page, url: str, go_on: Callable[[Page], Awaitable[None]]) -> Visit:
    requests: list[str] = []
    sockets: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda socket: sockets.append(socket.url))
    await page.goto(url, wait_until="commit")
    ready = await (await page.wait_for_function("() => window.ready")).json_value()
    await go_on(page)
    sizes = await page.evaluate(FETCHED)
    sent = len(requests) - await page.evaluate(_FROM_THE_CACHE)  # some are not answered yet
    return Visit(ready / 1000, sent, len(sockets), sum(sizes) / 1000)


async def sit_down(page: Page) -> None:
    await page.get_by_label("Your name").fill("Ben")
    await page.keyboard.press("Enter")
    await page.wait_for_selector(".lobby")


async def play_now(page: Page) -> None:
    await page.get_by_role("button", name="Play now").click()
    await page.wait_for_selector(".hand button")


async def by_a_link(browser: Browser, node: Node, round_trip: float) -> list[Visit]:
    """A friend opens a table's link, straight from the server, and types a name."""
    async with (
        connect(f"ws://127.0.0.1:{node.port}/ws", proxy=None) as host,
        new_device(browser, node.port, round_trip) as (page, relay),
    ):
        await host.send(json.dumps({"type": "create", "name": "Ana"}))
        table = json.loads(await host.recv())["table"]
        return [await visit(page, f"http://127.0.0.1:{relay.port}/?table={table}", sit_down)]


async def home_twice(browser: Browser, caddy: Caddy, round_trip: float) -> list[Visit]:
    """Someone opens the home page through Caddy and taps Play now, on two days."""
    async with new_device(browser, caddy.port, round_trip) as (page, relay):
        url = f"https://localhost:{relay.port}/"
        first = await visit(page, url, play_now)
        await page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
        await page.goto("about:blank")
        relay.cut()
        return [first, await visit(page, url, play_now)]


async def measure(journey: Journey, runs: int) -> list[str]:
    """Describe each visit of a journey. Noise only adds time, so the quickest run counts."""

    async def quickest(round_trip: float) -> list[Visit]:
        tries = [await journey(round_trip) for _ in range(runs)]
        return [min(visits) for visits in zip(*tries, strict=True)]

    return [
        f"{(far.seconds - near.seconds) / ROUND_TRIP:z.1f} round trips, "
        f"{far.requests} requests and {far.sockets} sockets, {far.kb:.0f} kB"
        for near, far in zip(await quickest(0), await quickest(ROUND_TRIP), strict=True)
    ]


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


async def report(name: str, source: Path, runs: int, frame_seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with Node("memory", "--unlimited", cwd=source) as node:
            async with (
                Caddy(Path(folder), "https://localhost", node) as caddy,
                chromium(trusting(Path(folder))) as browser,
            ):
                [link] = await measure(partial(by_a_link, browser, node), runs)
                first, second = await measure(partial(home_twice, browser, caddy), runs)
            print(name)
            print(f"  a link, straight (until the name; until the lobby): {link}")
            print(f"  home, through Caddy (until Play now; until the first hand): {first}")
            print(f"  the same, a second time: {second}", flush=True)
            if frame_seconds:
                print(f"  {await frames.measure(node.url, frame_seconds)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", default="fe84c8f", metavar="COMMIT")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--frame-seconds", type=int, default=60, help="0 leaves frames out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive, other = Path(folder, "other.zip"), Path(folder, "other")
        subprocess.run(["git", "archive", "-o", archive, options.beside], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, other)
        for name, source in ((options.beside, other), ("this checkout", ROOT)):
            asyncio.run(report(name, source, options.runs, options.frame_seconds))


if __name__ == "__main__":
    main()
