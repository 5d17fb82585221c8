"""What version 1 stored must open in every later version. These fixtures are never rewritten."""

import json
import sqlite3
from contextlib import closing

import msgspec
import pytest
from redis.asyncio import Redis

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


def test_an_entry_from_a_newer_version_is_refused():
    with pytest.raises(UnreadableLog, match="newer version"):
        TABLE_LOG.decode(b'{"v": 99, "anything": "else"}')


def test_a_replay_file_verifies():
    assert check(read_replay((FIXTURES / "replay-1.json").read_bytes())).end.points == 87


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_opens_with_its_table_its_leaderboard_and_its_replay(store_url, serve):
    kind = "redis" if "://" in store_url else "sqlite"
    if kind == "redis":
        async with Redis.from_url(store_url) as redis:
            for command in fixture("redis-1.json"):
                await redis.execute_command(
                    command[0], *(part.encode("latin-1") for part in command[1:])
                )
    else:
        with closing(sqlite3.connect(store_url)) as db:
            db.executescript((FIXTURES / "sqlite-1.sql").read_text())
    lobby, expected = (
        await serve(store=store_url, table_hours=1_000_000),
        fixture("stores-1.json")[kind],
    )
    ana = await lobby.join(CODE, token=token("Ana"))
    assert expected["view"].items() <= ana.view.items()
    rows = json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [("Ana", 59), ("Ben", 0)]
    assert (await fetch(lobby.port, f"/api/replay/views?id={expected['replay']}"))[0] == 200
    await lobby.service.node.store.records.trim(players=1, replays=1)  # undated ones count too
    assert len(json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]) == 1
