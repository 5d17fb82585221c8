"""Each kind of evening on plain HTTP, with one phone asleep at every change of screen."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.saved import evening_of
from tools.relay import Relay

QUICK = {"target": 0, "starting_hand": 4, "last_call": "off", "turn_seconds": 0}
LOOK = """(hidden) => {
    Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
    document.dispatchEvent(new Event('visibilitychange'));
}"""


@pytest.fixture
async def phone(visit):
    """Open a link as Zoe, on a phone that `zoe.asleep(friend)` locks until its block ends."""

    async def open(lobby, query):
        relay = await relays.enter_async_context(Relay(lobby.port))
        zoe = await visit(f"http://lan.test:{relay.port}/?{query}", reduced_motion="reduce")
        await zoe.give_name("Zoe")
        await zoe.page.wait_for_selector(".lobby, .club")
        assert not await zoe.page.evaluate("'wakeLock' in navigator")

        @asynccontextmanager
        async def asleep(*friends):
            for friend in friends:
                await friend.sync()
            await zoe.page.evaluate(LOOK, True)
            relay.refusing = True
            relay.cut()
            for friend in friends:
                await friend.until(lambda view: not is_here(view))
            yield
            relay.refusing = False
            await zoe.page.evaluate(LOOK, False)

        zoe.asleep = asleep
        return zoe

    async with AsyncExitStack() as relays:
        yield open


def zoe_in(view):
    places = (view.get(where, {}) for where in ("seats", "guests", "members"))
    return next(who for place in places for who in place.values() if who["name"] == "Zoe")


def is_here(view):
    return zoe_in(view).get("here", False) if "members" in view else "away" not in zoe_in(view)


async def holds_cards(zoe):
    await expect(zoe(".table .hand button").first).to_be_visible()
    await expect(zoe(".result")).to_be_hidden()
    await expect(zoe(".seat.near .mark:not(.next)")).to_have_count(0)


async def pass_the_turn(seat):
    for move in ("draw", "keep"):
        if move in seat.view.get("can", ()):
            await seat.do(move, step=seat.view["step"])


async def table_of(lobby, member):
    await member.until(lambda view: "table" in view["members"][view["you"]])
    code = member.view["members"][member.view["you"]]["table"]
    return await lobby.enter("join", table=code, token=member.token)


async def test_a_start_and_a_rematch(serve, phone):
    lobby = await serve(bot_delay=0, result_seconds=600)
    ana = await lobby.enter("create", name="Ana", rules=QUICK | {"starting_hand": 7})
    zoe = await phone(lobby, f"table={ana.table}")
    async with zoe.asleep(ana):
        await ana.do("start")
        await pass_the_turn(ana)
        await ana.until(lambda view: view["turn"] == view["you"])
    await holds_cards(zoe)
    await zoe.sees("While you were away: A new match began. A bot made", ".toast")
    async with zoe.asleep(ana):
        await ana.do("finish")
    await expect(zoe(".result.final")).to_be_visible()
    await zoe.sees("While you were away:", ".toast")
    async with zoe.asleep(ana):
        await ana.do("start")
    await holds_cards(zoe)
    await zoe.sees("A new match began.", ".toast")


async def test_taking_turns_and_then_a_split(serve, phone):
    lobby = await serve(bot_delay=600, result_seconds=600)
    ana = await lobby.enter("create", name="Ana", rules=QUICK)
    for name in ("Ben", "Cy", "Di"):
        await lobby.join(ana.table, name)
    zoe = await phone(lobby, f"table={ana.table}")
    await zoe.sees("Zoe", ".queue")
    await ana.do("take_turns", on=True)
    await ana.do("lock", locked=True)
    async with zoe.asleep(ana):
        await ana.do("start")
    await zoe.sees("Playing in the next match", ".notice")
    async with zoe.asleep(ana):
        await ana.do("finish")
        await ana.do("start")
    await holds_cards(zoe)
    await zoe.sees("You got a seat.", ".toast")
    async with zoe.asleep(ana):
        await ana.do("finish")
        await ana.do("split", title="Sunday")
    await zoe.page.wait_for_url("**/?club=*")
    await holds_cards(zoe)


async def test_a_clubs_seatings(serve, phone):
    lobby = await serve(bot_delay=600, result_seconds=600)
    ana = await lobby.enter("create_club", title="Friday", name="Ana", rules=QUICK)
    zoe = await phone(lobby, f"club={ana.club}")
    for _ in range(2):
        async with zoe.asleep(ana):
            await ana.do("seat_all")
            seat = await table_of(lobby, ana)
            assert zoe_in(seat.view)["stand_in"]
        await holds_cards(zoe)
        async with zoe.asleep(ana, seat):
            await ana.do("finish")
            await ana.until(lambda view: not view["tables"])
        await zoe.press("Back to the club")
        await expect(zoe(".club")).to_be_visible()
    await ana.until(is_here)
    await zoe.press("Home")
    await ana.until(lambda view: not is_here(view))
    assert "seated_until" not in zoe_in(ana.view)


async def test_a_timed_tournament_in_which_she_sleeps_through_the_final(serve, phone):
    lobby = await serve(bot_delay=0, result_seconds=600)
    rules = QUICK | {"starting_hand": 7}
    ana = await lobby.enter("create_club", title="Friday", name="Ana", rules=rules)
    zoe = await phone(lobby, f"club={ana.club}")
    async with zoe.asleep(ana):
        await ana.do("set_tournament", seatings=1, seconds=3600)
    await holds_cards(zoe)
    seat = await table_of(lobby, ana)
    for _ in range(2):  # one turn each, in whichever order
        await seat.sync()
        if seat.view["turn"] == seat.view["you"]:
            await pass_the_turn(seat)
        else:
            await zoe.press(zoe(".draw"))
            await seat.until(lambda view, step=seat.view["step"]: view["step"] > step)
            if seat.view["turn"] != seat.view["you"]:
                await zoe.press("Keep")
                await seat.until(lambda view: view["turn"] == view["you"])
    async with zoe.asleep(ana, seat):
        await ana.do("finish")
        await ana.until(lambda view: not view["tables"])
        await ana.do("seat_all")
        final = await table_of(lobby, ana)
        while final.view["phase"] == "playing":  # Ana hoards her cards, so the stand-in wins
            await final.until(lambda view: view.get("turn", view["you"]) == view["you"])
            # If she held the whole deck and never played, nobody could move again.
            if final.view.get("playable") and len(final.view["hand"]) > 40:
                await final.move()
            else:
                await pass_the_turn(final)
        await ana.until(lambda view: "champions" in view)
    assert final.view["result"]["stood_in"] == [1 - final.view["you"]]
    assert [champion["name"] for champion in ana.view["champions"]] == ["Ana"]
    await zoe.sees("Ana", "dialog")


async def test_anyone_pauses_with_one_tap_and_everyone_sees_who(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", match_seconds=600).deal(["r1 r2", "b1"]))
    ben = await ana.friend("Ben")
    television = await visit(f"{ana.page.url}&screen", DESKTOP)
    await ana.press("Back in a minute")
    await ben.until(lambda view: view.get("held_by") == 0)
    await ana.sees("You paused the game.", ".notice")
    await television.sees("Paused by Ana", ".tv-line")
    await ana.page.reload()
    await ana.sees("You paused the game.", ".notice")
    await ben.do("hold", on=False)
    await expect(ana(".notice")).to_be_hidden()
    await ben.do("pause")
    await ana.sees("Ben will be back in a minute.", ".notice")
    await ana.press("Resume")
    await ben.until(lambda view: "held" not in view)


async def test_the_host_sees_who_is_away_and_can_start_without_them(sit):
    ana = await sit(evening_of("Ana", "Ben", "Cy"))
    ben = await ana.friend("Ben")
    await ana.sees("Away: Cy. A bot plays", ".absent")
    await ana.press(ana(".absent button"))
    await ben.until(lambda view: view["phase"] == "playing")
    assert [guest["name"] for guest in ben.view["guests"].values()] == ["Cy"]
    await ana.sees("Cy waits for a seat.", ".log")
