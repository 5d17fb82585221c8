"""What a home page on which nothing changes sends and receives a minute, in Chromium.

All the pages are open side by side. Bytes are counted on the wire, so they include a socket's
keep-alive frames, which are not messages. A headless tab is never out of sight, so the page is told
that it is hidden, and the browser does not slow its timers.
"""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Final

from playwright.async_api import Page, WebSocket

from tools.bench.support.clients import ask, person, token
from tools.bench.support.figures import Rows
from tools.bench.support.pages import page_of
from tools.bench.support.versions import versions
from tools.browser import chromium
from tools.processes import Node
from tools.relay import Relay

COLUMNS = ("the page of", "version", "requests", "new sockets", "socket messages", "bytes")
_TITLE: Final = "Friday cards"
_VISITORS: Final = (  # who, their token, and whether their tab is hidden
    ("a club's member", token(0), False),
    ("a newcomer", "", False),
    ("a club's member, hidden", token(0), True),
)
_SET_HIDDEN: Final = """(hidden) => {
    const state = {hidden, visibilityState: hidden ? 'hidden' : 'visible'};
    for (const [name, value] of Object.entries(state))
        Object.defineProperty(document, name, {value, configurable: true});
    document.dispatchEvent(new Event('visibilitychange', {bubbles: true}));
}"""


def _count_traffic(page: Page) -> Counter[str]:
    counts: Counter[str] = Counter()

    def opened(socket: WebSocket) -> None:
        counts.update(["sockets"])
        socket.on("framesent", lambda _: counts.update(["messages"]))
        socket.on("framereceived", lambda _: counts.update(["messages"]))

    page.context.on("request", lambda _: counts.update(["requests"]))
    page.on("websocket", opened)
    return counts


async def rows(folder: Path, *, settle: int = 40, seconds: int = 60) -> Rows:
    async with AsyncExitStack() as stack:
        browser, watched = await stack.enter_async_context(chromium()), []
        for version, source in versions(folder).items():
            node = await stack.enter_async_context(Node(folder / f"{version}.db", cwd=source))
            await ask(node.url, {"type": "create_club", "title": _TITLE, **person(0)})
            for who, secret, hidden in _VISITORS:
                relay = await stack.enter_async_context(Relay(node.port))
                page = await page_of(browser, secret)
                counts = _count_traffic(page)
                await page.goto(f"http://127.0.0.1:{relay.port}/")
                await page.get_by_text(_TITLE if secret else "Play now").first.wait_for()
                # Once hidden, a page fetches the rest of its code, which would come after 30 s.
                await page.evaluate(_SET_HIDDEN, True)
                if not hidden:
                    await page.evaluate(_SET_HIDDEN, False)
                watched.append((who, version, counts, relay))
        await asyncio.sleep(settle)
        for _, _, counts, relay in watched:
            counts.clear()
            relay.carried = 0
        await asyncio.sleep(seconds)
        found = [
            (who, version, counts["requests"], counts["sockets"], counts["messages"], relay.carried)
            for who, version, counts, relay in watched
        ]
    for who, version, *totals in sorted(found):
        yield who, version, *(f"{total * 60 / seconds:,.0f}" for total in totals)
