import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from server.backup import back_up
from server.cli.load.driver import Load
from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from server.store.sqlite.file import connect
from tests.support.programs import four_colors
from tests.support.sockets import Lobby, play_moves
from tools.processes import free_port


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_copy_taken_under_full_load_opens_and_play_goes_on(store_url, spawn, tmp_path):
    node, copy = await spawn("--unlimited", store=store_url), tmp_path / "copy.db"
    async with Lobby(node.port) as lobby, Load([node.url], 20, lambda _: None) as load:
        players = await lobby.pair(rules={"starting_hand": 15, "turn_seconds": 0})
        await play_moves(players, 6)
        busy = asyncio.create_task(load.play(pace=0, seconds=120))
        done = await asyncio.to_thread(four_colors, "backup", copy, "--store", store_url)
        assert (done.returncode, busy.done()) == (0, False)
        busy.cancel()
    assert [file.name for file in tmp_path.glob("*copy*")] == ["copy.db"]
    assert copy.stat().st_mode & 0o077 == 0
    async with Lobby((await spawn(store=copy)).port) as restored:
        returned = [await restored.rejoin(player) for player in players]
        assert [p.view["hand"] for p in returned] == [p.view["hand"] for p in players]
        await play_moves(returned, 4)
    assert returned[1].view["step"] == 11


def torn(path):
    with closing(connect(path)) as db:
        db.execute("INSERT INTO posts VALUES (NULL, 'a', randomblob(90000))")
    with path.open("r+b") as file:
        file.seek(-40960, 2)
        file.write(b"\xff" * 4096)


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (torn, "damaged"),
        (lambda path: path.write_bytes(b"Dear diary" * 500), "damaged"),
        (foreign, "not a Four Colors store"),
        (lambda path: path.touch(), "not a Four Colors store"),
        (lambda path: None, "no store at"),
    ],
)
def test_a_bad_store_never_replaces_a_good_copy(tmp_path, make, cause):
    (folder := tmp_path / "copies").mkdir()
    (folder / "copy.db").write_bytes(b"good")
    make(tmp_path / "t.db")
    done = four_colors("backup", folder / "copy.db", "--store", tmp_path / "t.db")
    assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (1, True, 1)
    assert [file.read_bytes() for file in folder.iterdir()] == [b"good"]


@pytest.mark.skipif(sys.platform == "win32", reason="it limits a process's files")
def test_a_disk_that_fills_leaves_the_old_copy_and_nothing_else(tmp_path):
    import resource

    (folder := tmp_path / "copies").mkdir()
    (folder / "copy.db").write_bytes(b"good")
    connect(tmp_path / "t.db").close()
    done = four_colors(
        *("backup", folder / "copy.db", "--store", tmp_path / "t.db"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
    )
    assert "cannot copy" in done.stderr
    assert [file.read_bytes() for file in folder.iterdir()] == [b"good"]


async def test_with_the_names_swapped_a_stopped_servers_store_is_not_overwritten(tmp_path):
    store, copy = tmp_path / "t.db", tmp_path / "copy.db"
    await (await open_store(Settings(store=str(store)))).close()
    connect(copy).close()
    before = store.stat().st_ino
    with pytest.raises(CannotOpen, match="a server's store"):
        await back_up(Settings(store=str(copy)), store)
    assert store.stat().st_ino == before


@pytest.mark.parametrize(
    ("copy", "store", "cause"),
    [
        ("t.db", "t.db", "store itself"),
        ("t.db-wal", "t.db", "store itself"),
        (".", "t.db", "is a folder"),
        ("nowhere/copy.db", "t.db", "No such file"),
        ("copy.db", "redis://:hunter2@127.0.0.1:{closed}", "cannot use Redis"),
    ],
)
def test_a_mistaken_name_is_refused_with_its_cause(tmp_path, copy, store, cause):
    connect(tmp_path / "t.db").close()
    store = store.format(closed=free_port()) if "://" in store else tmp_path / store
    done = four_colors("backup", tmp_path / copy, "--store", store)
    assert (done.returncode, cause in done.stderr, "hunter2" in done.stderr) == (1, True, False)
