"""Every link that leaves the page, opened as its receiver would open it."""

import re

import pytest
from playwright.async_api import expect

from server.web import addresses
from server.web.http.invitations import qr_code
from tests.support.saved import CODE, evening_of
from tools.processes import free_port

PICTURE_WIDTH = """async (src) => {
    const picture = Object.assign(new Image(), {src});
    await picture.decode();
    return picture.naturalWidth;
}"""


async def link_in(visitor, local):
    box = visitor(".invite").last
    await expect(box.locator("input")).to_be_visible()
    await expect(box.get_by_text("works only on this computer")).to_have_count(int(local))
    link = await box.locator("input").input_value()
    if "#move=" in link:
        await visitor.page.wait_for_function("() => [...document.images].at(-1).naturalWidth")
    elif "table=" in link:
        async with visitor.page.context.expect_page() as opened:
            await box.locator("img").evaluate("(img) => { open(img.src); }")
        picture = await opened.value
        await picture.wait_for_selector("svg")
        assert await (await picture.reload()).body() == qr_code(link)
        await picture.close()
    return link


@pytest.mark.parametrize(
    ("opened_at", "setting", "shared"),
    [
        ("lan.test", None, "lan.test"),
        ("localhost", None, "lan.test"),
        ("localhost", "lan_links", "localhost"),
        ("127.0.0.1", "public_url", "lan.test"),
    ],
)
async def test_every_shared_link_opens(sit, visit, monkeypatch, opened_at, setting, shared):
    port = free_port()
    base = f"http://{shared}:{port}/"
    if opened_at == "localhost":  # this server listens on loopback, so it has no LAN address
        monkeypatch.setattr(addresses, "lan_url", lambda *_: f"http://lan.test:{port}/")
    settings = {"lan_links": {"lan_links": False}, "public_url": {"public_url": base}}
    ana = await sit(
        evening_of("Ana", "easy", turn_seconds=0).deal(["r1", "b9"]),
        settings={"port": port} | settings.get(setting, {}),
        host=opened_at,
    )
    local = shared == "localhost"
    await ana.play("r1")

    own = await visit(await ana(".result a").evaluate("(a) => a.href"))
    await own.menu("Share this replay")
    replay = await link_in(own, local)
    assert replay.startswith(f"{base}?replay=")
    await (await visit(replay)).sees("The deal", ".log")

    await ana.menu("Players", "Invite friends")
    invitation = await link_in(ana, local)
    assert invitation == f"{base}?table={CODE}"
    ben = await visit(invitation)
    await ben.sees("You are invited")
    preview = await ben('[property="og:image"]').get_attribute("content")
    assert preview == f"{base}preview.png"
    assert await ben.page.evaluate(PICTURE_WIDTH, preview) > 200

    await ana.close_dialogs()
    await ana.menu("Settings", "Recovery link")
    assert (await link_in(ana, local)).startswith(f"{base}#player=")
    await ana.close_dialogs()
    await ana.menu("Settings", "Change device")
    move = await link_in(ana, local)
    assert move.startswith(f"{base}#move=")
    await expect((await visit(move))(".result")).to_be_visible()


async def test_a_guest_can_learn_the_game_while_waiting_and_is_then_told_of_the_deal(serve, visit):
    lobby = await serve(bot_delay=600)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    ben = await visit(await ana.host("Ana"))
    await ben.give_name("Ben")
    await ben.sees("Waiting for Ana to start", ".starter")
    await expect(ana.button("How to play")).to_have_count(0)
    await ben.press("How to play")
    await ben.sees("The first to run out of cards", "dialog")
    await ben.close_dialogs()
    await ana.press("Start")
    await expect(ben(".log")).to_have_text(re.compile(r"^New deal\. \w+ starts?\."))
