import json

import pytest
from playwright.async_api import expect

from tests.support.catalogues import texts_in
from tests.support.pages import PHONE, PLAYER, SEEN_THE_TIPS, Visitor
from tests.support.programs import need
from tests.support.saved import CODE, save, token
from tools.browser import chromium

# Drawing motion in software is a third of what a page costs. So a device asks for less motion,
# except in these files, which play at a table as most people see it, or where a test says so.
WITH_MOTION = {
    *("test_playing", "test_feel", "test_stray_taps", "test_house_rules", "test_together"),
    *("test_company", "test_connection", "test_coming_and_going", "test_playing_alone"),
    *("test_teams_and_review", "test_television"),
}


@pytest.fixture(scope="session")
async def browser():
    need("chromium")
    expect.set_options(timeout=20_000)
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def visit(browser, request):
    """Open a page as a new device. A script error or an outside request fails the test."""
    visitors = []
    motion = "no-preference" if request.path.stem in WITH_MOTION else "reduce"

    async def open(url, device=PHONE, name=None, script=None, newcomer=False, **options):
        options = {"service_workers": "block", "reduced_motion": motion} | device | options
        language = options.pop("language", "en")
        if language not in ("en", "stretched"):
            options.setdefault("locale", language)
        context = await browser.new_context(**options)
        if language == "stretched":
            body = f"export default {json.dumps(texts_in(language))}"
            script_type = "text/javascript"
            await context.route(
                "**/en.js", lambda r: r.fulfill(body=body, content_type=script_type)
            )
        await context.add_init_script(PLAYER)
        if not newcomer:
            await context.add_init_script(SEEN_THE_TIPS)
        if name:
            await context.add_init_script(
                f"if (location.host) localStorage['four-colors.1.token'] ??= '\"{token(name)}\"'"
            )
        if script:
            await context.add_init_script(script)
        visitors.append(Visitor(await context.new_page(), url, device.get("has_touch", False)))
        visitors[-1].language = language
        visitors[-1].page.set_default_timeout(20_000)
        await visitors[-1].page.goto(url)
        if not url.endswith("healthz"):  # the game's page is drawn after its load event
            await visitors[-1].page.wait_for_selector("main")
        return visitors[-1]

    yield open
    for visitor in visitors:
        await visitor.page.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def sit(serve, visit):
    """Serve a prepared table and open it as Ana. `ana.lobby` reaches the same server."""

    async def open(evening, device=PHONE, settings=None, host="127.0.0.1", **options):
        lobby = await serve(**{"bot_delay": 0.02, "result_seconds": 600} | (settings or {}))
        await save(evening, lobby.service.node.store)
        ana = await visit(f"http://{host}:{lobby.port}/?table={CODE}", device, "Ana", **options)
        await ana.page.wait_for_selector(".table, .lobby")
        ana.lobby = lobby
        return ana

    return open
