"""What can go wrong with the one file."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from server.formats.document import Change
from server.settings import Settings
from server.store import open_store
from server.store.base import Write
from server.store.errors import CannotOpen
from server.store.sqlite import file_store
from tests.support.released import FIRST_RELEASE, ROOT
from tests.support.sockets import Lobby, eventually, fetch, play_moves, readiness

RACERS = ["server", "tool-writes", "tool-checkpoints"]


def race(source, folder, who):
    script = Path(__file__).with_name("checkpoint_race.py")
    command = [sys.executable, script, folder / "race.db", who]
    return json.loads(subprocess.run(command, cwd=source, stdout=subprocess.PIPE).stdout)


@pytest.mark.skipif(sqlite3.sqlite_version_info > (3, 44, 5), reason="this SQLite may be mended")
@pytest.mark.parametrize("who", RACERS)
def test_the_forced_pause_damages_the_file_of_version_1_0(releases, tmp_path, who):
    assert race(releases[FIRST_RELEASE], tmp_path, who)["lost"] > 0


@pytest.mark.parametrize("who", RACERS)
def test_a_checkpoint_that_is_paused_for_a_write_loses_nothing(tmp_path, who):
    assert race(ROOT, tmp_path, who) == {"lost": 0, "check": "ok"}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.05)
    return tmp_path / "t.db"


def first_entry(code, **more):
    return Write(code, 1, "id", "", 1, b"x" * 3000, checkpoint=True, **more)


async def test_the_write_ahead_log_starts_over_though_writes_never_pause(path):
    def times_started_over():
        with open(f"{path}-wal", "rb") as log:
            return int.from_bytes(log.read(16)[12:])

    store, number = await open_store(Settings(store=str(path))), 0
    async with asyncio.timeout(20):
        while times_started_over() < 3:
            assert await store.append(first_entry(f"T{(number := number + 1)}"))
            await asyncio.sleep(0)
    await store.close()


async def test_a_bug_in_one_write_of_a_batch_fails_that_write_alone(path):
    store = await open_store(Settings(store=str(path)))
    broken = Change("kind", "id", b"-", {"index": 2**63})
    writes = [first_entry(f"T{n}", documents=(broken,) * (n == 5)) for n in range(8)]
    answers = await asyncio.wait_for(
        asyncio.gather(*map(store.append, writes), return_exceptions=True), 20
    )
    assert isinstance(answers.pop(5), OverflowError)
    assert answers == [True] * 7
    assert [len(await store.read(write.code)) for write in writes] == [1] * 5 + [0, 1, 1]
    await store.close()


async def test_while_a_move_waits_for_another_processs_lock_other_work_goes_on(serve, path):
    lobby = await serve(store=str(path))
    lobby.service.node.store._db._patience = 600
    ana, ben = await lobby.pair()
    with closing(sqlite3.connect(path)) as tool:
        tool.execute("BEGIN IMMEDIATE")
        await ana.send(**ana.next_move())
        await eventually(lobby.room._queue.locked)
        assert await ben.sync() == []
        assert (await fetch(lobby.port, "/api/leaderboard"))[0] == 200
    assert (await ana.hear())["diff"]["step"] == 2


@pytest.mark.parametrize("end", ["", "-wal"])
async def test_a_file_deleted_under_the_server_is_logged_once(serve, path, caplog, end):
    lobby = await serve(store=str(path))
    ana, _ = await lobby.pair()
    Path(f"{path}{end}").rename(path.with_name("elsewhere"))  # noqa: ASYNC240
    await eventually(lambda: "store down" in caplog.text)
    assert (await fetch(lobby.port, "/readyz"))[0] == 503
    assert await ana.refused(**ana.next_move()) == "store_down"
    path.with_name("elsewhere").rename(f"{path}{end}")
    await readiness(lobby.port, 200)
    assert await ana.move()
    assert [record.message for record in caplog.records] == ["store down", "store back"]
    assert "deleted" in caplog.records[0].cause


@pytest.mark.parametrize("end", ["", "-wal"])
async def test_a_file_deleted_during_a_checkpoint_is_named_and_not_made_anew(
    serve, path, caplog, monkeypatch, end
):
    checkpoint, deleted = file_store.Checkpointer.run, Path(f"{path}{end}")

    def delete_first(checkpointer):
        deleted.unlink()
        return checkpoint(checkpointer)

    monkeypatch.setattr(file_store.Checkpointer, "run", delete_first)
    await serve(store=str(path))
    await eventually(lambda: "store down" in caplog.text)
    assert "deleted" in caplog.records[0].cause
    assert not deleted.exists()  # noqa: ASYNC240


async def test_a_failing_checkpoint_is_logged_once(serve, path, caplog, monkeypatch):
    failures = []

    async def fail():
        failures.append(1)
        raise sqlite3.OperationalError("disk I/O error")

    lobby = await serve(store=str(path))
    with monkeypatch.context() as patch:
        patch.setattr(lobby.service.node.store._checkpointer, "_copy", fail)
        await eventually(lambda: len(failures) > 2)
        assert (await fetch(lobby.port, "/readyz"))[0] == 503
    await readiness(lobby.port, 200)
    assert [record.message for record in caplog.records] == ["store down", "store back"]


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
async def test_on_a_full_disk_it_is_not_ready_and_says_so_once(spawn):
    node = await spawn()
    async with Lobby(node.port) as lobby:
        ana, ben = await lobby.pair()
        with node.disk_full():
            assert (await fetch(node.port, "/readyz"))[0] == 503
            for _ in range(3):
                assert await ana.refused(**ana.next_move()) == "store_down"
        await eventually(lambda: "store back" in node.output)
        await play_moves([ana, ben], 1)
    assert (ben.view["step"], node.output.count("store down")) == (2, 1)


@pytest.mark.parametrize("store_url", ["memory", "sqlite"], indirect=True)
async def test_a_sqlite_that_is_too_old_is_named(store_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.22.0")
    with pytest.raises(CannotOpen, match=r"SQLite 3\.22\.0 is too old: 3\.24"):
        await open_store(Settings(store=store_url))
