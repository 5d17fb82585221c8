"""This opens the page in Chromium as a player who has been here before."""

import json

from playwright.async_api import Browser, Page


async def page_of(browser: Browser, token: str) -> Page:
    """Give an empty tab in a browser of its own, which holds this token unless that is empty."""
    context = await browser.new_context()
    context.set_default_timeout(120_000)
    if token:
        stored = json.dumps(json.dumps(token))
        await context.add_init_script(f"localStorage['four-colors.1.token'] ??= {stored}")
    return await context.new_page()
