import asyncio
import csv

from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.saved import evening_of
from tools.autoplay import AUTOPLAY

NAMES = ["Ana", "Ben", "=1+1", "Di", "Eve", "Flo"]
QUICK = """localStorage['four-colors.1.rules'] = '{"target": 0, "starting_hand": 3}'"""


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
        await expect(screen(".live-table .top-card")).to_have_count(2)
        if seating == 2:
            await server.kill()
            await server.start()
        timers = [await person.page.evaluate(AUTOPLAY, 100) for person in people]
        await asyncio.gather(*(person(".club").wait_for(timeout=200_000) for person in people))
        for person, timer in zip(people, timers, strict=True):
            await person.page.evaluate("(timer) => clearInterval(timer)", timer)

    await expect(screen(".ranks td:nth-child(3)")).to_have_text(["2"] * 6)
    await ana.press("All time")
    async with ana.page.expect_download() as download:
        await ana.press("Download as CSV")
    await (await download.value).save_as(tmp_path / "standings.csv")
    _, *rows = csv.reader((tmp_path / "standings.csv").read_text("utf-8-sig").splitlines())
    assert sorted(row[0] for row in rows) == sorted(name.replace("=", "'=") for name in NAMES)
    assert [sum(int(row[column]) for row in rows) for column in (1, 2)] == [12, 4]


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
    await ana.page.get_by_label("Seatings before the final").select_option("1")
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
