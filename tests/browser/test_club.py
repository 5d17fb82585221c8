import asyncio
import csv
import re

import pytest
from playwright.async_api import expect

from tests.server.features.clubs.test_clubs import sit_down, table_of
from tests.support.pages import DESKTOP
from tests.support.saved import evening_of, token
from tools.autoplay import AUTOPLAY

NAMES = ["Ana", "Ben", "=1+1", "Di", "Eve", "Flo"]
QUICK = """localStorage['four-colors.1.rules'] = '{"target": 0, "starting_hand": 3}'"""
NOTE_TABLES = """() => {
    window.tablesSeen = new Set();
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        window.joined = JSON.parse(text).table ?? window.joined;
        send.call(this, text);
    };
    new MutationObserver(() => {
        if (document.querySelector('main.table')) tablesSeen.add(joined);
    }).observe(document.body, { childList: true });
}"""
SHORTEN = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
        const command = JSON.parse(text);
        if (command.seconds) [window.asked, command.seconds] = [command.seconds, 36];
        send.call(this, JSON.stringify(command));
    };
}"""


@pytest.mark.soak
async def test_an_evening_of_six_people_two_seatings_and_a_restart(spawn, visit, tmp_path):
    server = await spawn("--unlimited", "--result-seconds", 0.5)
    ana = await visit(server.url, script=QUICK, reduced_motion="reduce")
    await ana.press("Play with friends")
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Start a club")
    await ana.page.get_by_label("The club’s title").fill("Friday cards")
    await ana.press("Open the club")
    await ana.sees("Friday cards", "h1")
    link, people = ana.page.url, [ana]
    for name in NAMES[1:]:
        people.append(await visit(link, reduced_motion="reduce"))
        await people[-1].give_name(name)
    screen = await visit(f"{link}&screen", DESKTOP)

    for seating in (1, 2):
        await ana.sees("6 people are ready")
        await ana.press("Seat everyone")
        for person in people:
            await expect(person(".hand button")).to_have_count(3)
        await expect(screen(".tv-table .top-card")).to_have_count(2)
        if seating == 2:
            await server.kill()
            await server.start()
        timers = [await person.page.evaluate(AUTOPLAY, 100) for person in people]
        await asyncio.gather(*(person(".club").wait_for(timeout=200_000) for person in people))
        for person, timer in zip(people, timers, strict=True):
            await person.page.evaluate("(timer) => clearInterval(timer)", timer)

    await expect(screen(".ranks td:nth-child(3)")).to_have_text(["2"] * 6)
    for label in ("All results", "All time"):
        await ana.press(label)
    async with ana.page.expect_download() as download:
        await ana.press(ana("dialog a[download]"))
    await (await download.value).save_as(tmp_path / "standings.csv")
    _, *rows = csv.reader((tmp_path / "standings.csv").read_text("utf-8-sig").splitlines())
    assert sorted(row[1] for row in rows) == sorted(name.replace("=", "'=") for name in NAMES)
    assert [sum(int(row[column]) for row in rows) for column in (2, 3)] == [12, 4]


async def keep_playing(lobby, member, *, moves):
    """A scripted member, who goes to each of their tables."""
    last = None
    while True:
        await member.until(lambda _, last=last: table_of(member) not in (None, last))
        seat = await lobby.join(last := table_of(member), token=member.token)
        while moves:
            await seat.until(lambda view: "result" in view or view.get("turn") == view["you"])
            if "result" in seat.view:
                break
            await seat.ask(**seat.next_move())
            await seat.sync()


async def test_an_office_of_fourteen_has_a_champion_on_time(serve, visit, monkeypatch):
    lobby = await serve()
    monkeypatch.setattr(
        f"{type(lobby).__module__}.PATIENCE", 90
    )  # the crowd waits out whole matches
    host = await lobby.enter("create_club", title="Office", name="Ana", token=token("Ana"))
    await host.do("set_rules", rules={"target": 0, "starting_hand": 3})
    names = ["Ben", "=1+1", "007", "Di", "Eve", "Flo", "Gus", "Hal", "Ida", "Jo", "Kim", "Idle"]
    crowd = [await lobby.enter("join_club", club=host.club, name=name) for name in names]
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    ana = await visit(link, name="Ana", reduced_motion="reduce")
    ben = await visit(link, DESKTOP, language="de", reduced_motion="reduce")
    await ben.give_name("Ben")
    await ana.sees("14 people are ready")

    # The shortest tournament on the menu takes ten minutes, so the one asked for is cut short.
    await ana.page.evaluate(SHORTEN)
    for label in ("Club menu", "Tournament"):
        await ana.press(label)
    seatings = ana.page.get_by_label("Matches before the final")
    await expect(seatings).to_have_value("3")
    await expect(seatings.locator("option")).to_have_text([str(n) for n in range(1, 11)])
    await seatings.select_option("2")
    await ben.page.evaluate(NOTE_TABLES)
    playing = [
        asyncio.create_task(keep_playing(lobby, one, moves=one is not crowd[-1])) for one in crowd
    ]
    try:
        await ana.press("Begin")
        await ana.page.wait_for_selector(".table")
        assert await ana.page.evaluate("asked") == 30 * 60
        await ben.sees("Ben 2", ".table")
        await ana.page.close()
        await host.send("leave")
        await ben(".champion").wait_for(timeout=90_000)  # he taps nothing all evening
        assert not [task.exception() for task in playing if task.done()]
    finally:
        for task in playing:
            task.cancel()

    assert await ben.page.evaluate("tablesSeen.size") in (2, 3), (
        "two seatings, and perhaps the final"
    )
    club = (await lobby.enter("join_club", club=host.club, name="Late")).view
    played = {club["members"][id]["name"]: row["matches"] for id, row in club["standings"].items()}
    assert max(played.values()) == 3
    assert club["champions"][0]["name"] not in ("Idle", "Ben 2")  # they never moved
    await ben.close_dialogs()
    await ben.press("All results")
    async with ben.page.expect_download() as download:
        await ben.press(ben("dialog a[download]"))
    text = (await (await download.value).path()).read_text("utf-8-sig")
    _, *rows = csv.reader(text.splitlines(), delimiter=";")
    assert {row[1] for row in rows} == {"'" * (name[0] in "=0") + name for name in played}
    assert {"=1+1", "007"} & played.keys()
    assert rows[0][1].lstrip("'") == club["champions"][0]["name"]
    await ben.press("Matches")
    # So short a final can end before its leader's first turn, and that seat then wins nothing.
    *_, final = club["recent"].values()
    won = [one["name"] for one in final["sitters"] if one.get("won")]
    await expect(ben(".past li").first.locator(".winner .name")).to_have_text(won)
    assert club["champions"][0]["name"] in (won or [one["name"] for one in final["sitters"]])


async def test_the_room_shows_how_long_a_tournament_has_left(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Office", name="Ana", token=token("Ana"))
    await host.do("sit_out", on=True)
    for name in ("Ben", "Cy"):
        await lobby.enter("join_club", club=host.club, name=name)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={host.club}", name="Ana")
    await expect(ana(".tournament-clock")).to_be_hidden()
    await host.do("set_tournament", seatings=2, seconds=1800)
    await ana.sees(re.compile(r"29:\d\d"), ".tournament-clock")


async def test_a_host_who_cannot_seat_anyone_is_told_why(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Friday cards", name="Ana", token=token("Ana"))
    await host.do("sit_out", on=True)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={host.club}", name="Ana")
    await ana.sees("0 people are ready")
    await expect(ana.button("Seat everyone")).to_have_count(0)
    members = [await lobby.enter("join_club", club=host.club, name=name) for name in NAMES[1:3]]
    await host.do("set_tournament", seatings=1)
    await ana.press("Seat everyone")
    await sit_down([lobby], members)
    await host.do("sit_out", on=False)
    await ana.sees("Some matches are still being played")
    await expect(ana.button("Seat the final")).to_have_count(0)
    await ana.press("Finish now")
    await ana.press(ana("dialog .main"))
    await expect(ana.button("Seat the final")).to_be_visible()


async def test_the_room_shows_few_controls_and_one_button_finishes_any_table(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Friday cards", name="Ana", token=token("Ana"))
    ben = await lobby.enter("join_club", club=host.club, name="Ben", token=token("Ben"))
    for name in "CDEFG":
        await lobby.enter("join_club", club=host.club, name=name)
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    pages = [await visit(link, name=name) for name in ("Ana", "Ben")]

    async def controls(*counts):
        for page, count in zip(pages, counts, strict=True):
            await expect(page(".club :is(button, a, input, select):visible")).to_have_count(count)

    await controls(8, 6)
    for member in (host, ben):
        await member.do("sit_out", on=True)
    await host.do("seat_all")
    await controls(11, 10)  # each table can be watched, and has a seat to take
    for label in ("Finish now", "Table 2"):
        await pages[0].press(label)
    await pages[0].press(pages[0]("dialog .main"))
    await ben.until(lambda view: [table["number"] for table in view["tables"].values()] == [1])


async def test_a_host_gives_more_time_and_lets_someone_back(serve, visit):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Friday cards", name="Ana", token=token("Ana"))
    ben = await lobby.enter("join_club", club=host.club, name="Ben")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={host.club}", name="Ana")
    for label in ("Club menu", "Members"):
        await ana.press(label)
    await ana.press(ana.page.get_by_label("Choices for").last)
    await ana.page.get_by_label("Time for").select_option("No clock")
    await ben.until(lambda view: view["members"][view["you"]].get("time") == "unlimited")
    await ana.press("Remove")
    await ana.press(ana("dialog .main"))
    await ana.sees("Removed", ".members")
    await ana.press("Let back in")
    await expect(ana(".members")).not_to_contain_text("Removed")
    await lobby.enter("join_club", club=host.club, name="Ben", token=ben.token)
    await ana.sees("Ben", ".members")


async def test_a_table_becomes_a_club_whose_tournament_crowns_a_champion(sit, visit):
    evening = evening_of("Ana", "Ben", target=0, starting_hand=3).deal(["r1", "b9"])
    ana = await sit(evening, settings={"result_seconds": 0.5}, reduced_motion="reduce")
    ben = await visit(ana.page.url, name="Ben", reduced_motion="reduce")
    await ben.page.wait_for_selector(".table")
    await ana.play("r1")
    await ana.press("Make this a club")
    await ben.sees("Go to your new club")
    await ben.page.go_back()
    await ben.press("Ana’s club")
    for label in ("Club menu", "Tournament"):
        await ana.press(label)
    await ana.page.get_by_label("Duration").select_option("No limit")
    await ana.page.get_by_label("Matches before the final").select_option("1")
    await ana.press("Begin")
    for person in (ana, ben):
        await person.page.evaluate(AUTOPLAY, 100)
    await ana.sees("2 people are ready")
    await ana.press("Seat everyone")
    await ana.page.wait_for_selector(".table")
    await ana(".club").wait_for(timeout=200_000)
    await ana.press("Seat the final")
    await ben(".champion").wait_for(timeout=200_000)
    await ben.sees("is the champion!", ".champion")


async def test_a_member_in_a_new_browser_is_vouched_for_by_whoever_comes(serve, visit):
    url = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(url, DESKTOP)
    await ana.press("Play with friends")
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Start a club")
    await ana.press("Open the club")
    await ana.page.wait_for_selector(".club")
    link = ana.page.url
    old = await visit(link)
    await old.give_name("Ben")
    await ana.sees("Ben", ".here")
    await old.page.close()
    await ana.sees("1 person here", ".here")
    await ana.press("Home")

    ben = await visit(link)
    await ben.give_name("Ben")
    await ben.press("Yes, that’s me")
    await ben.sees("Nobody who could answer is there")
    await ben.sees("Change device")
    await ana.page.goto(link)
    await expect(ana.button("Agree")).to_be_visible()
    await ana.settled()
    await ana.press("Agree")
    await expect(ben(".here .name")).to_have_text(["Ana", "Ben"])
