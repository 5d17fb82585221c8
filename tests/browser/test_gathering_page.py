import json

import pytest
from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.saved import token

# Headless Chromium has no push service. Nothing is sent to this endpoint.
SUBSCRIBABLE = """
Object.defineProperty(Notification, 'permission', { get: () => sessionStorage.asked ?? 'default' });
Notification.requestPermission = async () => (sessionStorage.asked = 'granted');
PushManager.prototype.getSubscription = async () => ({ endpoint: 'https://127.0.0.1/a' });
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
        await ben.press(ben.page.get_by_role("link", name="Add to calendar"))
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
    await ana.pause()
    await switch.click()
    await ana.sees("Notifications are on.")
    kept = "localStorage['four-colors.1.push']"
    assert json.loads(await ana.page.evaluate(kept))["language"] == "en"
    await switch.click()
    await ana.page.wait_for_function(f"() => !{kept}")


@pytest.mark.parametrize("menu", ["Settings", "Club menu"])
async def test_a_switch_shows_that_another_device_has_turned_notifications_off(serve, visit, menu):
    lobby = await serve(push_hosts=("127.0.0.1",))
    other = await lobby.enter("create_club", title="T", name="Ana", token=token("Ana"))
    link = f"http://127.0.0.1:{lobby.port}/" + f"?club={other.club}" * (menu != "Settings")
    ana = await visit(link, name="Ana", script=SUBSCRIBABLE, service_workers="allow")
    switch = ana.page.get_by_role("switch", name="Notifications")
    await ana.press(menu)
    await ana.pause()
    await switch.click()
    await ana.sees("Notifications are on.")
    for on in (True, False):
        await ana.page.keyboard.press("Escape")
        async with ana.page.expect_response("**/api/push") as answer:
            await ana.press(menu)
        assert (await (await answer.value).json())["subscribed"] is on
        await expect(switch).to_be_checked(checked=on)
        await other.do("unsubscribe_push", token=other.token)


async def test_a_match_holds_back_the_clubs_chat_and_timed_tournaments(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="T", name="Ana", token=token("Ana"))
    ben = await lobby.enter("join_club", club=host.club, name="Ben")
    await ben.do("sit_out", on=True)
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    ana = await visit(link, name="Ana")
    await ana.sees("T", "h1")
    await host.do("seat_all", fill=True)
    await expect(ana(".hand button").first).to_be_visible()
    for label in ("Menu", "Back to the club", "Club menu", "Tournament"):
        await ana.press(label)
    asking = ana("dialog[open]").last
    await expect(asking).to_contain_text("Some matches are still being played")
    await expect(asking.locator("select").first.locator("option")).to_have_count(1)
    await ana.page.reload()
    await expect(ana(".hand button").first).to_be_visible()
    await ben.do("say", text="Next one?")
    await host.do("finish")
    await ana.sees("Next one?", ".toast")
    await expect(ana(".club")).to_have_count(0)
