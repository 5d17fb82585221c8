"""A player who lasts: across devices, a browser that forgets, and their own wish to go."""

import pytest
from playwright.async_api import expect

from server import codes
from server.features.players.record import PlayerRecord
from tests.support.pages import DESKTOP
from tests.support.saved import evening_of, token
from tests.support.sockets import eventually


async def saved(visitor):
    await visitor.page.wait_for_function("() => localStorage['four-colors.1.changed'] === '{}'")


async def dress_up(visitor, name, face):
    await visitor.page.get_by_label("Your name").fill(name)
    await visitor.page.keyboard.press("Tab")  # the face may be theirs already
    await visitor.pause()
    await visitor.page.get_by_label(face, exact=True).check()


async def test_a_new_name_and_face_show_at_the_table_in_chat_and_on_the_board(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1", "b9"]))
    ben = await ana.friend("Ben")
    await ana.play("r1")
    await ana.press("Chat")
    await ana.press("👍")
    await ana.menu("Settings")
    await dress_up(ana, "Zoë", "Fox")
    await ana.sees("Won, 9 points", ".recent")
    await ben.until(
        lambda view: (view["seats"]["0"]["name"], view["seats"]["0"]["face"]) == ("Zoë", 2)
    )
    await saved(ana)
    await ana.close_dialogs()
    await ana.press("Chat")
    await ana.sees("Zoë", ".lines li:has([data-face=fox])")
    await ana.close_dialogs()
    await ana.menu("Leaderboard")
    await ana.sees("Zoë", "tr:has([data-face=fox])")


async def test_change_device_moves_the_whole_player_once(sit, visit):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1", "b9"]))
    await ana.play("r1")
    await ana.menu("Leaderboard", "Keep me off the board", "Take me off")
    await expect(ana.button("Put me back on the board")).to_be_visible()
    await ana.close_dialogs()
    await ana.menu("Settings")
    await dress_up(ana, "Zoë", "Owl")
    await ana.page.get_by_label("Large text").check()
    await ana.press("Change device")
    link, code = await ana.link(), await ana(".code").inner_text()

    tablet = await visit(link.partition("#")[0], DESKTOP)
    await tablet.press("Have a code?")
    await tablet.page.get_by_label("Code or link").fill(code)
    await tablet.press("Join")
    await tablet.sees("You win the round")
    await tablet.sees("Zoë", ".winner:has([data-face=owl])")
    await expect(tablet("html.large")).to_be_attached()
    await tablet.menu("Settings")
    await expect(tablet("dd").first).to_have_text("1")
    await tablet.close_dialogs()
    await tablet.menu("Leaderboard")
    await expect(tablet.button("Put me back on the board")).to_be_visible()
    await (await visit(link)).sees("That code is wrong, used or out of date")


async def test_a_recovery_link_asks_before_it_replaces_someone_and_is_never_sent(
    sit, visit, caplog
):
    caplog.set_level("DEBUG", "four_colors")
    ana = await sit(evening_of("Ana"))
    await ana.menu("Settings")
    await dress_up(ana, "Zoë", "Pig")
    await ana.press("Recovery link")
    link = await ana.link()
    assert link.endswith(f"/#player={token('Ana')}")

    ben = await visit(link.partition("#")[0])
    await ben.host("Ben")
    asked = []
    ben.page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    for answer, name in [("Stay", "Ben"), ("Become", "Zoë")]:
        await ben.page.goto(link)
        await ben.press(ben.page.get_by_role("button", name=answer))
        await ben.press("Settings")
        await expect(ben.page.get_by_label("Your name")).to_have_value(name)
    assert token("Ana") not in " ".join([*asked, ben.page.url, caplog.text])
    await (await visit(f"{link[:-3]}xyz")).sees("Nobody has that link")


async def test_whoever_has_nobody_to_vouch_for_them_is_led_to_a_code(sit, visit):
    ana = await sit(evening_of("Ana", "easy").deal(["r1", "b9"]))
    link = ana.page.url
    await ana.page.close()
    await eventually(lambda: not ana.lobby.service.node.rooms)
    tablet = await visit(link)
    await tablet.give_name("Ana")
    await tablet.sees("Nobody else there could confirm")
    await tablet.press("Have a code?")
    phone = await ana.lobby.connect()
    await phone.ask("save_player", token=token("Ana"), name="Ana")
    offer = await phone.ask("offer_player", token=token("Ana"))
    await tablet.page.get_by_label("Code or link").fill(offer["code"])
    await tablet.press("Join")
    await expect(tablet.button("Red 1")).to_be_visible()


async def test_erasing_says_what_goes_and_stays_and_then_does_it(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1", "b9"]))
    ben, store = await ana.friend("Ben"), ana.lobby.service.node.store
    await ana.play("r1")
    await ana.menu("Settings", "Erase me")
    await ana.sees("What stays", "dialog:last-of-type")
    await ana.press(ana("dialog .main"))
    await ana.sees("You have been erased")
    await ben.until(lambda view: view["seats"]["0"].get("bot"))
    assert (await store.documents.get(PlayerRecord, codes.hashed(token("Ana")))).profile is None
    assert token("Ana") not in await ana.page.evaluate("JSON.stringify(localStorage)")


async def test_settings_sort_the_hand_call_for_a_child_pace_the_bots_and_reach_other_tabs(sit):
    ana = await sit(evening_of("Ana", "easy").deal(["r7 b1", "g1 g2"]), settings={"bot_delay": 600})
    tab = await ana.page.context.new_page()
    await tab.goto(ana.page.url)
    await ana.menu("Settings")
    await ana.page.get_by_label("Sort my hand").select_option("number")
    await ana.page.get_by_label("speed").select_option("slow")
    await ana.page.get_by_label("Call ONE! for me").check()
    await ana("dialog").get_by_label("Sound").uncheck()
    await ana.close_dialogs()
    await expect(tab.get_by_label("Sound")).to_have_attribute("aria-pressed", "false")
    await expect(ana(".hand button").first).to_have_attribute("data-card", "b1")
    await ana.play("r7")
    await ana.sees("ONE!", ".seat.near")
    await eventually(lambda: ana.lobby.room.state.pace == "slow")


async def test_a_player_through_two_devices_lost_storage_a_rename_and_an_erasure(serve, visit):
    url = f"http://lan.test:{(await serve()).port}/"
    phone = await visit(url)
    table = await phone.host("Ana")
    await phone.menu("Settings")
    await phone.press(phone(".language"))
    await phone.press("Deutsch")
    await expect(phone("html")).to_have_attribute("lang", "de")
    await saved(phone)
    await phone.page.goto(url)
    await phone.press(phone(".me"))
    await phone.press("Gerät wechseln")
    link = await phone.link()
    await phone.close_dialogs()

    laptop = await visit(url, DESKTOP)
    await laptop.host("Ben")
    await laptop.page.goto(link)
    await laptop.sees("here?")
    await laptop.page.reload()
    await laptop.press(laptop.page.get_by_role("button", name="Become"))
    await laptop.sees("Ana", ".chair.near")
    await expect(laptop("html")).to_have_attribute("lang", "de")
    await laptop.page.goto(url)
    await laptop.press(laptop(".me"))
    await laptop.press(laptop(".language"))
    await laptop.press("English")
    await expect(phone("html")).to_have_attribute("lang", "en", timeout=15_000)

    await phone.page.evaluate("localStorage.clear()")
    await phone.page.goto(table)
    await phone.sees("Ana", ".chair.near")
    await phone.menu("Settings")

    await laptop.press("Settings")
    await dress_up(laptop, "Zoë", "Fox")
    await saved(laptop)
    await phone.page.get_by_label("Large text").check()
    await phone.close_dialogs()
    await phone.sees("Zoë", ".chair.near:has([data-face=fox])")
    await expect(laptop("html.large")).to_be_attached(timeout=15_000)
    await expect(laptop.page.get_by_label("Your name")).to_have_value("Zoë")

    await laptop.press("Erase me")
    await laptop.press(laptop("dialog .main"))
    await laptop.sees("You have been erased")
    await phone.sees("starts afresh", "dialog")
    for device in (phone, laptop):
        await device.page.reload()
        await expect(device.button("Play now")).to_be_visible()
        await expect(device.button("Back to your game")).to_have_count(0)
        assert await device.page.context.cookies() == []


async def test_strangers_are_asked_a_name_and_the_field_says_why_it_refuses_one(serve, visit):
    lobby = await serve(open_tables=True, blocked_words=("rude",))
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    await ana.press("Play with whoever is here")
    for name, reason in [("a" * 21, "at most 20 letters"), ("rude", "cannot be used")]:
        await ana.page.get_by_label("Your name").fill(name)
        await ana.press("Join")
        await ana.sees(reason, "dialog .problem")
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Join")
    await ana.sees("Ana", ".chair.near")


@pytest.mark.parametrize("answer", ["arrives", "is lost"])
async def test_signing_out_other_devices_keeps_this_one_at_its_table(answer, sit, visit):
    lose_it = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        send.call(this, text);
        if (text.includes('replace_token')) this.onmessage = null;
    }"""
    evening = evening_of("Ana", "Ben", turn_seconds=0).deal(["r1 r2", "b9"], top="r9")
    ana = await sit(evening, script=lose_it if answer == "is lost" else None)
    other = await visit(ana.page.url, name="Ana")
    await other.page.wait_for_selector(".table")
    await ana.menu("Settings", "Sign out other devices", "Sign them out")
    await other.sees("This device was signed out", "dialog")
    await ana.close_dialogs()
    await ana.page.wait_for_function(
        "(old) => !localStorage['four-colors.1.token'].includes(old)", arg=token("Ana")
    )
    await ana.play("r1")
    rooms = ana.lobby.service.node.rooms  # there is none while the page reconnects
    await eventually(
        lambda: any(room.state and room.state.round.top == "r1" for room in rooms.values())
    )
    await ana.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    (cookie,) = await ana.page.context.cookies()
    assert cookie["value"] in await ana.page.evaluate("localStorage['four-colors.1.token']")
    await other.page.goto(f"http://127.0.0.1:{ana.lobby.port}/healthz")
    await other.page.goto(f"http://127.0.0.1:{ana.lobby.port}/#player={token('Ana')}")
    await other.sees("has been replaced")
