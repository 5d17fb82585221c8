import asyncio
import json
import resource

import pytest

from four_colors import Rules
from server.cli.load import driver
from server.cli.load.driver import Load
from tests.support.programs import four_colors
from tests.support.sockets import eventually, fetch


async def test_it_plays_through_rounds_reports_and_leaves_nothing_behind(serve):
    server = await serve()
    url = f"http://127.0.0.1:{server.port}"
    done = await asyncio.to_thread(
        four_colors, "load", url, "--tables", 3, "--pace", 0, "--seconds", 2, "--json"
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["sockets"], report["errors"]) == (0, 12, {})
    assert report["moves"] > 0
    assert 0 < report["latency_ms"]["p50"] <= report["latency_ms"]["p99"]
    assert await server.service.node.store.documents.size("tables", "*") == 0
    assert json.loads((await fetch(server.port, "/api/leaderboard"))[2])["rows"] == []


@pytest.mark.parametrize("target", [0, 1000])
async def test_a_server_that_deals_again_at_once_has_no_errors(target, serve, monkeypatch):
    monkeypatch.setattr(driver, "_RULES", Rules(target=target, starting_hand=3))
    server = await serve(result_seconds=0)
    moves = 0
    while moves < 1000:  # dozens of rounds
        # Each run has its own tables, because the last one may have ended with a move on its way.
        async with Load([f"http://127.0.0.1:{server.port}"], 3, lambda _: None) as load:
            report = await load.play(0, 1)
        assert report.errors == {}
        assert report.moves
        moves += report.moves


async def test_it_counts_a_restart_as_errors_and_times_the_outage(spawn):
    node, progress = await spawn("--unlimited"), []
    async with Load([node.url], 2, progress.append) as load:
        playing = asyncio.create_task(load.play(0.05, 6))
        await eventually(lambda: "left" in progress[-1])
        await node.kill()
        await node.start()
        report = await playing
    assert (
        report.errors.get("reconnected", 0) + report.errors.get("not connected at the end", 0) == 8
    )


async def test_a_server_with_its_limits_on_gets_a_plain_message(serve):
    url = f"http://127.0.0.1:{(await serve(unlimited=False, tables_per_hour=1)).port}"
    done = await asyncio.to_thread(four_colors, "load", url, "--tables", 2)
    assert "--unlimited" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_it_says_when_it_cannot_open_enough_files():
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 256))

    done = four_colors("load", "http://127.0.0.1:1", "--tables", 100, preexec_fn=lower)
    assert "cannot raise the limit of 256" in done.stderr
