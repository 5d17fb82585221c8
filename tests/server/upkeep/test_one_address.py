"""Whatever one address does within its allowances, other people lose nothing."""

import json
from itertools import count
from pathlib import Path

import pytest

from server import codes
from server.documents import EVERYONE
from server.net import limits
from server.settings.values import networks
from server.upkeep.sweep import sweep
from tests.support.saved import token
from tests.support.sockets import eventually, fetch

HOUR = 3_600_000
PEST, HOME = "203.0.113.66", "198.51.100.7"  # only ever in a forwarded header
SHORT = {"starting_hand": 3, "target": 0, "last_call": "off", "turn_seconds": 0}
TOKENS = (f"{number:032}" for number in count())


class Site:
    """A server with its limits on, behind a proxy, on a clock that the test moves."""

    def __init__(self, lobby, monkeypatch):
        self.lobby, self.store, self.ahead = lobby, lobby.service.node.store, 0
        monkeypatch.setattr(self.store, "now", lambda: self.store.clock.now() + self.ahead)
        monkeypatch.setattr(limits, "monotonic", lambda: self.store.now() / 1000)

    async def wait(self, hours):
        self.ahead += round(hours * HOUR)
        await sweep(self.store, self.lobby.service.settings, self.store.now(), round(hours * HOUR))

    async def ask(self, address, type, **fields):
        socket = await self.lobby.connect(additional_headers={"X-Forwarded-For": address})
        await socket.send(type, **fields)
        errors = [one["code"] for one in await socket.sync() if one["type"] == "error"]
        socket.error = errors[0] if errors else None
        return socket

    async def enter(self, address, type, **fields):
        socket = await self.ask(address, type, **fields)
        assert socket.error is None
        return socket

    async def hang_up(self):
        while self.lobby.sockets:
            await self.lobby.sockets.pop().close()
        await eventually(lambda: not self.lobby.service.node.rooms)

    async def get(self, path, name):
        status, _, body = await fetch(self.lobby.port, path, headers=[f"X-Token: {token(name)}"])
        assert status == 200
        return json.loads(body)

    async def finish_round(self, socket):
        while "result" not in socket.view:
            if socket.view["turn"] == socket.view["you"]:
                self.ahead += 100  # or it would be too fast for a person
                await socket.move()
            else:
                await socket.hear()
        return socket.view["result"]["replay"]


@pytest.fixture
def start(serve, store_url, monkeypatch):
    async def start(**changes):
        usual = {"unlimited": False, "trusted_proxies": networks("127.0.0.1"), "bot_delay": 0}
        return Site(await serve(store=store_url, **usual | changes), monkeypatch)

    return start


async def spend_everything(site, tables, hour, hoard):
    """Some hours it makes things cheaply, and some it makes them look real. Later it hoards."""
    real = hour % 3 != 1
    for _ in range(2):
        if hour % 5 == 0:
            await site.ask(PEST, "listing", token=next(TOKENS), listed=False)
        elif hour % 5 == 1:
            await site.ask(PEST, "save_player", token=next(TOKENS), name="Pest", face=1)
    solo = {"name": "Pest", "rules": SHORT, "bots": ["easy"]}
    while not (table := await site.ask(PEST, "create", token=next(TOKENS), **solo)).error:
        if real:
            await site.finish_round(table)
        if hoard:
            tables.append(table)
        else:
            await table.send("leave")
            await table.closed()
    while not (club := await site.ask(PEST, "create_club", title="Mine", name="Pest")).error:
        if real:
            await club.do("say", text="Something has happened here")


@pytest.mark.parametrize("step", [24, pytest.param(1, marks=pytest.mark.soak)])
async def test_a_month_of_one_address_costs_other_people_nothing(start, store_url, step):
    """Allowances and bounds are both scaled down, and the month overfills every bound."""
    bounds = {"max_tables": 20, "max_clubs": 10, "max_players": 20, "max_replays": 20}
    site = await start(tables_per_hour=4, clubs_per_hour=2, replay_days=40, **bounds)
    ana = {"name": "Ana", "token": token("Ana")}
    await site.enter(HOME, "save_player", face=3, **ana)
    await site.enter(HOME, "save_player", face=4, name="Ben", token=token("Ben"))
    await site.enter(HOME, "listing", token=token("Cy"), listed=False)
    game = await site.enter(HOME, "create", rules=SHORT, bots=["easy"], **ana)
    replay = await site.finish_round(game)
    club = await site.enter(HOME, "create_club", title="Friday", **ana)
    await club.do("say", text="See you next month")

    async def belongings():
        board = [await site.get("/api/leaderboard?games=all", name) for name in ("Ana", "Cy")]
        profiles = [await site.get("/api/player", name) for name in ("Ana", "Ben")]
        for player in profiles:  # who is connected, and how far her match has got, may change
            for places in ("tables", "clubs"):
                player[places] = [place["code"] for place in player[places]]
        file = await site.get(f"/api/replay?id={replay}", "Ana")
        return board[0]["you"] | {"rank": 0}, board[1]["unlisted"], profiles, file

    before, tables = await belongings(), []
    await site.hang_up()
    for number, hour in enumerate(range(0, 30 * 24, step)):
        await spend_everything(site, tables, number, hoard=hour > 20 * 24)
        if hour % 12 == 0:  # both keep what they have from expiring
            await site.enter(HOME, "join", table=game.table, resume=True, **ana)
            for table in tables:
                await site.ask(PEST, "join", table=table.table, token=table.token)
        if hour % 24 == 0:
            await (await site.enter(HOME, "create", **ana)).send("leave")
            await (await site.enter(HOME, "create_club", title="New", **ana)).send("delete_club")
        await site.hang_up()
        await site.wait(min(step, 23.9))
    assert await belongings() == before
    await site.enter(HOME, "join_club", club=club.club, resume=True, **ana)
    size = site.store.documents.size
    assert [await size(pool, EVERYONE) for pool in ("established", "replays")] == [20, 20]
    assert await size("newcomers", EVERYONE) <= 2
    stored = Path(store_url).parent if store_url.endswith(".db") else None
    for path in stored.glob("*.db*") if stored else ():
        assert not any(address.encode() in path.read_bytes() for address in (PEST, HOME))


async def test_a_class_of_64_behind_one_router_is_seated_all_day_within_the_defaults(start):
    """A seating every two minutes for eight hours. After the first, only the charge is made."""
    site = await start()
    host = await site.enter(
        HOME, "create_club", title="Class 5", name="Teacher", token=next(TOKENS)
    )
    for number in range(63):
        pupil = {"name": f"Pupil {number}", "token": next(TOKENS)}
        await site.enter(HOME, "save_player", face=1, **pupil)
        await site.enter(HOME, "join_club", club=host.club, **pupil)
    await host.do("seat_all")
    assert len(host.view["tables"]) == await site.store.documents.size("tables", EVERYONE) == 16
    quota = site.lobby.service.gate.quotas[HOME]
    assert not quota.tables.has(site.lobby.service.settings.tables_per_hour - 15)
    for _ in range(8 * 30):
        site.ahead += 120_000
        quota.spend_tables(16)


@pytest.mark.parametrize(
    ("limit", "refusal"), [("max_tables", "server_full"), ("tables_per_hour", "too_many_tables")]
)
async def test_a_seating_is_refused_whole_if_its_tables_would_pass_a_limit(start, limit, refusal):
    site = await start(**{limit: 2})
    members = [await site.enter(HOME, "create_club", title="T", name="Host")]
    for _ in range(8):
        members.append(await site.enter(HOME, "join_club", club=members[0].club, name="Guest"))
    assert await members[0].refused("seat_all") == refusal
    assert not members[0].view["tables"]
    await members[-1].do("sit_out", on=True)
    await members[0].do("seat_all")
    assert len(members[0].view["tables"]) == 2


async def test_a_new_token_gets_a_row_only_while_its_address_has_an_allowance(start):
    site = await start(tables_per_hour=3)
    host = await site.enter(PEST, "create", name="Host")

    async def join_and_leave(name):
        guest = await site.enter(PEST, "join", table=host.table, name=name, token=token(name))
        await host.do("start")
        await guest.send("leave")
        await guest.closed()
        return [row["name"] for row in (await site.get("/api/leaderboard", name))["rows"]]

    for name in ("A", "B", "C", "D"):
        listed = await join_and_leave(name)
    assert sorted(listed) == ["A", "B"]
    await site.wait(0.5)
    assert "D" in await join_and_leave("D")


@pytest.mark.parametrize("kind", ["table", "club"])
async def test_when_the_store_is_full_those_in_which_nothing_happened_go_first(start, kind):
    site = await start(**{f"max_{kind}s": 3})
    create, join, title = ("create", "join", {}) if kind == "table" else CLUB

    async def exists(socket):
        code = {kind: getattr(socket, kind)}
        return not (await site.ask(HOME, join, name="Ben", **code)).error

    ours = await site.enter(HOME, create, name="Ana", **title)
    theirs = [await site.enter(PEST, create, name="Pest", **title) for _ in range(2)]
    assert (await site.ask("192.0.2.1", create, name="Cy", **title)).error == "server_full"
    await site.hang_up()
    await site.enter("192.0.2.1", create, name="Cy", **title)
    await site.enter(PEST, create, name="Pest", **title)
    assert [await exists(one) for one in (ours, *theirs)] == [True, False, False]


CLUB = ("create_club", "join_club", {"title": "Cards"})


async def test_a_club_in_which_nothing_happened_goes_after_a_week(start):
    site = await start(operator_password="secret!")
    blank, used = [await site.enter(HOME, "create_club", title=t, name="Ana") for t in "AB"]
    await site.enter(HOME, "join_club", club=used.club, name="Ben")
    await site.hang_up()

    async def found(search=""):
        socket = await site.enter(HOME, "operate", password="secret!", subject=search)
        return {club["title"]: club["blank"] for club in socket.heard[0].get("clubs", ())}

    await site.wait(6 * 24)
    assert await found() == {"A": True, "B": False}
    assert await found(f"https://cards.test/?club={blank.club}") == {"A": True}
    await site.wait(2 * 24)
    await site.wait(8 * 24)  # of running, while it is overdue
    assert await found() == await found("b") == {"B": False}
    await site.wait(180 * 24)
    await site.wait(8 * 24)
    assert await found() == {}


async def test_one_address_cannot_push_other_peoples_reports_out(start):
    site = await start(operator_password="secret!")

    async def report(address, times):
        socket = await site.enter(address, "create", name=address)
        for _ in range(times):
            site.ahead += 200_000
            await socket.do("report", who=socket.view["me"])

    await report(HOME, 1)
    await report(PEST, 105)
    reports = (await site.enter(HOME, "operate", password="secret!")).heard[0]["reports"]
    assert (len(reports), reports[-1]["by"]["name"]) == (100, HOME)


async def test_a_source_is_too_short_to_name_an_address(start):
    site = await start()
    await site.enter(HOME, "create", name="Ana")
    ((source, _),) = await site.store.documents.largest_shares("tables", 5)
    assert len(source) == 5
    assert source not in codes.hashed(HOME)
