"""Several of a number at once, on the page."""

from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.saved import evening_of


def dealt(hand, **rules):
    evening = evening_of("Ana", "Ben", "Cy", same_number=True, **rules)
    return evening.deal([hand, "g8 b8 y8 y9", "y1 y2"])


async def test_one_tap_still_plays_one_card(sit):
    ana = await sit(dealt("r5 g5 b5 y1"))
    await expect(ana(".together button")).to_be_visible()
    await ana.play("r5")
    await ana.sees("You played Red 5.", "[role=log]")
    await expect(ana(".together")).to_be_hidden()


async def test_by_touch_some_go_along_and_one_is_chosen_for_the_top(sit):
    ana = await sit(dealt("r5 y5 g5 b5 y1"))
    await ana.press("Play together: Red 5, Yellow 5, Green 5, Blue 5")
    await expect(ana(".choice")).to_have_text(["Yellow on top", "Green on top", "Blue on top"])
    red = ana(".going").get_by_label("Red 5")
    await ana.press(red)
    await ana.sees("including one that fits", ".picker")
    await ana.press(red)
    await ana.press(ana(".going").get_by_label("Yellow 5"))
    await ana.press("Green on top")
    await ana.sees("You played Red 5, Blue 5 and Green 5 on top.", "[role=log]")
    await expect(ana(".hand button")).to_have_count(2)
    await (await ana.friend("Ben")).do("play", step=2, card="g8", also=["b8"])
    await ana.sees("Ben played Green 8 and Blue 8 on top.", ".log")


async def test_by_keyboard_two_sevens_go_together_and_swap(sit):
    ana = await sit(dealt("r1 g1 r7 g7", seven_zero=True), device=DESKTOP)
    await ana.sees("Some can be played together.", "[role=log]")
    await ana.settled()
    for key in ("t", "ArrowRight", "Enter", "g", "ArrowRight"):
        await ana.page.keyboard.press(key)
    await ana.enter()
    await ana.sees("Your hand is now: Yellow 1, Yellow 2", "[role=log]")
    await expect(ana(".hand :focus")).to_have_count(1)


async def test_a_hint_leads_to_the_cards_that_go_together(sit):
    evening = evening_of("Ana", "easy", same_number=True).deal(["r5 g5", "b8 y8"])
    ana = await sit(evening, device=DESKTOP)
    await ana.page.keyboard.press("h")
    await ana.press("Show the hint")
    await ana.sees("Play Red 5 and Green 5 on top. They are your last cards", ".hint")
    await ana.press(ana(".together [data-hint]"))
    await ana.press(ana(".choice[data-hint]"))
    await expect(ana(".result")).to_be_visible()
