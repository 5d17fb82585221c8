"""The television, in today's Chromium with every function that Chromium 85 lacks taken away."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.catalogues import texts_in
from tests.support.old_browser import as_chromium_85
from tests.support.saved import evening_of
from tests.support.sockets import Lobby

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
BOXES = "(all) => all.map((el) => el.getBoundingClientRect().toJSON())"


@pytest.fixture
def television(visit):
    return lambda url, **options: visit(url, TELEVISION, script=as_chromium_85(), **options)


async def club_of(lobby, size):
    rules = {"target": 0, "starting_hand": 3, "turn_seconds": 0}
    host = await lobby.enter("create_club", title="Friday", name="P1", rules=rules)
    others = [
        await lobby.enter("join_club", club=host.club, name=f"P{n + 2}") for n in range(size - 1)
    ]
    return [host, *others]


async def play_out(lobby, members):
    """Everyone goes to their table and plays, until its match is over."""

    async def play(member):
        await member.sync()
        await member.until(lambda view: "table" in view["members"][view["you"]])
        table = member.view["members"][member.view["you"]]["table"]
        return await lobby.join(table, token=member.token)

    async def to_the_end(seat):
        while True:
            await seat.until(lambda view: "result" in view or view.get("turn") == view["you"])
            if "result" in seat.view:
                return seat.view["result"]
            await seat.move()

    return await asyncio.gather(*map(to_the_end, [await play(one) for one in members]))


async def test_a_television_takes_a_code_shows_no_hand_and_outlasts_a_lock(sit, television):
    hands = ["r2 r7 yS", "W4 g2 g4"]
    ana = await sit(evening_of("Ana", "Ben").deal(hands, top="r5", lead=1, pile="b3 g9 y6 r8 g7"))
    await ana.menu("Put on a television")
    tv = await television(f"http://127.0.0.1:{ana.lobby.port}/tv")
    assert await tv.page.evaluate("[Object.hasOwn, [].findLast, ''.at]") == [None] * 3
    await tv("input:focus").press_sequentially((await ana(".short-code").inner_text()).lower())
    await expect(tv(".tv-seats b")).to_have_text(["3", "3"])
    await expect(tv(".fan .card")).to_have_count(6)
    await expect(tv(".hand")).to_have_count(0)

    ben = await ana.friend("Ben")
    await ben.do("react", emoji="😈")
    await expect(tv(".tv-seats li:has(.bubble)")).to_contain_text("😈Ben")
    await ben.do("play", step=1, card="W4", color="b")
    await tv.sees("Wild Draw Four", ".shout")
    host = await ana.friend("Ana")
    await host.do("lock", locked=True)
    await tv.page.reload()
    await tv.sees("Blue", ".in-force")
    await host.do("finish")
    await expect(tv(".podium .name").first).to_be_visible()


async def test_a_television_follows_a_split_and_outlasts_a_restart(spawn, television):
    """Following and reconnecting are both the page's doing."""
    server = await spawn("--unlimited")
    async with Lobby(server.port) as lobby:
        ana = await lobby.create("Ana")
        for name in ("Ben", "Cy", "Di", "Eve"):
            await lobby.join(ana.table, name)
        await ana.do("lock", locked=True)
        (offer,) = [one for one in await ana.do("offer_screen") if one["type"] == "move_code"]
        tv = await television(f"http://127.0.0.1:{server.port}/tv")
        await tv("input:focus").press_sequentially(offer["code"])
        await tv.sees("Ana", ".tv-seats")
        await ana.do("split", title="Friday")
        await expect(tv(".tv-table .top-card")).to_have_count(2)

        await server.kill()
        await tv.sees("Reconnecting")
        await server.start()
        host = await lobby.enter("join_club", club=ana.view["new_club"], token=ana.token)
        await host.do("set_title", title="Saturday")
        await tv.sees("Saturday")
        await expect(tv(".banner:not(.from-operator)")).to_be_empty()
        await host.do("lock", locked=True)
        await tv.page.reload()
        await tv.sees("Saturday")
        await expect(tv(".tv-table .top-card")).to_have_count(2)


async def test_the_dialog_puts_a_used_code_away_and_gives_another(sit, television):
    ana = await sit(evening_of("Ana", "Ben"))
    await ana.menu("Put on a television")
    for _ in range(2):
        tv = await television(f"http://127.0.0.1:{ana.lobby.port}/tv")
        await tv("input:focus").press_sequentially(await ana(".short-code").inner_text())
        await tv.sees("Ben", ".tv-seats")
        await ana.sees("A screen is now showing the game.", "dialog")
        await expect(ana(".short-code")).to_have_count(0)
        await ana.press("Code for another TV")


async def test_a_table_that_the_television_has_left_is_not_joined_again(sit, television):
    ana = await sit(evening_of("Ana", "Ben"))
    tv = await television(f"{ana.page.url}&screen")
    await tv.sees("Ben", ".tv-seats")
    await tv.press("Type another code")
    opened = """() => {
        let count = 0;
        window.WebSocket = class { static OPEN = 1; constructor() { count++; } };
        dispatchEvent(new Event('online'));
        return count;
    }"""
    assert await tv.page.evaluate(opened) == 0


async def test_an_older_television_is_told_what_to_do_in_its_language(serve, visit):
    tv = await visit(f"http://127.0.0.1:{(await serve()).port}/tv", TELEVISION, language="de")
    await tv.page.add_init_script("delete window.AggregateError")
    await tv.page.reload(wait_until="commit")
    await expect(tv("body")).to_have_text(texts_in("de")["tv.old"])


async def test_only_someone_at_the_servers_computer_is_told_that_a_link_is_local(sit, television):
    evening = evening_of("Ana", "Ben")
    for host, warnings in (("127.0.0.1", 1), ("lan.test", 0)):
        ana = await sit(evening, settings={"public_url": "http://localhost:1/"}, host=host)
        await ana.press("Invite friends")
        await expect(ana(".invite input")).to_have_value(re.compile("^http://localhost:1/"))
        await expect(ana(".warning")).to_have_count(warnings)
        tv = await television(f"{ana.page.url}&screen")
        await expect(tv(".how-to-join")).to_have_text("CodeAEFHK 23456")


@pytest.mark.parametrize("tables", [2, 6])
async def test_several_tables_fill_the_screen(serve, television, tables):
    lobby = await serve(unlimited=True)
    host, *_ = await club_of(lobby, 4 * tables)
    await host.do("seat_all")
    tv = await television(f"http://127.0.0.1:{lobby.port}/?club={host.club}&screen")
    await expect(tv(".top-card")).to_have_count(tables)
    felts = await tv(".felt").evaluate_all(BOXES)
    assert sum(box["width"] * box["height"] for box in felts) > 1280 * 720 / 2
    for box in await tv(".tv-seats .name").evaluate_all(BOXES):
        assert (box["height"] >= 16, box["right"] <= 1280, box["bottom"] <= 720) == (True,) * 3


async def test_a_tournament_shows_its_seating_its_cut_and_the_finals_podium(
    serve, television, visit
):
    lobby = await serve(unlimited=True)
    host, *_ = members = await club_of(lobby, 6)
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    tv = await television(f"{link}&screen")
    await host.do("set_tournament", seatings=1)
    await host.do("seat_all")
    await tv.sees("Match 1 of 1", ".seating")
    await play_out(lobby, members)
    await tv.sees("After match 1 of 1", ".seating")
    await expect(tv(".ranks tr").nth(5)).to_have_text("↑ In the final, as things stand")

    await host.do("seat_all")
    await host.until(lambda view: any(one.get("final") for one in view["tables"].values()))
    await tv.sees("The final", ".seating")
    best = host.view["tournament"]["in_final"]
    await play_out(lobby, [one for one in members if one.view["you"] in best])
    await host.until(lambda view: "last_tournament" in view)
    contest = host.view["last_tournament"]
    ids = sorted(contest["order"], key=contest["ranking"].get)[:4]
    order = [host.view["members"][id]["name"] for id in ids]
    await expect(tv(".champions")).to_be_visible()
    await expect(tv(".champions .podium .name")).to_have_text(order)
    await expect(tv("dialog, a, button:not(.tv-another)")).to_have_count(0)

    phone = await visit(link)
    await phone.give_name("Zoe")
    await expect(phone(".standings .in-final bdi")).to_have_text(order)
    await expect(phone.page.get_by_text("In the order of the final")).to_be_visible()
