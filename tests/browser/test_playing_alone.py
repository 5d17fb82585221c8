"""Hurrying the bots, going back to a game, a wrong date, and stepping up a level."""

import time

import pytest
from playwright.async_api import expect

from server import codes
from server.features.players.record import BotRecord, PlayerRecord
from tests.support.saved import evening_of, token

TAP_THROUGH_THE_TURN = """async (beforeIt) => {
    const pile = document.querySelector('.pile');
    const tap = () => pile.dispatchEvent(new MouseEvent('click', {bubbles: true, detail: 1}));
    await new Promise((done) => {
        new MutationObserver(() => document.querySelector('.mine') && done())
            .observe(document.querySelector('main'), {attributes: true});
        if (beforeIt) tap();
    });
    for (const _ of [1, 2, 3]) tap();
}"""


async def test_taps_that_hurry_the_bots_draw_no_card_and_a_later_one_does(sit):
    evening = evening_of("Ana", "easy").deal(["r1 r2", "r5 b8 b2"], lead=1, pile="g9")
    ana = await sit(evening, settings={"bot_delay": 5})
    await ana.page.evaluate(TAP_THROUGH_THE_TURN, True)
    await ana.play("r1")  # it could not be played after a draw
    await expect(ana(".hand button")).to_have_count(1)


async def test_a_first_tap_that_lands_as_the_turn_comes_draws_no_card(sit):
    evening = evening_of("Ana", "easy").deal(["r1 r2", "r5 b8 b2"], lead=1, pile="g9")
    ana = await sit(evening, settings={"bot_delay": 5})
    await ana.page.evaluate(TAP_THROUGH_THE_TURN, False)
    await ana.play("r1")
    await expect(ana(".hand button")).to_have_count(1)


async def test_home_says_what_each_game_is_and_todays_deal_goes_on_though_the_date_is_wrong(
    serve, visit
):
    lobby = await serve(bot_delay=600)
    await lobby.enter("create", name="Ana", token=token("Ana"), bots=["hard", "hard"])
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", name="Ana")
    await ana.page.clock.set_system_time(time.time() - 400 * 86_400)
    await ana.page.reload()
    await ana.press("Today’s deal")
    await ana.press("Deal")
    await ana.sees("Try 1", "h1")
    table = ana.page.url
    await ana.settled()
    await ana.menu("Home")
    await ana.sees("The deal of", ".resume")
    await ana.press(ana(".resumes summary"))
    await ana.sees("Against 2 hard bots · Round 1", ".resumes details")
    await ana.press("Today’s deal")
    await ana.press("Go on with this try")
    await ana.sees("Try 1", "h1")
    assert ana.page.url == table


@pytest.mark.parametrize("game", [{"daily": True}, {"challenge": 1}], ids=["daily", "step"])
async def test_the_guide_and_the_keys_do_not_call_a_chosen_deal_a_match(serve, visit, game):
    lobby = await serve(bot_delay=600)
    tab = await lobby.create(token=token("Ana"), **game)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?table={tab.table}", name="Ana")
    await ana.page.wait_for_selector(".table")
    await ana.settled()
    await ana.page.keyboard.press("?")
    await ana.sees("Try againN", "dialog")
    await ana.close_dialogs()
    await ana.menu("How to play")
    await ana.sees("Scoring", "dialog")
    await expect(ana("dialog")).not_to_contain_text("the match")
    await ana.press("Keyboard")
    await ana.sees("Try againN", "dialog:has(kbd)")


async def test_home_shows_the_record_and_suggests_the_next_level(serve, visit):
    lobby = await serve()
    record = PlayerRecord(0, face=1, against={"normal": BotRecord(30, 14, (0.75,) * 10)})
    await lobby.service.node.store.documents.write(record.saved_as(codes.hashed(token("Ana"))))
    script = "if (location.host) localStorage['four-colors.1.known'] = 'true'"
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", name="Ana", script=script)
    await ana.press("You keep winning. Try hard bots")
    await ana.sees("hard bots", ".company")
    await expect(ana(".step-up")).to_be_hidden()
    await ana.press(ana(".company"))
    await ana.sees("Normal14 of 30", "dialog dl")
