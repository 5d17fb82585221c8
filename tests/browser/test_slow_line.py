"""The main journeys, through a relay that holds every byte back."""

import pytest
from playwright.async_api import expect

from server.game.table.facts import Clock, Dealt
from tests.support.pages import DESKTOP
from tests.support.positions import rigged
from tests.support.sockets import eventually
from tools.relay import Relay

# Press the call as its countdown's last quarter of a second begins.
CALL_AT_THE_LAST_MOMENT = """() => new MutationObserver((_, watcher) => {
    if (!document.querySelector('.call[data-urgent]')) return;
    watcher.disconnect();
    setTimeout(() => document.querySelector('.call').click(), 2750);
}).observe(document.body, {attributes: true, subtree: true})"""


async def slowly(visit, relay, round_trip):
    """The page's own files come quickly: tools/bench/page_load.py times those."""
    ana = await visit(f"http://127.0.0.1:{relay.port}/", DESKTOP, reduced_motion="reduce")
    relay.round_trip = round_trip
    return ana


@pytest.mark.parametrize("round_trip", [0.3, 1])
async def test_a_slow_line_costs_no_setting_no_word_and_no_penalty(serve, visit, round_trip):
    lobby = await serve()
    async with Relay(lobby.port) as relay:
        ana, ben = await slowly(visit, relay, 0), await slowly(visit, relay, round_trip)
        link = await ana.host("Ana")
        await ben.page.goto(link)
        await ben.give_name("Ben")
        await ana.sees("Ben", ".chairs")
        room, keys = lobby.room, ana.page.keyboard

        await ana.press("Customize")
        await ana.press(ana("summary"))
        for label, value in [
            ("Points to win", "500"),
            ("Cards dealt", "10"),
            ("Seconds a turn", "60"),
        ]:
            await ana.page.get_by_label(label).select_text()
            await keys.type(value, delay=120)
        await ana.page.get_by_role("switch", name="Stacking Answer").focus()
        for _ in range(3):
            await keys.press("Space")
        await ana.close_dialogs()
        await ana.press("Chat")
        await ana.page.get_by_label("Message").press_sequentially("hello\nand good luck", delay=60)
        await ana.sees("hello", ".lines")
        await expect(ana.page.get_by_label("Message")).to_have_value("and good luck")
        rules = room.state.rules
        assert (rules.target, rules.starting_hand, rules.turn_seconds, rules.stacking) == (
            500,
            10,
            60,
            True,
        )
        assert '"stacking":true' in await ana.page.evaluate("localStorage['four-colors.1.rules']")

        await ana.page.reload()
        await ana.press("Chat")
        await ana.sees("hello", ".lines")
        await expect(ana.page.get_by_label("Message")).to_have_value("and good luck")
        await ana.close_dialogs()
        await ana.page.get_by_label("Fill empty seats").uncheck()
        await ana.press("Start")
        await eventually(lambda: room.state.round)
        await room.submit(lambda d: [d.add(Dealt(rigged(["r1 r2", "r3 b1 b2"]))), d.add(Clock())])
        await expect(ana(".hand button")).to_have_count(2)
        await ana.settled()
        await ana.page.evaluate(CALL_AT_THE_LAST_MOMENT)
        await ana.play("r1")
        await ben.sees("ONE!", ".seat.far")

        relay.cut()
        await ben.sees("Reconnecting", ".banner")
        await ben.play("r3")
        await expect(ana(".top")).to_have_attribute("data-card", "r3")
        await expect(ana(".hand button")).to_have_count(1)


async def test_the_page_connects_at_a_round_trip_of_more_than_three_seconds(serve, visit):
    async with Relay((await serve()).port) as relay:
        ana = await slowly(visit, relay, 3.3)
        await ana.press("Play now")
        await expect(ana(".hand button")).to_have_count(7, timeout=60_000)
