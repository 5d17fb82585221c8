"""Every measurement runs at a tiny size, so that none can stop working unnoticed."""

import pytest

from tests.support.programs import need
from tools.bench.__main__ import NAMES, measurement, plan

CHEAP = {
    "bot": "rounds=1",
    "pace": "matches=1",
    "leaderboard": "players=20 requests=4",
    "player": "players=20 clubs=2 members=4",
    "seating": "people=4 runs=1",
}
LONGER = {
    "idle": "settle=0 seconds=1",
    "home": "settle=0 seconds=1",
    "tables": "tables=4 pace=0 seconds=2",
    "paced": "tables=100 seconds=1",
    "game": "seconds=1",
    "features": "times=1",
    "backup": "players=20",
    "frames": "seconds=1",
    "upkeep": "megabytes=2 seconds=1",
    "capacity": "tables=240 seconds=1",
    "restart": "tables=40 seconds=2",
    "page_load": "runs=1 round_trip_ms=10",
    "neighbours": "players=20 moves=5 seconds=1 kinds=2",
    "waits": "tables=100 players=20 members=3 replays=0 seconds=1",
    "churn": "seconds=1",
}


@pytest.mark.parametrize(
    "name", [*CHEAP, *(pytest.param(name, marks=pytest.mark.soak) for name in LONGER)]
)
async def test_a_measurement_fills_its_table(name, tmp_path, releases):
    for program in ("redis-server", "chromium", "caddy"):
        need(program)
    module, sizes = measurement(name), plan([name, *(CHEAP | LONGER)[name].split()])[name]
    rows = [row async for row in module.rows(tmp_path, **sizes)]
    assert {len(row) for row in rows} == {len(module.COLUMNS)}


def test_every_measurement_is_tried_here():
    assert {*CHEAP, *LONGER} == set(NAMES) == set(plan([]))


def test_a_size_changes_every_named_measurement_that_has_it():
    found = plan(["idle", "bot", "game", "seconds=3"])
    assert [sizes.get("seconds") for sizes in found.values()] == [3, None, 3]


@pytest.mark.parametrize(
    ("words", "cause"),
    [("idel", "no measurement 'idel'"), ("bot tables=1", "'tables'"), ("bot rounds=x", "'x'")],
)
def test_a_mistake_is_named(words, cause):
    with pytest.raises(ValueError, match=cause):
        plan(words.split())
