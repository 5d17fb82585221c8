"""The service worker and the page, with stand-ins for what headless Chromium lacks."""

import asyncio
import json

from playwright.async_api import expect

from server import codes
from server.features.players import subscriptions
from tests.browser.test_gathering_page import SUBSCRIBABLE
from tests.support.saved import token
from tests.support.sockets import PATIENCE, fetch, play_moves

# It refuses to display notifications, and lets a worker raise a window only after a real tap.
TRAY = """() => {
    Object.assign(self, { tray: new Map(), opened: [], focused: 0 });
    registration.showNotification = async (title, options) =>
        tray.set(options.tag, { title, ...options, close: () => tray.delete(options.tag) });
    registration.getNotifications = async ({ tag }) => (tray.has(tag) ? [tray.get(tag)] : []);
    clients.openWindow = async (url) => opened.push(url);
    WindowClient.prototype.focus = async () => focused++;
}"""
TAP = """(tag) => new Promise((waitUntil) => {
    const notification = tray.get(tag);
    dispatchEvent(Object.assign(new Event('notificationclick'), { notification, waitUntil }));
}).then(() => [opened.splice(0), focused])"""
PAGES_TRAY = """
tray = new Set();
ServiceWorkerRegistration.prototype.getNotifications = async () =>
    [...tray].map((one) => ({ ...one, close: () => tray.delete(one) }));
show = (tag, data = location.href) => tray.add({ tag, data });
hide = (value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
};
"""
# The browser gives out the same endpoint until that is unsubscribed.
REPLACEABLE = f"""{SUBSCRIBABLE}
const made = PushManager.prototype.subscribe;
const endpoint = () => `https://127.0.0.1/${{localStorage.ended ?? 0}}`;
PushManager.prototype.getSubscription = async () => ({{
    endpoint: endpoint(),
    unsubscribe: async () => (localStorage.ended = +(localStorage.ended ?? 0) + 1),
}});
PushManager.prototype.subscribe = async () => {{
    const {{ keys }} = (await made()).toJSON();
    return {{ toJSON: () => ({{ endpoint: endpoint(), keys }}) }};
}};
"""


async def until(worker, condition):
    async with asyncio.timeout(PATIENCE):
        while not await worker.evaluate(condition):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def worker_of(visitor, home):
    """The page's worker, and a function that pushes to it and gives what is shown."""
    await visitor.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    context = visitor.page.context
    [worker] = context.service_workers or [await context.wait_for_event("serviceworker")]
    devtools, updates = await context.new_cdp_session(visitor.page), asyncio.Queue()
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: updates.put_nowait(event))
    await devtools.send("ServiceWorker.enable")
    while not (found := (await updates.get())["registrations"]):
        pass
    await worker.evaluate(TRAY)

    async def push(tag, title="Friday", **fields):
        data = json.dumps({"tag": tag, "title": title, **fields})
        message = {"origin": home[:-1], "registrationId": found[0]["registrationId"], "data": data}
        await devtools.send("ServiceWorker.deliverPushMessage", message)
        await until(worker, f"tray.get('{tag}')?.title === '{title}'")
        return await worker.evaluate(f"({{ ...tray.get('{tag}'), close: 0 }})")

    return worker, push


async def test_a_push_is_shown_with_its_icon_and_leads_only_into_the_game(serve, visit):
    port = (await serve()).port
    home = f"http://127.0.0.1:{port}/"
    _, push = await worker_of(await visit(home, service_workers="allow"), home)
    for url, place in ("?club=ABC", f"{home}?club=ABC"), ("//elsewhere.invalid/", home):
        shown = await push(url, url=url, body="Hello")
        assert (shown["body"], shown["data"]) == ("Hello", place)
    assert (await fetch(port, f"/{shown['icon']}"))[1]["content-type"] == "image/png"


async def test_a_tap_takes_one_window_to_the_right_place(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Friday", name="Ana", token=token("Ana"))
    home, query = f"http://127.0.0.1:{lobby.port}/", f"?club={host.club}"
    ana = await visit(home + query, name="Ana", service_workers="allow")
    worker, push = await worker_of(ana, home)

    async def tap():
        await push("nudge", url=query)
        return await worker.evaluate(TAP, "nudge")

    await ana.press("Home")  # it was loaded at the club, and is now elsewhere
    assert await tap() == [[], 1]
    await ana.sees("Friday", "main.club h1")

    await ana.page.goto(home)  # and the other way round
    await ana(".my-club").click()
    await ana("main.club").evaluate("(room) => { window.room = room; }")
    assert await tap() == [[], 2]
    assert await ana.page.evaluate("room.isConnected")

    await ana.page.goto(f"{home}tv")
    assert await tap() == [[home + query], 2]


async def test_the_worker_takes_back_a_turn_whose_time_is_up_but_not_the_next(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    worker, push = await worker_of(await visit(home, service_workers="allow"), home)
    await worker.evaluate(
        "() => { self.timers = []; self.setTimeout = (...all) => timers.push(all); }"
    )
    for title in ("First", "Second"):
        await push("turn", title, lasts=25_000)
    await until(worker, "timers.length === 2")
    wake = (
        "async (n) => { timers[n][0](); await fetch('healthz'); return [timers[n][1], tray.size]; }"
    )
    assert [await worker.evaluate(wake, n) for n in (0, 1)] == [[25_000, 1], [25_000, 0]]


async def test_the_page_takes_back_a_turn_that_is_over_and_all_that_it_shows(serve, visit):
    lobby = await serve()
    players = await lobby.pair(token=token("Ana"))
    while players[0].view["turn"] != players[0].view["you"]:
        await play_moves(players, 1)
    link = f"http://127.0.0.1:{lobby.port}/?table={players[0].table}"
    ana = await visit(link, name="Ana", script=PAGES_TRAY, service_workers="allow")
    await expect(ana(".hand button").first).to_be_visible()
    await ana.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    await ana.page.evaluate("hide(true); show('turn-a'); show('seated-a'); show('turn-b', 'other')")
    left = "(tags) => [...tray].map((one) => one.tag).join() === tags"
    while players[0].view["turn"] == players[0].view["you"]:  # on her other device
        await play_moves(players, 1)
    await ana.page.wait_for_function(left, arg="seated-a,turn-b")
    await ana.page.evaluate("hide(false)")
    await ana.page.wait_for_function(left, arg="turn-b")


async def test_a_subscription_that_has_gone_is_made_again_on_the_next_visit(serve, visit):
    lobby = await serve(push_hosts=("127.0.0.1",))
    home, documents = f"http://127.0.0.1:{lobby.port}/", lobby.service.node.store.documents
    ana = await visit(home, name="Ana", script=REPLACEABLE, service_workers="allow")
    switch, player = (
        ana.page.get_by_role("switch", name="Notifications"),
        codes.hashed(token("Ana")),
    )
    await ana.press("Settings")
    await ana.pause()
    await switch.click()
    await ana.sees("Notifications are on.")
    # The browser has replaced it, or still holds it; or has replaced it before any push found out.
    for number, (replaced, found_out) in enumerate([(True, True), (False, True), (True, False)]):
        if found_out:
            await subscriptions.mark_gone(documents, player, f"https://127.0.0.1/{number}")
        if replaced:
            await ana.page.evaluate(f"localStorage.ended = {number + 1}")
        await ana.page.reload()
        async with asyncio.timeout(PATIENCE):
            while True:
                kept = await documents.get(subscriptions.Subscriptions, player)
                if [one.endpoint for one in kept.browsers] == [f"https://127.0.0.1/{number + 1}"]:
                    break
                await asyncio.sleep(0.02)
        await ana.press("Settings")
        await expect(switch).to_be_checked()
