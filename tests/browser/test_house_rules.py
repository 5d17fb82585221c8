from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.saved import evening_of

# What a screen offers at first sight. One more needs a good reason.
CONTROLS = "main :is(button, a, input, select, summary):not(.hand *):visible"


async def test_a_stack_grows_and_is_taken(sit):
    ana = await sit(
        evening_of("Ana", "Ben", stacking=True).deal(["gD r1 r2", "rD bD b1 b2"], lead=1)
    )
    ben = await ana.friend("Ben")
    await ben.do("play", step=1, card="rD")
    await ana.sees("Stack a card, or take 2", "[role=log]")
    await ana.play("gD")
    await ana.sees("+4", ".stack-size")
    await ben.do("play", step=3, card="bD")
    await ana.press("Take 6")
    await expect(ana(".hand button")).to_have_count(8)


async def challenged(sit, **options):
    evening = evening_of("Ana", "Ben", wild_four="challenge").deal(["g1 g2", "W4 r9 b1"], lead=1)
    ana = await sit(evening, **options)
    await (await ana.friend("Ben")).do("play", step=1, card="W4", color="g")
    await ana.sees("If not, you take 6", "[role=log]")
    await ana.settled()
    return ana


async def test_a_challenge_by_touch_shows_the_hand(sit):
    ana = await challenged(sit)
    await ana.press("Challenge")
    await expect(ana(".asking").get_by_label("Red 9")).to_be_visible()
    await expect(ana(".seat.far .count")).to_have_text("6")
    await ana.play("g1")
    await expect(ana(".asking")).to_be_hidden()


async def test_an_acceptance_by_keyboard(sit):
    ana = await challenged(sit, device=DESKTOP)
    await ana.page.keyboard.press("d")
    await ana.sees("You took 4 cards", "[role=log]")


async def test_a_challenge_by_keyboard_is_heard_and_enter_puts_the_hand_away_and_plays_no_card(sit):
    ana = await challenged(sit, device=DESKTOP)
    await ana.page.keyboard.press("x")
    await ana.sees("was holding Red 9, Blue 1", "[role=log]")
    await ana.sees("You were right! Ben takes 4.", ".asking")
    await ana.page.keyboard.press("Enter")
    await expect(ana(".asking")).to_be_hidden()
    await expect(ana(".hand button")).to_have_count(2)


async def test_a_swap_by_touch_and_by_keyboard(sit):
    for by_touch in (True, False):
        ana = await sit(
            evening_of("Ana", "Ben", "Cy", seven_zero=True).deal(["r7 g1 g2", "b1", "y1 y2"])
        )
        await ana.page.wait_for_selector(".mine")
        if by_touch:
            await ana.play("r7")
            await ana.press(ana(".choice").filter(has_text="Cy"))
        else:
            for key in ("Enter", "ArrowRight", "Enter"):
                await ana.page.keyboard.press(key)
        await ana.sees("Your hand is now: Yellow 1, Yellow 2", "[role=log]")


async def test_a_jump_in_by_touch_and_by_keyboard(sit):
    for by_touch in (True, False):
        ana = await sit(
            evening_of("Ana", "Ben", jump_in=True).deal(["r5 g1 g2", "b1"], top="r5", lead=1)
        )
        await ana.sees("You can jump in!", ".prompt")
        await (ana.play("r5") if by_touch else ana.page.keyboard.press("j"))
        await ana.sees("You jumped in!", "[role=log]")


async def test_the_host_picks_a_preset_which_everyone_sees_and_the_device_remembers(serve, visit):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home)
    await expect(ana(CONTROLS)).to_have_count(11)
    ben = await visit(await ana.host("Ana"))
    await ben.give_name("Ben")
    await ana.sees("Ben", ".chairs")
    await expect(ana(CONTROLS)).to_have_count(12)
    await expect(ben(CONTROLS)).to_have_count(9)
    await ana.press("Customize")
    await ana.press("Party")
    await ben.sees("Party", ".presets")
    await ben.sees("The rules have changed. Stacking: On", ".toast")
    await ana.page.get_by_label("Jump-in").uncheck()
    await ana.press(ana("summary"))
    await ana.page.get_by_label("Seconds a turn").fill("5")
    await ana.page.keyboard.press("Tab")
    await ben.sees("Seconds a turn: 5", ".toast")
    await ben.press("House rules")
    await expect(ben(".rule b")).to_have_text(
        [
            *("Off", "On", "Off", "Off", "On", "Off"),
            *("250", "7", "5", "Penalty", "Any time", "On"),
            *("Off", "Off", "Off", "Any card", "A number", "2"),
        ]
    )
    await ana.close_dialogs()
    await ana.press("Start")
    await ben.page.wait_for_selector(".table")
    await expect(ben(CONTROLS)).to_have_count(7)
    await ben.menu("How to play")
    await ben.sees("A 7 swaps hands", "dialog")
    await expect(ben("dialog")).not_to_contain_text("exact twin")
    await ana.page.goto(home)
    await ana.host("Ana")
    await ana.press("Customize")
    await expect(ana.page.get_by_role("switch", name="Stacking Answer")).to_be_checked()


async def test_a_solo_game_takes_rules_too(serve, visit):
    lobby = await serve()
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    await ana.press("Against 3 bots")
    await ana.press("Quick")
    await ana.press("Close")
    await ana.press("How to play")
    await ana.sees("One round decides the match.", "dialog")
    await ana.press("Close")
    await ana.press("Play now")
    await ana.sees("One round", "h1")
    assert (lobby.room.state.rules.stacking, lobby.room.state.rules.turn_seconds) == (True, 0)


async def test_a_guest_reads_the_rules_as_they_change_and_a_refusal_outlasts_its_dialog(sit, visit):
    ana = await sit(evening_of("Ana", "Ben"))
    ben = await visit(ana.page.url, name="Ben")
    await ben.press("House rules")
    await ana.press("Customize")
    await ana.press(ana("summary"))
    points = ana.page.get_by_label("Points to win")
    await points.fill("321")
    await ana.enter()
    await ben.sees("321", ".rules")
    await points.fill("2000")
    await ana.close_dialogs()
    await ana.sees("type a whole number from", ".toast")
