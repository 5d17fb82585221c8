"""A club's next game and its results, across time zones."""

import csv
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.async_api import expect

from protocol.club import Entrant, PastMatch, Sitter, Standing
from server.game.club.kind import log_of
from server.game.club.state import Tournament
from server.game.roster.facts import Forgotten
from tests.support.saved import token
from tests.support.sockets import fetch

UNKNOWN_ZONE = """
const usual = Intl.DateTimeFormat.prototype.resolvedOptions;
Intl.DateTimeFormat.prototype.resolvedOptions = function () {
    return { ...usual.call(this), timeZone: 'Etc/Unknown' };
};
"""
ROWS = """(rows) => rows.map((row) => [...row.cells].map((cell) =>
    (cell.querySelector('bdi') ?? cell).textContent.replaceAll('\\u00ad', '')))"""


async def club(serve):
    lobby = await serve()
    host = await lobby.enter("create_club", title="Friday", name="Ana", token=token("Ana"))
    return lobby, host, f"http://127.0.0.1:{lobby.port}/?club={host.club}"


async def test_a_browser_that_does_not_know_its_zone_sets_a_weekly_game(serve, visit):
    _, host, link = await club(serve)
    ana = await visit(link, name="Ana", script=UNKNOWN_ZONE, timezone_id="Asia/Kolkata")
    for label in ("Club menu", "Next game"):
        await ana.press(label)
    await ana.press(ana.page.get_by_role("switch", name="Every week"))
    await expect(ana("dialog select")).to_have_text("UTC+05:30")
    await ana.press("Set the time")
    await expect(ana(".next-game")).to_contain_text("7:00")
    await host.until(lambda view: "next_game" in view)
    assert host.view["next_game"]["zone"] == "+05:30"


async def test_a_host_elsewhere_sees_the_games_zone_and_keeps_it_unless_they_choose(serve, visit):
    lobby, host, link = await club(serve)
    at = lobby.service.node.store.now() + 86_400_000
    await host.do("set_next_game", at=at, weekly=True, zone="America/New_York")
    ana = await visit(link, name="Ana", timezone_id="Asia/Tokyo")
    for zone in ("America/New_York", "Asia/Tokyo"):
        for label in ("Club menu", "Next game"):
            await ana.press(label)
        await expect(ana("dialog option:checked")).to_have_text("America/New York")
        if zone == "Asia/Tokyo":
            await ana("dialog select").select_option(zone)
        await ana.press("Set the time")
        await expect(ana("dialog[open]")).to_have_count(0)
        await host.do("looking", on=True)
        assert (host.view["next_game"]["at"], host.view["next_game"]["zone"]) == (at, zone)


async def test_each_csv_is_a_plain_link_to_what_the_page_shows(serve, visit):
    lobby, host, link = await club(serve)
    for name in ("Ben", "Cy", "Di"):
        await lobby.enter("join_club", club=host.club, name=name)
    await host.do("lock", locked=True)
    now = lobby.service.node.store.now()

    def give_results(draft):
        club = draft.club
        figures = {"m1": (3, 0, 9), "m2": (3, 2, 5), "m3": (4, 2, 5), "m4": (1, 2, 7)}
        club.standings = {id: Standing(*row) for id, row in figures.items()}
        club.tonight, club.last_match_at = {"m1": Standing(1, 0, 0), "m3": Standing(1, 1, 4)}, now
        club.ahead = {"m1": {"m4": 1, "m3": 2}, "m2": {"m1": 1}}
        entrants = {id: Entrant(*row) for id, row in figures.items()}
        club.last_tournament = Tournament(1, 1, 1, entrants, champions=("m4",))
        sitters = Sitter("", 40, "m3", won=True, place=1), Sitter("", 0, "m1", place=2)
        club.recent = {"1": PastMatch(now, sitters)}
        draft.add(Forgotten())  # so that the entry holds the whole state

    await lobby.service.node.rooms[log_of(host.club)].submit(give_results)
    ana = await visit(link, name="Ana", timezone_id="Asia/Kathmandu")
    await ana.press("All results")

    async def saved(tab):
        await ana.press(ana("dialog .chips").get_by_role("button", name=tab, exact=True))
        href = await ana.page.get_by_role("link", name="Download as CSV").get_attribute("href")
        assert token("Ana") not in href
        file = (await fetch(lobby.port, f"/{href}"))[2]  # with none of the browser's cookies
        return list(csv.reader(file.decode("utf-8-sig").splitlines()))

    tabs = await ana("dialog .chips button").all_text_contents()
    tabs.remove("Matches")
    assert len(tabs) == 4
    for tab in tabs:
        assert await saved(tab) == await ana("dialog tr").evaluate_all(ROWS)
    when = datetime.fromtimestamp(now // 1000, ZoneInfo("Asia/Kathmandu"))
    _, *rows = await saved("Matches")
    time = f"{when:%Y-%m-%d %H:%M}"
    assert rows == [[time, "1", "Cy", "40", "1"], [time, "2", "Ana", "0", "0"]]
    await expect(ana("dialog .past small")).to_contain_text(f"{when:%I:%M}".lstrip("0"))
