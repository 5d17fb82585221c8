"""A tap or a key acts on what it was meant for, or on nothing."""

import pytest
from playwright.async_api import expect

from server.game.table import play
from server.game.table.facts import BackToLobby
from tests.support.saved import evening_of

# Two clicks with the same time stamp, the second on whatever shows once the first has acted.
DOUBLE_TAP = """async (first, second) => {
    const click = () => new MouseEvent('click', {bubbles: true, cancelable: true, detail: 1});
    const [one, two] = [click(), click()];
    first.dispatchEvent(one);
    while (!document.querySelector(second)) await new Promise(requestAnimationFrame);
    document.querySelector(second).dispatchEvent(two);
}"""

DOUBLE_ENTER = """async (card) => {
    const key = () => new KeyboardEvent('keydown', {bubbles: true, cancelable: true, key: 'Enter'});
    const [one, two] = [key(), key()];
    card.closest('main').dispatchEvent(one);
    while (!document.querySelector('.jump')) await new Promise(requestAnimationFrame);
    document.querySelector('main').dispatchEvent(two);
}"""

# The page's short waits last until `release()`, however slow the test is.
HOLD = """() => {
    const [real, held] = [setTimeout, []];
    setTimeout = (then, ms) => (ms < 1000 ? -held.push(then) : real(then, ms));
    release = () => held.splice(0).forEach((then) => then());
}"""


async def tap_at(visitor, selector):
    """Where it is, whether or not it is ready for a tap."""
    await visitor(selector).scroll_into_view_if_needed()
    box = await visitor(selector).bounding_box()
    await visitor.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def step_once_heard(visitor):
    """The table's step, after the server has read everything that the page has sent."""
    await visitor.page.keyboard.press("h")
    await visitor.sees("Hints are for", ".toast")
    return visitor.lobby.room.state.step


async def test_a_double_tap_on_draw_does_not_keep_the_card(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["g1 r1", "b1"], pile="r9"))
    ben = await ana.friend("Ben")
    await ana(".draw").evaluate(DOUBLE_TAP, ".draw.main")
    assert await step_once_heard(ana) == 2
    await ana.play("r9")
    await ben.until(lambda view: view["turn"] == 1)
    assert ben.view["top"] == "r9"


async def test_a_double_tap_on_a_colour_does_not_draw_from_the_pile_beneath(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["W4 g1 g2", "b1"]))
    await ana.play("W4")
    await ana.pause()
    await ana(".choice.g").evaluate(DOUBLE_TAP, '.cloth[data-color="g"] ~ .middle .pile')
    assert await step_once_heard(ana) == 2


async def test_a_double_tap_on_play_now_does_not_cancel_it(serve, visit):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/")
    await ana.button("Play now").evaluate(DOUBLE_TAP, ".plain-screen:not(.home) .bare")
    await ana.sees("Your turn", ".prompt")


@pytest.mark.parametrize("second", ["dialog", ".menu button"])
async def test_a_double_tap_on_the_menu_leaves_it_open(sit, second):
    ana = await sit(evening_of("Ana"))
    await ana.button("Menu").evaluate(DOUBLE_TAP, second)
    await expect(ana("dialog[open]")).to_have_accessible_name("Menu")


async def test_a_result_that_has_only_just_appeared_takes_no_tap_and_no_enter(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["g1", "r1"], lead=1))
    ben = await ana.friend("Ben")
    await ana.page.evaluate(HOLD)
    await ben.move()
    for control in (".result a", ".result .main"):
        await tap_at(ana, control)
    await ana.page.keyboard.press("Enter")
    await step_once_heard(ana)
    assert await ben.sync() == []
    assert (await ana("dialog").count(), len(ana.page.context.pages)) == (0, 1)
    await ana.page.evaluate("release()")
    await tap_at(ana, ".result .main")
    await ben.until(lambda view: view["seats"]["0"].get("ready"))


async def test_a_press_meant_for_next_round_makes_no_move_in_the_round_that_beat_it(sit):
    ana = await sit(
        evening_of("Ana", "Ben", starting_hand=15).deal(["g1", "r1"], lead=1).play("Ben", "r1")
    )
    await ana.settled()
    await ana.page.evaluate(HOLD)
    await ana.lobby.room.submit(play.deal)
    await expect(ana(".mine .hand :focus")).to_have_count(1)
    await ana.page.keyboard.press("Enter")
    await tap_at(ana, ".pile")
    await expect(ana(".choice")).to_have_count(0)
    assert await step_once_heard(ana) == 3


async def test_a_tap_meant_for_the_pile_does_not_answer_a_challenge(sit):
    ana = await sit(
        evening_of("Ana", "Ben", wild_four="challenge").deal(["g1", "W4 b1 b2"], lead=1)
    )
    ben = await ana.friend("Ben")
    await ana.page.evaluate(HOLD)
    await ben.move()
    await tap_at(ana, ".asking .main")
    assert await step_once_heard(ana) == 2


async def test_a_tap_meant_for_the_last_result_changes_nothing_in_the_lobby(sit):
    ana = await sit(evening_of("Ana", "Ben", target=0).deal(["r1", "g1"]).play("Ana", "r1"))
    await ana.settled()
    await ana.page.evaluate(HOLD)
    await ana.lobby.room.submit(lambda draft: draft.add(BackToLobby()))
    await ana.page.evaluate("release()")
    await ana.press("Back to the table")
    await tap_at(ana, ".chair.far button")
    await ana.page.evaluate("release()")
    await ana.press(ana.button("Add bot").last)
    await expect(ana(".chairs bdi")).to_have_text(["Ana", "Ben", "Zig"])


@pytest.mark.parametrize("how", ["tap", "Enter"])
async def test_one_intent_plays_one_of_two_twins(sit, how):
    ana = await sit(evening_of("Ana", "Ben", jump_in=True).deal(["r5 r5 g1 g2", "b1"], top="r9"))
    await ana.page.wait_for_selector(".mine")
    if how == "tap":
        await ana('.hand [data-card="r5"]').last.evaluate(
            DOUBLE_TAP, '.jump [data-card="r5"][data-does]'
        )
    else:
        await ana('.hand [data-card="r5"]').last.evaluate(DOUBLE_ENTER)
    assert await step_once_heard(ana) == 2
