import re

from playwright.async_api import expect

from tests.support.saved import CODE, evening_of, save
from tools.relay import Relay

NOTE_BANNERS = """(el) => {
    banners = [];
    new MutationObserver(() => banners.push(el.textContent)).observe(el, {childList: true});
}"""
LOSE_A_WELCOME = """window.lost = false;
WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener('message', (event) => {
            if (lost || !event.data.includes('"welcome"')) return;
            lost = true;
            event.stopImmediatePropagation();
            this.close();
        });
    }
};"""


async def test_going_offline_is_said_and_a_move_made_meanwhile_is_played_once(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["rS rS r1 r2", "b1"]))
    ben = await ana.friend("Ben")
    await ana.page.context.set_offline(True)
    await ana.sees("Reconnecting", ".banner")
    await ana.play("rS")
    await ana.sees("will be sent when you are back", ".toast")
    await ana.page.context.set_offline(False)
    await expect(ana(".banner")).to_be_empty()
    await expect(ana(".hand button")).to_have_count(3)
    await ana.play("r1")
    await ben.until(lambda view: view["turn"] == 1)
    assert ben.view["seats"]["0"]["cards"] == 2


async def test_a_socket_that_dies_silently_is_noticed_and_the_lost_move_is_sent_again(serve, visit):
    lobby = await serve()
    await save(evening_of("Ana", "Ben").deal(["rS rS r1", "b1"]), lobby.service.node.store)
    async with Relay(lobby.port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/?table={CODE}", name="Ana")
        await ana.page.wait_for_selector(".mine")
        relay.go_silent()
        await ana.play("rS")
        await expect(ana(".hand button")).to_have_count(2)
        relay.go_silent()
        relay.refusing = True
        await ana.sees("Reconnecting", ".banner")
        relay.refusing = False
        await expect(ana(".banner")).to_be_empty()
        await expect(ana(".hand button")).to_have_count(2)


async def test_copying_the_link_works_on_plain_http(sit):
    ana = await sit(evening_of("Ana"), host="lan.test")
    await ana.press("Invite friends")
    await ana.press("Copy link")
    await ana.sees("Link copied", ".toast")
    await ana.close_dialogs()
    await ana.press("Chat")
    await ana.page.get_by_label("Message").focus()
    await ana.page.keyboard.press("ControlOrMeta+v")
    await expect(ana.page.get_by_label("Message")).to_have_value(ana.page.url)


async def test_a_code_can_be_typed_and_a_game_in_progress_is_offered_back(sit, visit):
    ana = await sit(evening_of("Ana"))
    home = ana.page.url.partition("?")[0]
    ben = await visit(home)
    await ben.press("Have a code?")
    await ben.page.get_by_label("Code or link").fill(f"{CODE[:5].lower()} {CODE[5:]}")
    await ben.press("Join")
    await ben.give_name("Ben")
    await ana.sees("Ben", ".chairs")
    await ben.page.goto(home)
    await ben.press("Back to your game")
    await ben.sees("Ben", ".chair.near")


async def test_a_name_and_a_chat_line_made_of_html_stay_text_and_chat_can_be_muted(sit):
    name, line = "<b>Ben</b><i x=", "<img src=x onerror=alert(1)>"
    ana = await sit(evening_of("Ana"))
    ben = await ana.lobby.join(CODE, name)
    await ana.sees(name, ".chairs")
    await ana.press("Start")
    await ana.sees(name, ".seat.left")
    await ben.do("say", text=line)
    await ana.press("Chat")
    await ana.sees(line, ".lines")
    await expect(ana("img, .name b")).to_have_count(0)
    await ana.page.get_by_label("Mute chat").check()
    await ben.do("say", text="unwanted")
    await ana.press("👍")
    await ana.press("Chat")
    await expect(ana(".lines li")).to_have_text([re.compile(r"^Ana 👍\s*\d+:\d\d")])


async def test_a_first_welcome_that_is_lost_does_not_seat_a_newcomer_twice(serve, visit):
    lobby = await serve()
    ana = await lobby.create()
    ben = await visit(f"http://127.0.0.1:{lobby.port}/?table={ana.table}", script=LOSE_A_WELCOME)
    await ben.give_name("Ben")
    await expect(ben(".chairs bdi")).to_have_text(["Ben", "Ana"])
    assert await ben.page.evaluate("lost")


async def test_a_rule_changed_while_offline_goes_back_and_leaving_still_leads_home(sit):
    ana = await sit(evening_of("Ana"))
    await ana.press("Customize")
    await ana.page.context.set_offline(True)
    await ana.sees("Reconnecting", ".banner")
    await ana.press(ana.page.get_by_role("switch", name="Stacking Answer"))
    await ana.sees("was not sent", ".toast")
    await expect(ana.page.get_by_role("switch", name="Stacking Answer")).not_to_be_checked()
    await ana.close_dialogs()
    await ana.menu("Leave the table", "Leave")
    await ana.sees("the table was not told", ".toast")
    await expect(ana.button("Back to your game")).to_be_visible()


async def test_an_outage_that_ends_just_after_a_socket_fails_is_not_blamed_on_a_proxy(serve, visit):
    lobby = await serve()
    await save(evening_of("Ana"), lobby.service.node.store)
    async with Relay(lobby.port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/?table={CODE}", name="Ana")
        await expect(ana.button("Customize")).to_be_visible()
        await ana(".banner").evaluate(NOTE_BANNERS)
        asked = []

        async def come_back_at_the_third(route):
            asked.append(route)
            relay.refusing = len(asked) < 3
            await route.continue_()

        await ana.page.route("**/api/rules", come_back_at_the_third)
        relay.refusing = True
        relay.cut()
        await ana.sees("Reconnecting", ".banner")
        await expect(ana(".banner")).to_be_empty()
        assert await ana.page.evaluate("banners") == ["Connection lost. Reconnecting…", ""]


async def test_a_switch_flipped_while_offline_goes_back(sit):
    ana = await sit(evening_of("Ana", "Ben"))
    await ana.menu("Players")
    await ana.page.context.set_offline(True)
    await ana.sees("Reconnecting", ".banner")
    await ana.press(ana.page.get_by_role("switch"))
    await expect(ana.page.get_by_role("switch")).not_to_be_checked()
