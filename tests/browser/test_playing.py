from playwright.async_api import expect

from engine import facts as f
from server.game.table import play
from tests.support.pages import DESKTOP, PLAYABLE
from tests.support.saved import evening_of


def duel(*hands, **position):
    return evening_of("Ana", "Ben", turn_seconds=0).deal(hands, **position)


async def test_play_now_deals_in_one_tap_and_a_round_is_played_by_touch_on_plain_http(serve, visit):
    lobby = await serve(bot_delay=0.02, call_seconds=0.5, result_seconds=600)
    ana = await visit(f"http://lan.test:{lobby.port}/")
    assert not await ana.page.evaluate("isSecureContext")
    await ana.press("Against 3 bots")
    await ana.page.get_by_label("Bots").first.select_option("1")
    await ana.page.get_by_label("Level").select_option("easy")
    await ana.page.reload()
    await ana.press("Play now")
    await ana.sees("Your turn", ".prompt")
    await expect(ana(".seconds")).to_be_empty()
    await expect(ana.page).to_have_title("▶ Your turn · Four Colors")
    assert [who.bot for who in lobby.room.state.occupied.values()] == [None, "easy"]
    await ana.play_until(".result")
    await ana.sees(" point", ".winner")


async def test_a_round_by_keyboard_alone(serve, visit):
    lobby = await serve(bot_delay=0.02, call_seconds=0.5, result_seconds=600)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", DESKTOP)
    press = ana.page.keyboard.press
    await press("Tab")
    await press("Enter")
    await ana.page.wait_for_selector(".mine")
    async with ana.playing_towards(".result"):
        while not await ana(".result").is_visible():
            if await ana(".picker:not(.asking)").is_visible():
                await press("g")
            elif await ana('.call[aria-disabled="false"]').count():
                await press("c")
            elif await ana(f"{PLAYABLE}:focus").count():
                await ana.enter("Space")
            elif await ana(PLAYABLE).count():
                await press("ArrowRight")
            elif await ana(".mine").count():
                await press("d")
    await expect(ana(".result h2")).to_be_focused()
    await ana.settled()
    await ana.enter()
    await expect(ana(".hand :focus")).to_have_count(1)


async def test_each_key_does_what_the_list_says(sit):
    ana = await sit(duel("rS rS W g1", "b1 b2", pile="r9"), DESKTOP)
    ben, press = await ana.friend("Ben"), ana.page.keyboard.press
    await press("ArrowLeft")
    await press("Enter")
    await expect(ana(".hand button")).to_have_count(3)
    await expect(ana('.hand [data-card="rS"]')).to_be_focused()
    await press("ArrowLeft")
    await press("Enter")
    await press("Escape")
    await expect(ana('.hand [data-card="W"]')).to_be_focused()
    await press("m")
    await ana.press("Menu")
    await expect(ana.button("Turn sound on")).to_be_visible()
    await ana.press("Close")
    await press("d")
    await ana.sees("Keep", ".draw")
    await press("p")
    await ben.until(lambda view: view["turn"] == 1)
    await press("?")
    await ana.sees("Keep the drawn card", "dialog")
    await press("Escape")
    await press("n")
    await ana.press("Start again")
    await expect(ana(".hand button")).to_have_count(7)
    await ana.page.reload()
    await ana.press("Menu")
    await expect(ana.button("Turn sound on")).to_be_visible()


async def test_no_key_fires_in_a_field_or_with_ctrl_or_cmd(sit):
    ana = await sit(duel("g1 g2", "b1"), DESKTOP)
    ben = await ana.friend("Ben")
    await ana.page.keyboard.press("Control+d")
    await ana.page.keyboard.press("Meta+d")
    await ana.press("Chat")
    await ana.page.get_by_label("Message").press_sequentially("d1cnm?\n")
    assert (await ben.hear())["diff"]["chat"]["1"]["text"] == "d1cnm?"


async def test_a_wild_can_be_cancelled_and_the_call_made_while_choosing(sit):
    ana = await sit(duel("W g1", "b1"))
    ben = await ana.friend("Ben")
    await ana.play("W")
    await ana.press("Cancel")
    assert await ben.sync() == []
    await ana.play("W")
    await ana.press("ONE!")
    await ana.sees("ONE!", ".seat.near")
    await expect(ana(".choice .shape")).to_have_count(4)
    await ana.press("Green")
    await ben.until(lambda view: view["color"] == "g")
    await ana.sees("Green", ".in-force")
    assert ben.view["seats"]["0"]["called"]


async def test_the_call_can_follow_the_play_and_a_missed_one_costs_two(sit):
    ana = await sit(duel("r1 r2", "b1"), settings={"call_seconds": 600})
    await ana.play("r1")
    await ana.sees("press ONE!", ".prompt")
    await ana.press("ONE!")
    await ana.sees("ONE!", ".seat.near")
    ana = await sit(duel("r1 r2", "b1"), settings={"call_seconds": 0})
    await ana.play("r1")
    await ana.sees("You missed the call, and took 2", ".log")
    await expect(ana(".hand button")).to_have_count(3)


async def test_catch_appears_at_the_seat_and_the_call_can_still_be_reached(sit):
    evening = evening_of("Ana", "easy").deal(["g1 g2", "r1 r2"], lead=1)
    for action in (f.Play(1, "r1"), f.ForgetCall(1)):
        evening.commit(lambda draft, action=action: play.act(draft, action))
    ana = await sit(evening)
    await ana.sees("can be caught", "[role=log]")
    await expect(ana(".call")).to_be_enabled()
    await ana.press(ana(".seat.far .catch"))
    await expect(ana(".seat.far .count")).to_have_text("3")
    await expect(ana(".catch:visible")).to_have_count(0)


async def test_a_screen_reader_hears_moves_new_cards_and_the_result(sit):
    ana = await sit(duel("g1 g2", "rD r5", lead=1, pile="y7 W"))
    ben = await ana.friend("Ben")
    await ben.do("play", step=1, card="rD", call=True)
    for line in ("played Red Draw Two", "You took 2 cards", "New in your hand: Yellow 7, Wild"):
        await ana.sees(line, "[role=log]")
    await expect(ana.button("Yellow 7")).to_be_visible()
    await ben.move()
    await ana.sees("wins the round", "[role=log]")


WATCH_MOTION = """window.flights = window.notes = 0;
const {animate} = Element.prototype, {start} = OscillatorNode.prototype;
Element.prototype.animate = function (...a) { flights++; return animate.apply(this, a); };
OscillatorNode.prototype.start = function (...a) { notes++; start.apply(this, a); };"""


async def test_cards_fly_and_sound_unless_motion_is_reduced_and_sound_muted(sit):
    for calm in (False, True):
        motion = "reduce" if calm else "no-preference"
        ana = await sit(duel("rS r1 r2", "b1"), script=WATCH_MOTION, reduced_motion=motion)
        await ana.menu("Turn sound off")
        if not calm:
            await ana.menu("Turn sound on")
        await ana.page.evaluate("flights = notes = 0")  # the turn's chime came before the press
        await ana.play("rS")
        await ana.sees("missed a turn", ".log")
        assert await ana.page.evaluate("[flights > 0, notes > 0]") == [not calm] * 2


async def test_the_countdown_is_right_when_the_devices_clock_is_wrong(sit):
    wrong = "const {now} = Date; Date.now = () => now() + 3_600_000;"
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=300).deal(["g1", "b1"]), script=wrong)
    await expect(ana(".seconds")).not_to_be_empty()
    assert 200 < int(await ana(".seconds").inner_text()) <= 300


async def test_a_hint_names_a_card_and_a_reason(sit):
    ana = await sit(evening_of("Ana", "easy").deal(["r1", "b9"]), DESKTOP)
    await ana.page.keyboard.press("h")
    await ana.sees("does not count on the leaderboard", "dialog")
    await ana.press("Show the hint")
    for place in (".hint", "[role=log]"):
        await ana.sees("Play Red 1. It is your last card, so it wins the round.", place)
    await expect(ana("[data-hint]")).to_have_attribute("data-card", "r1")
    await ana.sees("unranked", "h1")
