"""From one store to another, with everything."""

import asyncio
import re
import sqlite3
from contextlib import closing
from fnmatch import fnmatchcase

import pytest

from server.admin.backup import back_up, files, redis_session
from server.app import running
from server.formats.entries import Mail
from server.game.club.kind import CLUB_LOG
from server.settings import Settings
from server.store.base import Write
from tests.server.admin.backup.contents import contents, entry, fill, load, opened, save
from tests.server.features.clubs.test_clubs import gather, play_out, sit_down
from tests.support.clubs import GameNight
from tests.support.programs import four_colors
from tests.support.released import FIRST_RELEASE, RELEASES
from tests.support.sockets import Lobby, fetch, play_moves
from tests.support.stored import fixture
from tests.test_upgrades import FAST, LONG, board, finish_round
from tools.processes import Sentinel

NOT_DATA = {"probe", "sqlite_sequence"}  # the numbering has tests of its own, below


def serving(where, **more):
    return running(Settings(host="127.0.0.1", port=0, store=str(where), unlimited=True, **more))


async def evening(where):
    async with serving(where, operator_password="secret!") as node, Lobby(node.port) as lobby:
        members = await gather([lobby], 4)
        await members[0].do("seat_all")
        for seats in await sit_down([lobby], members):
            await play_out(seats)
        ana, ben = await lobby.pair(rules=LONG)
        await play_moves([ana, ben], 4)
        await ben.do("say", text="hello")
        await ana.do("report", who=ben.view["me"])
        socket = await lobby.connect()
        await socket.ask("offer_player", token=ana.token)
        await socket.ask("erase_player", token=members[3].token)
        await socket.do("operate", password="secret!", action="notice", subject="Back soon")


async def everything_in(redis, prefix):
    """By Redis's own commands, so that what a back-up overlooks is seen."""
    read = {b"hash": ("HMGET", "body", "indexes"), b"zset": ("ZRANGE", 0, -1, "WITHSCORES")}
    found = {}
    for key in await redis.tell("KEYS", f"{prefix}:*"):
        name = key.decode().removeprefix(f"{prefix}:")
        if not any(fnmatchcase(name, pattern) for pattern in redis_session.TRANSIENT):
            command, *more = read.get(await redis.tell("TYPE", key), ("XRANGE", "-", "+"))
            found[name] = await redis.tell(command, key, *more)
    # A post whose number another topic's has is renumbered.
    found["topic:samples"] = [body for _, body in found.get("topic:samples", [])]
    return {name: value for name, value in found.items() if value}


async def test_every_table_of_a_file_goes_to_redis_and_back_unchanged(redis, tmp_path):
    """A table that is added later fails this until it is copied."""
    await evening(store := tmp_path / "store.db")
    await fill(store)
    with closing(sqlite3.connect(store)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    assert {name for (name,) in tables} - NOT_DATA == {*files.DATA, *files.DERIVED}
    before = contents(store)
    assert all(before.values())
    assert {row[0] for row in before["documents"]} == {*fixture("documents-1.json"), "names"}
    assert await save(store, tmp_path / "a.db") == before
    await load(tmp_path / "a.db", redis.url)
    assert await save(redis.url, tmp_path / "b.db") == before
    await load(tmp_path / "b.db", tmp_path / "new/store.db")
    assert contents(tmp_path / "new/store.db") == before


async def test_every_key_of_a_redis_goes_to_a_file_and_back_unchanged(redis, tmp_path):
    """A key that is added later fails this until it is copied, or listed as transient."""
    await evening(redis.url)
    await fill(redis.url)
    await save(redis.url, tmp_path / "a.db")
    await load(tmp_path / "a.db", redis.url, redis_prefix="moved")
    before = await everything_in(redis, "four-colors")
    for pattern in (*redis_session.DATA, *redis_session.DERIVED):
        assert any(fnmatchcase(name, pattern) for name in before)
    assert await everything_in(redis, "moved") == before


async def test_both_commands_find_the_primary_through_sentinel(redis, tmp_path):
    await fill(tmp_path / "store.db")
    async with Sentinel(tmp_path, redis) as sentinel:
        url = f"redis+sentinel://127.0.0.1:{sentinel.port}/cards"
        await load(tmp_path / "store.db", url)
        assert await save(url, tmp_path / "copy.db") == contents(tmp_path / "store.db")


async def test_a_clubs_match_that_is_in_play_across_each_move_counts_once(redis, tmp_path):
    stores = [tmp_path / "first.db", redis.url, tmp_path / "second.db", redis.url]
    members = seats = None
    for played, where in enumerate(stores):
        if played:
            await load(tmp_path / "copy.db", where, replace=True)
        async with serving(where) as node, Lobby(node.port) as lobby:
            if played:
                club = members[0].club
                members = [
                    await lobby.enter("join_club", club=club, token=m.token) for m in members
                ]
                await play_out([await lobby.rejoin(seat) for seat in seats])
                for member in members:
                    await member.until(lambda view: not view["tables"])
                rows = members[0].view["standings"].values()
                assert [row["matches"] for row in rows] == [played, played]
            else:
                members = await gather([lobby], 2)
            await members[0].do("seat_all")
            (seats,) = await sit_down([lobby], members)
            await save(where, tmp_path / "copy.db")


@pytest.mark.parametrize("unread", [False, True])
async def test_numbers_go_on_rising_though_the_old_clock_was_ahead(redis, tmp_path, unread):
    async with opened(redis.url) as store:
        await store.append(entry("club", 1))
        ahead = store.now() + 86_400_000
        await redis.tell("XADD", "four-colors:{club}:log:inbox", f"{ahead}-5", "body", "old")
        await redis.tell("XADD", "four-colors:topic:orders", f"{ahead}-0", "body", "old")
        ((read, _),), ((post, _),) = await store.mail("club"), await store.posts("orders")
        if not unread:
            await store.discard_mail("club", read)
    await save(redis.url, copy := tmp_path / "copy.db")
    for where in (tmp_path / "store.db", redis.url):
        await load(copy, where, replace=True)
        async with opened(where) as store:
            await store.append(entry("table", 1, mail=Mail("club", b"new")))
            await store.post("orders", b"new")
            *old, (number, _) = await store.mail("club")
            assert (old, number > read) == ([(read, b"old")] * unread, True)
            assert (await store.posts("orders"))[-1][0] > post


async def test_mail_of_two_clubs_with_the_same_numbers_stays_read_or_unread(redis, tmp_path):
    night = GameNight("Ana", "Ben")
    night.club.mail_read = 1
    checkpoint = CLUB_LOG.encode(CLUB_LOG.new_entry(1, "e1", "", 0, (), night.club))
    async with opened(redis.url) as store:
        for club in "ab":
            await store.append(Write(club, 1, "e1", "", 0, checkpoint))
            for n in (1, 2, 3):
                await redis.tell("XADD", f"four-colors:{{{club}}}:log:inbox", f"0-{n}", "body", n)
    await save(redis.url, tmp_path / "copy.db")
    async with opened(tmp_path / "copy.db") as store:
        for club in "ab":
            assert [body for n, body in await store.mail(club) if n > 1] == [b"2", b"3"]


@pytest.mark.parametrize("commit", RELEASES)
async def test_a_releases_back_up_restores_into_each_store(
    commit, releases, spawn, redis, tmp_path
):
    old, copy = await spawn(*FAST, source=releases[commit]), tmp_path / "copy.db"
    async with Lobby(old.port) as lobby:
        result = await finish_round(await lobby.pair(rules={"target": 0}))
        await play_moves(playing := await lobby.pair(rules=LONG), 6)
        rows, path = await board(old), f"/api/replay?id={result['replay']}"
        replay = (await fetch(old.port, path))[2]
        if commit == FIRST_RELEASE:  # it had no command of its own
            source = sqlite3.connect(tmp_path / "tables.db")
            with closing(source), closing(sqlite3.connect(copy)) as db:
                source.backup(db)
        else:
            command = ("backup", copy, "--store", tmp_path / "tables.db")
            done = await asyncio.to_thread(four_colors, *command, cwd=releases[commit])
            assert not done.returncode, done.stderr
        await back_up_as_it_is(tmp_path / "tables.db", tmp_path / "ours.db", copy)
    before = copy.read_bytes()
    for where in (tmp_path / "new.db", redis.url):
        await load(copy, where)
        async with serving(where) as node, Lobby(node.port) as lobby:
            assert (await board(node), (await fetch(node.port, path))[2]) == (rows, replay)
            back = [await lobby.rejoin(player) for player in playing]
            assert [p.view["hand"] for p in back] == [p.view["hand"] for p in playing]
            await play_moves(back, 2)
    assert (copy.read_bytes(), list(tmp_path.glob("copy.db*"))) == (before, [copy])


async def back_up_as_it_is(store, ours, theirs):
    ours_alone = re.compile('"probe" VALUES|^CREATE TABLE checksum|"checksum" VALUES')

    def dump(path):
        with closing(sqlite3.connect(path)) as db:
            lines = sorted(line for line in db.iterdump() if not ours_alone.search(line))
            return lines, db.execute("PRAGMA user_version").fetchone()

    await back_up(Settings(store=str(store)), ours)
    assert dump(ours) == dump(theirs)
