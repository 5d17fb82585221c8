"""What the page fetches, and what an upgrade does to it. `tools.bench` measures its speed."""

import asyncio
import re
from posixpath import basename

import pytest
import websockets
from playwright.async_api import expect

from tests.support.released import next_release
from tests.support.saved import token
from tests.support.sockets import eventually
from tools.bench.page_load import FETCHED
from tools.relay import Relay

UNNAMED = """() => performance.getEntriesByType('resource').map(({name}) => name)
    .filter((name) => /\\.(js|css)$/.test(name))
    .filter((name) => ![...document.head.children].some((el) => (el.href ?? el.src) === name))"""
PATHS_FETCHED = """() => performance.getEntries()
    .filter((entry) => entry.transferSize).map(({name}) => new URL(name).pathname)"""
# An open home page fetches more code in time, and Playwright's own clock hides what was fetched.
NO_SECOND_PASSES = """{const later = setTimeout;
    window.setTimeout = (job, ms) => ms >= 1000 ? 0 : later(job, ms)}"""
HURRIED = """{const later = setTimeout;
    window.setTimeout = (job, ms) => {
        waitsSinceStale += toldStale; return later(job, ms <= 5000 ? ms / 40 : ms)};
    toldStale = waitsSinceStale = 0; addEventListener('stale', () => toldStale = 1)}"""
PUT_AWAY = """Object.defineProperty(document, 'hidden', {value: true});
    document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))"""
VERSIONS = """() => [...new Set(performance.getEntriesByType('resource')
    .flatMap(({name}) => name.match(/\\/v\\/\\w+/) ?? []))]"""


async def first_hand(visitor):
    await visitor.press("Play now")
    await visitor.page.wait_for_selector(".hand button")
    return await visitor.page.evaluate(FETCHED)


async def test_the_first_hand_takes_one_wave_of_requests_and_a_second_visit_one(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home)
    assert 20_000 < sum(await first_hand(ana)) <= 85_000
    assert await ana.page.evaluate(UNNAMED) == []
    await ana.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    await ana.page.goto("about:blank")
    await ana.page.add_init_script(NO_SECOND_PASSES)
    await ana.page.goto(home)
    await ana.page.wait_for_function(f"() => ({PATHS_FETCHED})().length")
    await first_hand(ana)
    assert await ana.page.evaluate(PATHS_FETCHED) == ["/api/player"]


@pytest.mark.parametrize("early_socket", ["is used", "has closed"])
async def test_a_friends_link_asks_for_everything_before_its_code_has_come(
    serve, visit, early_socket
):
    lobby = await serve()
    ana, home = await lobby.create(), f"http://127.0.0.1:{lobby.port}/"
    ben, held, asked, sockets = await visit(f"{home}healthz"), asyncio.Queue(), [], []
    ben.page.on("request", lambda r: asked.append(r.headers.get("x-cookie", basename(r.url))))
    ben.page.on("websocket", lambda socket: sockets.append(socket.url))
    await ben.page.route("**/main.js", lambda route: held.put_nowait(route))
    await ben.page.goto(f"{home}?table={ana.table}", wait_until="commit")
    first_wave = sorted(["en.js", "index.css", "main.js", "later.js", "get"])
    await eventually(lambda: sorted(asked[1:]) == first_wave)
    await ben.page.wait_for_function("() => early.socket.socket.readyState === 1", polling=20)
    if early_socket == "has closed":
        await ben.page.evaluate("early.socket.socket.close()")
    await (await held.get()).continue_()
    await ben.sees("You are invited")
    await ben.sees("Ana")
    assert sorted(one for one in asked[1:] if not one.startswith(("set", "invit"))) == first_wave
    assert sum(ana.table in url for url in sockets) == (1 if early_socket == "is used" else 2)
    await ben.give_name("Ben")
    await ben.page.wait_for_selector(".lobby")
    assert len(asked) <= 12


@pytest.fixture
async def newer(spawn, redis, tmp_path):
    source = next_release(tmp_path)
    with (source / "web_client/built/main.js").open("a") as file:
        file.write("window.newer = true;")
    (source / "web_client/built/main.js.br").unlink()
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


async def test_a_home_page_that_was_left_open_takes_the_new_version_in_a_lull(
    spawn, redis, newer, visit
):
    async with Relay((await spawn(store=redis.url)).port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/", name="Ana", script=HURRIED)
        await ana.press("How to play")
        await ana.page.wait_for_selector("dialog")
        relay.to_port = newer.port
        relay.cut()
        await ana.page.wait_for_function("() => waitsSinceStale > 20")
        await expect(ana("dialog")).to_be_visible()
        assert not await ana.page.evaluate("window.newer")
        await ana.close_dialogs()
        await ana.page.wait_for_function("() => window.newer && document.querySelector('.home')")


async def test_a_tab_that_was_put_away_over_an_upgrade_does_what_is_tapped(
    spawn, redis, newer, visit
):
    async with Relay((await spawn(store=redis.url)).port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/")
        await ana.page.evaluate(PUT_AWAY)
        await ana.page.wait_for_function(f"() => ({PATHS_FETCHED})().join().includes('later.js')")
        relay.to_port = newer.port
        await ana.press("Privacy")
        await ana.sees("Privacy", "dialog")


async def come_back(visitor, url):
    await visitor.page.goto("about:blank")
    await visitor.page.goto(url, wait_until="commit")


@pytest.mark.parametrize("workers", ["block", "allow"])
async def test_a_cached_home_page_gives_way_to_a_new_version(spawn, redis, newer, visit, workers):
    async with Relay((await spawn(store=redis.url)).port) as relay:
        home = f"http://127.0.0.1:{relay.port}/"
        ana = await visit(home, service_workers=workers)
        if workers == "allow":
            await ana.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        relay.to_port = newer.port
        await come_back(ana, home)
        await ana.page.wait_for_function("() => window.newer && document.querySelector('.home')")
        await come_back(ana, home)
        await ana.page.wait_for_selector(".home")
        assert await ana.page.evaluate("newer && performance.getEntries()[0].type") == "navigate"


async def test_a_cached_home_page_gives_way_to_new_settings(serve, visit):
    async with Relay((await serve()).port) as relay:
        home = f"http://127.0.0.1:{relay.port}/"
        ana = await visit(home, name="Ana")
        relay.to_port = (await serve(site_name="Friday cards")).port
        await come_back(ana, home)
        await expect(ana.page.get_by_role("heading", name="Friday cards")).to_be_visible()


async def test_a_cached_home_page_gives_way_to_whatever_else_now_answers_there(serve, visit):
    def ask_to_log_in(connection, _):
        return connection.respond(403, "Log in first")

    async with (
        Relay((await serve()).port) as relay,
        websockets.serve(None, "127.0.0.1", 0, process_request=ask_to_log_in) as proxy,
    ):
        home = f"http://127.0.0.1:{relay.port}/"
        ana = await visit(home)
        relay.to_port = proxy.sockets[0].getsockname()[1]
        await come_back(ana, home)
        await ana.sees("Log in first")


async def test_a_recovery_link_works_when_the_cached_page_is_out_of_date(
    spawn, redis, newer, visit
):
    async with Relay((await spawn(store=redis.url)).port) as relay:
        home = f"http://127.0.0.1:{relay.port}/"
        ana, laptop = await visit(home, name="Ana"), await visit(home)
        await first_hand(ana)
        await ana.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
        relay.to_port = newer.port
        await come_back(laptop, f"{home}#player={token('Ana')}")
        await expect(laptop.page.locator(".resume")).to_be_visible()


async def test_a_recovery_link_outlasts_a_failure_of_the_code_that_reads_it(serve, visit):
    home = f"http://127.0.0.1:{(lobby := await serve()).port}/"
    await (await lobby.connect()).ask("save_player", token=token("Ana"), name="Ana")
    laptop = await visit(f"{home}healthz")
    await laptop.page.route("**/later.js", lambda route: route.abort(), times=1)
    await laptop.page.goto(f"{home}#player={token('Ana')}")
    await laptop.sees("Ana", ".toast")
    assert laptop.page.url == home


async def test_a_page_with_neither_texts_nor_an_answer_about_the_cookie_mends_itself(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(f"{home}healthz")
    await ana.page.route(re.compile("/en.js|/api/cookie/"), lambda route: route.abort())
    await ana.page.goto(home)
    await ana.page.wait_for_event("load")  # it has tried again
    await ana.page.unroute_all()
    await first_hand(ana)
    assert not ana.problems
