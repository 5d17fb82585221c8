"""What the page fetches, and what an upgrade does to it. tools/page_load.py measures its speed."""

import pytest

from tests.support.released import next_release
from tools.page_load import FETCHED
from tools.relay import Relay

UNNAMED = """() => performance.getEntriesByType('resource').map(({name}) => name)
    .filter((name) => /\\.(js|css)$/.test(name))
    .filter((name) => ![...document.head.children].some((el) => (el.href ?? el.src) === name))"""
PATHS_FETCHED = """() => [...new Set(performance.getEntries()
    .filter((entry) => entry.transferSize).map(({name}) => new URL(name).pathname))]"""
VERSIONS = """() => [...new Set(performance.getEntriesByType('resource')
    .flatMap(({name}) => name.match(/\\/v\\/\\w+/) ?? []))]"""


async def first_hand(visitor):
    await visitor.press("Play now")
    await visitor.page.wait_for_selector(".hand button")
    return await visitor.page.evaluate(FETCHED)


async def test_the_first_hand_takes_one_wave_of_requests_and_a_second_visit_one_file(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home)
    assert 20_000 < sum(await first_hand(ana)) <= 120_000
    assert await ana.page.evaluate(UNNAMED) == []
    await ana.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    await ana.page.goto(home)
    assert len(await first_hand(ana)) <= 3
    assert await ana.page.evaluate(PATHS_FETCHED) == ["/", "/api/player"]


@pytest.fixture
async def newer(spawn, redis, tmp_path):
    source = next_release(tmp_path)
    with (source / "web_client/lib/dom.js").open("a") as file:
        file.write("window.newer = true;")
    return await spawn(store=redis.url, source=source)


async def test_a_page_whose_files_are_answered_by_another_version_mends_itself(
    spawn, redis, newer, visit
):
    older = await spawn(store=redis.url)
    async with Relay(older.port) as relay:
        home = f"http://127.0.0.1:{relay.port}/"
        ana = await visit(f"{home}healthz")

        async def upgrade_after_the_page(route):
            response = await route.fetch()
            relay.to_port = newer.port
            await route.fulfill(response=response)

        await ana.page.route(home, upgrade_after_the_page, times=1)
        await ana.page.goto(home)
        await first_hand(ana)
        assert await ana.page.evaluate("newer")
        assert len(await ana.page.evaluate(VERSIONS)) == 1


@pytest.mark.parametrize("when", ["it needs a file", "its socket reaches the new version"])
async def test_an_open_page_takes_the_new_version_and_keeps_its_seat(
    spawn, redis, newer, visit, when
):
    async with Relay((await spawn(store=redis.url)).port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/")
        await first_hand(ana)
        await ana.sees("Your turn", ".prompt")
        before, relay.to_port = await ana.position(), newer.port
        if "file" in when:
            await ana.page.keyboard.press("?")
        else:
            relay.cut()
        await ana.page.wait_for_function(
            "() => window.newer && document.querySelector('.hand button')"
        )
        assert await ana.position() == before
