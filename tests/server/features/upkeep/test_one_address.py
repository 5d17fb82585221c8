"""Whatever one address does within its allowances, other people lose nothing."""

import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from server import codes
from server.features.upkeep.expiry import sweep
from server.features.upkeep.weighing import weigh
from server.formats.document import EVERYONE
from server.game.table.record import StoredReplay
from server.settings.values import networks
from server.store.site import Sources
from server.web.limits import rates
from server.web.limits.account import MEGABYTE
from tests.server.features.push.stand_in import Browser
from tests.support.saved import token
from tests.support.sockets import eventually, everyone_moves, fetch, play_moves

HOUR = 3_600_000
PEST, HOME = "203.0.113.66", "198.51.100.7"  # only ever in a forwarded header
SHORT = {"starting_hand": 3, "target": 0, "last_call": "off", "turn_seconds": 0}
TOKENS = (f"{number:032}" for number in count())


class Site:
    """A server with its limits on, behind a proxy, on a clock that the test moves."""

    def __init__(self, lobby, monkeypatch):
        self.lobby, self.store, self.ahead = lobby, lobby.service.node.store, 0
        monkeypatch.setattr(self.store, "now", lambda: self.store.clock.now() + self.ahead)
        monkeypatch.setattr(rates, "monotonic", lambda: self.store.now() / 1000)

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

    async def stored(self, address):
        account = self.lobby.service.gate.quotas[address].account
        source = await Sources(self.store.documents).of(address)
        return await weigh(self.store, source, account.most_stored, account.turn)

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


class Lesson:
    """A busy class of 64: matches of one round, and a move every second and a half at each table.

    In each match every pupil also chats, changes face, looks away and back, and has their phone
    drop its sockets.
    """

    def __init__(self, site):
        self.site, self.pupils = site, []

    async def gather(self):
        for number in range(64):
            who = {"name": f"Pupil number {number}", "token": next(TOKENS)}
            await self.site.enter(HOME, "save_player", face=1, **who)
            if self.pupils:
                pupil = await self.site.enter(HOME, "join_club", club=self.pupils[0].club, **who)
            else:
                rules = {"target": 0, "turn_seconds": 0}
                pupil = await self.site.enter(HOME, "create_club", title="5b", rules=rules, **who)
            self.pupils.append(pupil)
            await self.site.lobby.sockets.pop(-2).close()

    async def play_a_match(self, face):
        await self.pupils[0].do("seat_all")
        seated = {}
        for pupil in self.pupils:
            await pupil.sync()
            code = pupil.view["members"][pupil.view["you"]]["table"]
            seat = await self.site.enter(HOME, "join", table=code, token=pupil.token)
            seated.setdefault(code, []).append(seat)
        tables, node = list(seated.values()), self.site.lobby.service.node
        kind = node.rooms[code].kind
        for table in tables:
            await table[0].until(lambda view: view["phase"] == "playing")
            await asyncio.gather(*(seat.sync() for seat in table))
        for number, pupil in enumerate(self.pupils):
            await self._move(tables)
            await pupil.do("say", text="Who has all the wild cards?")
            await pupil.do("save_player", token=pupil.token, face=face)
            await pupil.do("looking", on=False)
            await pupil.do("looking", on=True)
            await pupil.socket.close()
            back = {"token": pupil.token, "resume": True}
            self.pupils[number] = await self.site.enter(HOME, "join_club", club=pupil.club, **back)
            table = tables[number // 4]
            if table[0].view["phase"] == "playing":
                await table[number % 4].socket.close()
                back["token"] = table[number % 4].token
                table[number % 4] = await self.site.enter(
                    HOME, "join", table=table[0].table, **back
                )
        while any(table[0].view["phase"] == "playing" for table in tables):
            await self._move(tables, counted=False)
        await asyncio.gather(*(seat.socket.close() for table in tables for seat in table))
        await self.pupils[0].until(lambda view: not view["tables"])
        # With a socket still there, a table takes the jump for a freeze and restarts its podium.
        await eventually(lambda: seated.keys().isdisjoint(node.rooms))
        self.site.ahead += 24_000  # which makes two minutes, and ends the podiums
        for code in seated:
            with node.visit(kind, code) as room:
                await room.catch_up_with_time()
                assert not room.state or room.state.closed

    async def _move(self, tables, counted=True):
        """The last tables are not waited for, or a long round would flatter the figures."""
        self.site.ahead += 1500 * counted
        await asyncio.gather(*(play_moves(table, 1) for table in tables))


@pytest.mark.parametrize("matches", [1, pytest.param(10, marks=pytest.mark.soak)])
@pytest.mark.parametrize("store_url", ["memory"])
async def test_a_class_of_64_behind_one_router_plays_all_day_within_the_defaults(
    start, monkeypatch, matches
):
    """Nothing is refused, and no allowance is spent faster than it refills. `-s` shows figures."""
    site, spent, charge = await start(messages_per_second=1000), Counter(), rates.RateLimit.charge

    def counted(limit, amount=1):
        spent[limit] += amount * limit._cost  # the seconds that it takes to refill
        charge(limit, amount)

    lesson = Lesson(site)
    await lesson.gather()
    before = await site.stored(HOME)
    monkeypatch.setattr(rates.RateLimit, "charge", counted)
    for number in range(matches):
        await lesson.play_a_match(face=2 + number % 2)
    quota, seconds = site.lobby.service.gate.quotas[HOME], site.ahead / 1000
    limits = vars(quota) | {"writes": quota.account.writes}
    shares = {
        n: spent[one] / seconds for n, one in limits.items() if isinstance(one, rates.RateLimit)
    }
    in_a_day = (await site.stored(HOME) - before) * 8 * 3600 / seconds
    print({name: f"{share:.0%}" for name, share in shares.items()}, f"{in_a_day:,.0f} bytes a day")
    assert 0 < shares["writes"] <= max(shares.values()) < 1
    assert 0 < in_a_day < quota.account.most_stored


async def hoard_settings(site):
    return await site.ask(PEST, "save_player", token=next(TOKENS), face=1, change={"a": "x" * 2990})


async def hoard_chat(site, create, **title):
    socket = await site.ask(PEST, create, name="Pest", token=next(TOKENS), **title)
    for _ in range(0 if socket.error else 5):
        await socket.ask("say", text=("e" + "\u0301" * 3) * 140)
    return socket


async def hoard_subscriptions(site):
    fields = Browser(f"http://127.0.0.1:{site.lobby.port}/{next(TOKENS)}{'a' * 1900}").fields
    return await site.ask(PEST, "subscribe_push", token=next(TOKENS), **fields)


HOARDS = {
    "players": hoard_settings,
    "tables": lambda site: hoard_chat(site, "create"),
    "clubs": lambda site: hoard_chat(site, "create_club", title="Mine"),
    "subscriptions": hoard_subscriptions,
}


@pytest.mark.parametrize(
    ("hoard", "store_url"),
    [
        *((hoard, "sqlite") for hoard in HOARDS),
        pytest.param("clubs", "redis", marks=pytest.mark.soak),
    ],
    indirect=["store_url"],
)
async def test_what_one_address_keeps_stored_is_bounded(start, store_url, hoard):
    site = await start(stored_mb_per_address=1, push_hosts=("127.0.0.1",))
    for _ in range(600):
        site.ahead += 200_000
        socket = await HOARDS[hoard](site)
        await socket.socket.close()
        if socket.error:
            break
    assert socket.error == "too_much_stored"
    if store_url.endswith(".db"):
        with closing(sqlite3.connect(store_url)) as db:
            ((size,),) = db.execute("SELECT * FROM pragma_page_count")
            assert MEGABYTE / 2 < size * 4096 < 2.2 * MEGABYTE
    await site.enter(HOME, "create", name="Ana")


async def test_an_address_that_has_stored_too_much_plays_on_and_can_make_room(start):
    site = await start(stored_mb_per_address=1)
    game = await site.enter(PEST, "create", name="Ana", rules=SHORT, bots=["easy"])
    club = await site.enter(PEST, "create_club", title="T", name="Ana")
    account = site.lobby.service.gate.quotas[PEST].account
    account.ask_to_be_weighed, account.stored = lambda _: None, 1.1 * MEGABYTE
    assert await club.refused("say", text="More") == "too_much_stored"
    await site.finish_round(game)
    account.stored = 1.3 * MEGABYTE
    assert await game.refused("ready") == "too_much_stored"
    await club.send("delete_club")
    await club.closed()
    site.ahead += 61_000
    assert (await site.ask(PEST, "create", name="Ana")).error == "too_much_stored"
    await eventually(account.has_room)
    await site.enter(PEST, "create", name="Ana")


async def test_an_address_loses_only_its_own_oldest_replays_to_its_bound(start):
    site = await start()
    account, documents = site.lobby.service.gate.quotas[PEST].account, site.store.documents
    for source in ("pest", "home"):
        for number in range(100):
            replay = StoredReplay(bytes(10_000), site.store.now() + HOUR + number, source)
            await documents.write(replay.saved_as(f"{source}{number}"))
    assert 0.45 * MEGABYTE < await weigh(site.store, "pest", MEGABYTE, account.turn) <= MEGABYTE / 2
    kept = await documents.get_all(StoredReplay, ["pest0", "pest99", "home0"])
    assert list(kept) == ["pest99", "home0"]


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
        await guest.sync()
        await everyone_moves([host, guest])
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
