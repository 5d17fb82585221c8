"""How soon the page opens on a slow line, and what it fetches.

The round trip is so long that the work of a busy CPU cannot hide one.
"""

import hashlib
import json
import ssl
import subprocess
from base64 import b64encode
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from playwright.async_api import Browser, Page
from websockets.asyncio.client import connect

from tools.bench.support.figures import Row, Rows
from tools.bench.support.versions import versions
from tools.browser import chromium
from tools.processes import Caddy, Node
from tools.relay import Relay

COLUMNS = ("visit", "version", "round trips", "requests", "sockets", "kB")
_VISITS: Final = (
    "by a friend's link, straight from the server",
    "to the home page, through Caddy",
    "the same, a second time",
)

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


async def measure(journey: Journey, runs: int, delay: float) -> list[Row]:
    """Describe each visit of a journey. Noise only adds time, so the quickest run counts."""

    async def quickest(round_trip: float) -> list[Visit]:
        tries = [await journey(round_trip) for _ in range(runs)]
        return [min(visits) for visits in zip(*tries, strict=True)]

    return [
        (f"{(far.seconds - near.seconds) / delay:z.1f}", far.requests, far.sockets, round(far.kb))
        for near, far in zip(await quickest(0), await quickest(delay), strict=True)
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


async def rows(folder: Path, *, runs: int = 2, round_trip_ms: int = 2000) -> Rows:
    delay = round_trip_ms / 1000
    for version, source in versions(folder).items():
        (data := folder / version).mkdir()
        async with (
            Node("memory", "--unlimited", cwd=source) as node,
            Caddy(data, "https://localhost", node) as caddy,
            chromium(trusting(data)) as browser,
        ):
            found = await measure(partial(by_a_link, browser, node), runs, delay)
            found += await measure(partial(home_twice, browser, caddy), runs, delay)
        for what, figures in zip(_VISITS, found, strict=True):
            yield what, version, *figures
