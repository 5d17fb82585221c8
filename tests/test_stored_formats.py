"""What any version stored must open in every later one. These fixtures are never rewritten."""

import json
import sqlite3
from contextlib import closing

import msgspec
import pytest
from redis.asyncio import Redis

from server.club.kind import CLUB_LOG
from server.club.state import Club
from server.entries import UnreadableLog
from server.replays.checking import check
from server.replays.reading import read_replay
from server.table.log import TABLE_LOG
from server.table.state import Table
from tests.support.replays import FIXTURES
from tests.support.saved import CODE, token
from tests.support.sockets import fetch


def fixture(name):
    return json.loads((FIXTURES / name).read_bytes())


def test_logs_that_hold_every_kind_of_fact_reload_to_the_same_tables():
    for stored in fixture("logs-1.json"):
        entries = [TABLE_LOG.decode(json.dumps(entry).encode()) for entry in stored["entries"]]
        table = entries[0].checkpoint
        for entry in entries[1:]:
            table = TABLE_LOG.follow(table, msgspec.structs.replace(entry, checkpoint=None))
        assert table == TABLE_LOG.load(entries) == msgspec.convert(stored["table"], Table)


@pytest.mark.parametrize(
    ("kind", "log", "state"), [("table", TABLE_LOG, Table), ("club", CLUB_LOG, Club)]
)
def test_logs_with_later_facts_and_rules_reload(kind, log, state):
    stored = fixture("logs-2.json")[kind]
    first, *rest = (log.decode(json.dumps(entry).encode()) for entry in stored["entries"])
    loaded = first.checkpoint
    for entry in rest:
        loaded = log.follow(loaded, msgspec.structs.replace(entry, checkpoint=None))
    assert loaded == msgspec.convert(stored["state"], state)


def test_an_entry_from_a_newer_version_is_refused():
    with pytest.raises(UnreadableLog, match="newer version"):
        TABLE_LOG.decode(b'{"v": 99, "anything": "else"}')


@pytest.mark.parametrize(("version", "points"), [(1, 87), (2, 124)])
def test_a_replay_file_verifies(version, points):
    file = FIXTURES / f"replay-{version}.json"
    assert check(read_replay(file.read_bytes())).end.points == points


async def restore(store_url, name):
    """Returns what the store is known to hold."""
    kind = "redis" if "://" in store_url else "sqlite"
    if kind == "redis":
        async with Redis.from_url(store_url) as redis:
            for command, *parts in fixture(f"redis-{name}.json"):
                await redis.execute_command(command, *(part.encode("latin-1") for part in parts))
    else:
        with closing(sqlite3.connect(store_url)) as db:
            db.executescript((FIXTURES / f"sqlite-{name}.sql").read_text())
    return fixture(f"stores-{name}.json")[kind]


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_opens_with_its_club_its_player_its_ban_and_its_report(store_url, serve):
    expected = await restore(store_url, "1-clubs")
    lobby = await serve(store=store_url, club_days=100_000, operator_password="secret!")
    ana = await lobby.enter("join_club", club=expected["club"], token=token("Ana"), resume=True)
    assert ana.view["standings"] == expected["standings"]
    player = await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('Ana')}"])
    profile = json.loads(player[2])["profile"]
    assert (profile["face"], profile["stats"]["rounds"]) == (5, 1)
    socket = await lobby.connect()
    assert await socket.refused("create", name="Cy", token=token("Cy")) == "banned"
    (report,) = (await socket.ask("operate", password="secret!"))["reports"]
    assert report["about"]["name"] == "Ben"


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_opens_with_its_table_its_leaderboard_and_its_replay(store_url, serve):
    expected = await restore(store_url, "1")
    lobby = await serve(store=store_url, table_hours=1_000_000)
    ana = await lobby.join(CODE, token=token("Ana"))
    assert expected["view"].items() <= ana.view.items()
    rows = json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [("Ana", 59), ("Ben", 0)]
    assert (await fetch(lobby.port, f"/api/replay/views?id={expected['replay']}"))[0] == 200
    await lobby.service.node.store.records.trim(players=1, replays=1)  # undated ones count too
    assert len(json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]) == 1
