import asyncio
import json

from playwright.async_api import expect

from tests.support.pages import DESKTOP

# Headless Chromium refuses to display notifications, so this takes what it is asked to display.
WATCH = """() => {
    self.shown = new Promise((go) => {
        registration.showNotification = async (title, options) => go({ title, ...options });
    });
}"""
SHOWN = "shown.then(({ title, body, data }) => [title, body, data])"
# It has no push service either. Nothing is sent to this endpoint.
SUBSCRIBABLE = """
Object.defineProperty(Notification, 'permission', { get: () => sessionStorage.asked ?? 'default' });
Notification.requestPermission = async () => (sessionStorage.asked = 'granted');
PushManager.prototype.subscribe = async () => {
    const curve = { name: 'ECDH', namedCurve: 'P-256' };
    const pair = await crypto.subtle.generateKey(curve, true, ['deriveBits']);
    const bytes = new Uint8Array(await crypto.subtle.exportKey('raw', pair.publicKey));
    const p256dh = btoa(String.fromCharCode(...bytes))
        .replace(/[+/=]/g, (c) => ({ '+': '-', '/': '_' })[c] ?? '');
    const keys = { p256dh, auth: 'A'.repeat(22) };
    return { toJSON: () => ({ endpoint: 'https://127.0.0.1/a', keys }) };
};
"""
TAP = """async () => {
    const notification = { ...(await shown), close() {} };
    const opened = new Promise((go) => {
        clients.openWindow = go;
        WindowClient.prototype.focus = () => go('focused');
    });
    const event = Object.assign(new Event('notificationclick'), { notification, waitUntil() {} });
    dispatchEvent(event);
    return opened;
}"""


async def test_a_push_is_shown_and_leads_only_into_the_game(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home, service_workers="allow")
    await ana.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    context = ana.page.context
    [worker] = context.service_workers or [await context.wait_for_event("serviceworker")]
    devtools = await context.new_cdp_session(ana.page)
    updates = asyncio.Queue()
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: updates.put_nowait(event))
    await devtools.send("ServiceWorker.enable")
    while not (found := (await updates.get())["registrations"]):
        pass
    for url, place in ("?club=ABC", f"{home}?club=ABC"), ("//elsewhere.invalid/", home):
        data = json.dumps({"title": "Friday", "body": url, "url": url, "tag": "a"})
        push = {"origin": home[:-1], "registrationId": found[0]["registrationId"], "data": data}
        await worker.evaluate(WATCH)
        await devtools.send("ServiceWorker.deliverPushMessage", push)
        assert await asyncio.wait_for(worker.evaluate(SHOWN), 20) == ["Friday", url, place]
        assert await worker.evaluate(TAP) == ("focused" if place == home else place)


async def test_a_club_plans_a_game_and_the_home_page_shows_its_life(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home, timezone_id="UTC")
    await ana.press("Play with friends")
    await ana.page.get_by_label("Your name").fill("Ana")
    for label in ("Start a club", "Open the club"):
        await ana.press(label)
    await ana.sees("Ana’s club", "h1")
    ben = await visit(ana.page.url, DESKTOP, timezone_id="Asia/Tokyo")
    await ben.give_name("Ben")
    for label in ("Club menu", "Next game", "Set the time"):
        await ana.press(label)
    await expect(ana(".next-game")).to_contain_text("7:00")
    await expect(ben(".next-game")).to_contain_text("4:00")
    await ben.press("Coming")
    await ana.sees("Coming: Ben")
    async with ben.page.expect_download() as download:
        await ben.press("Add to calendar")
    assert ana.page.url in (await (await download.value).path()).read_text().replace("\n ", "")

    await ben.press("Home")
    await ana.sees("1 person here")
    await ana.press("I want to play")
    await ana.sees("Away, with notifications off: 1")
    await ana.press("Close")
    await ana.press("Chat")
    await ana.page.get_by_label("Message").fill("Anyone?")
    await ana.press("Send")
    await expect(ana(".lines small")).to_contain_text(":")
    await ben.page.reload()
    await expect(ben(".my-club small span")).to_contain_text(["Here: Ana", "Unread: 1", "4:00"])
    await ben(".my-club").click()
    await expect(ben(".unread")).to_be_visible()


async def test_settings_turn_notifications_on_and_off_and_only_a_tap_asks(serve, visit):
    home = f"http://127.0.0.1:{(await serve(push_hosts=('127.0.0.1',))).port}/"
    ana = await visit(home, script=SUBSCRIBABLE, service_workers="allow")
    await ana.press("Settings")
    switch = ana.page.get_by_role("switch", name="Notifications")
    await expect(switch).not_to_be_checked()
    assert await ana.page.evaluate("Notification.permission") == "default"
    await switch.click()
    await ana.sees("Notifications are on.")
    kept = "localStorage['four-colors.1.push']"
    assert json.loads(await ana.page.evaluate(kept))["language"] == "en"
    await switch.click()
    await ana.page.wait_for_function(f"() => !{kept}")
