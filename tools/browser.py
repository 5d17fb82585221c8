"""A headless Chromium that can reach nothing but this machine."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import Browser, async_playwright

from tools.programs import find

_FLAGS = [
    "--host-resolver-rules=MAP lan.test 127.0.0.1, MAP *.trycloudflare.com 127.0.0.1, "
    "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
]


@asynccontextmanager
async def chromium(*flags: str) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        with tempfile.TemporaryDirectory() as home:  # for what Chromium keeps beside its profile
            elsewhere = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), home)
            browser = await playwright.chromium.launch(
                executable_path=find("chromium"),
                args=[*_FLAGS, *flags],
                env={**os.environ, **elsewhere},
            )
            yield browser
            await browser.close()
