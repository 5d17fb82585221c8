"""From format 1 to format 2, with the release that wrote format 1 running for real."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest

from server import codes
from server.admin.migration import migrate
from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen, StoreDown
from server.store.redis.connections import Connections
from server.store.sqlite.file import SCHEMA
from tests.support.programs import four_colors
from tests.support.released import SECOND_RELEASE
from tests.support.saved import token
from tests.support.sockets import Lobby, fetch, play_to_the_end
from tests.support.stored import restore

FLAGS = ("--bot-delay", 0, "--unlimited", "--operator-password", "secret!", "--node-seconds", 1)
NAMES = ("Ana", "Ben", "Shy", "Rude", "Gone", "Nobody")
BOTH_STORES = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)

KILLED_HALFWAY = """
import asyncio, os, sys
from server.admin.migration import release_1, migrate
from server.settings import Settings
release_1.summary = lambda *_: os._exit(9)
asyncio.run(migrate(Settings(store=sys.argv[1])))
"""


@pytest.fixture(scope="module")
def last_release(releases):
    return releases[SECOND_RELEASE]


async def play_a_round(lobby, one, other):
    rules = {"starting_hand": 3, "target": 0, "last_call": "off"}
    players = [await lobby.create(one, token=token(one), rules=rules)]
    players.append(await lobby.join(players[0].table, other, token=token(other)))
    await players[0].do("start")
    await players[1].sync()
    await play_to_the_end(players)
    return players


async def survey(lobby, replay):
    """All that can be read of the players, the boards, a replay, the reports and the bans."""
    paths = [
        f"/api/leaderboard?by={by}&period={period}&games={games}"
        for by in ("points", "wins")
        for period in ("all", "week")
        for games in ("people", "all")
    ]
    found = {}
    for name in NAMES:
        for path in (*paths, f"/api/replay?id={replay}", "/api/player"):
            body = (await fetch(lobby.port, path, headers=[f"X-Token: {token(name)}"]))[2]
            found[name, path] = json.loads(body)
        found[name, "/api/player"] = found[name, "/api/player"].get("profile")
    seen = await (await lobby.connect()).ask("operate", password="secret!")
    reports = [
        [one[part] for part in ("at", "by", "about", "code", "chat")] for one in seen["reports"]
    ]
    return found, seen["board"], seen["banned"], reports


@BOTH_STORES
async def test_all_that_the_last_release_stored_reads_the_same(store_url, last_release, spawn):
    old = await spawn(*FLAGS, store=store_url, source=last_release)
    async with Lobby(old.port) as lobby:
        socket = await lobby.connect()
        await socket.do("save_player", token=token("Ana"), name="Zoë", face=0, change={"a": 1})
        await play_a_round(lobby, "Ana", "Ben")
        await socket.do("operate", password="secret!", action="new_season")
        for other in ("Shy", "Rude", "Gone", "Ben"):
            ana, ben = await play_a_round(lobby, "Ana", other)
        await ben.do("say", text="good game")
        await ana.do("report", who=ben.view["me"])
        socket = await lobby.connect()
        await socket.do("listing", token=token("Shy"), listed=False)
        rude = codes.hashed(token("Rude"))
        await socket.do("operate", password="secret!", action="ban", subject=rude)
        remove = ("board", "remove", "Gone", "--store", store_url)
        assert not (await asyncio.to_thread(four_colors, *remove, cwd=last_release)).returncode
        code = (await (await lobby.connect()).ask("offer_player", token=token("Ana")))["code"]
        before = await survey(lobby, replay := ana.view["result"]["replay"])
        await old.kill()
    async with Lobby((await spawn(*FLAGS, store=store_url)).port) as lobby:
        assert await survey(lobby, replay) == before
        assert (len(before[1]), len(before[2]), len(before[3])) == (2, 1, 1)
        claimed = await (await lobby.connect()).ask("claim_player", code=code)
        assert claimed["token"] == token("Ana")


@BOTH_STORES
async def test_nothing_is_changed_while_the_last_release_runs(store_url, last_release, spawn):
    old = await spawn(*FLAGS, store=store_url, source=last_release)
    with pytest.raises(CannotOpen, match=r"stop (that server|every older node) first"):
        await migrate(Settings(store=store_url))
    async with Lobby(old.port) as lobby:
        await play_a_round(lobby, "Ana", "Ben")
    await old.stop()
    await migrate(Settings(store=store_url))
    again = four_colors("serve", "--host", "127.0.0.1", "--store", store_url, cwd=last_release)
    assert "newer version" in again.stderr


async def test_a_file_whose_migration_is_killed_is_as_it_was_and_migrates_again(tmp_path, serve):
    def contents():
        with closing(sqlite3.connect(path)) as db:
            return sorted(db.iterdump()), db.execute("PRAGMA user_version").fetchone()

    expected = await restore(path := str(tmp_path / "t.db"), "1-clubs")
    before, command = contents(), [sys.executable, "-c", KILLED_HALFWAY, path]
    assert (await asyncio.to_thread(subprocess.run, command)).returncode == 9
    assert contents() == before
    lobby = await serve(store=path, club_days=100_000)
    ana = await lobby.enter("join_club", club=expected["club"], token=token("Ana"), resume=True)
    assert ana.view["standings"] == expected["standings"]


async def test_a_migrated_file_keeps_its_entries_in_a_log_like_a_new_files(tmp_path):
    def ask(query):
        with closing(sqlite3.connect(path)) as db:
            return db.execute(query).fetchall()

    await restore(path := str(tmp_path / "t.db"), "1-clubs")
    entries = ask("SELECT * FROM log ORDER BY 1, 2")
    await migrate(Settings(store=path))
    assert ask("SELECT * FROM log ORDER BY 1, 2") == entries
    [(definition,)] = ask("SELECT sql FROM sqlite_master WHERE name LIKE '%log'")
    assert definition.removeprefix("CREATE TABLE") + ";" in SCHEMA


async def test_a_redis_whose_migration_stops_at_any_command_migrates_again(redis, monkeypatch):
    async def contents():
        keys = sorted(await redis.tell("KEYS", "*"))
        lasting = [key for key in keys if b":done:" not in key]
        kept = [key for key in lasting if b":document:" in key and b"site" not in key]
        store = await open_store(Settings(store=redis.url))
        mail = await store.mail(club)
        await store.close()
        return lasting, [await redis.tell("HGET", key, "body") for key in kept], mail

    async def ask(self, *command, usual=Connections.ask, **options):
        if next(commands) >= stop_at:
            raise StoreDown("killed")
        return await usual(self, *command, **options)

    monkeypatch.setattr(Connections, "ask", ask)
    outcomes, finished = [], False
    for last in count(2, 3):
        await redis.tell("FLUSHALL")
        club = "club-" + (await restore(redis.url, "1-clubs"))["club"][:10]
        await redis.tell("ZADD", f"four-colors:{{{club}}}:log:mail", 77, "77 unread news")
        commands, stop_at = count(), last
        try:
            await migrate(Settings(store=redis.url))
            finished = True
        except CannotOpen:
            pass
        stop_at = float("inf")
        await asyncio.gather(*(migrate(Settings(store=redis.url)) for _ in range(2)))
        outcomes.append(await contents())
        if finished:
            break
    assert len(outcomes) > 10
    assert all(outcome == outcomes[-1] for outcome in outcomes)
    assert outcomes[-1][2] == [(77, b"unread news")]
    assert not any(b":board:" in key and b":index:" not in key for key in outcomes[-1][0])
