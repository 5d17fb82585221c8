import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from server.admin.backup import back_up
from server.admin.migration import replacing
from server.cli.load.driver import Load
from server.formats.document import Change
from server.settings import Settings
from server.store import open_store
from server.store.errors import CannotOpen
from server.store.sqlite.file import connect
from tests.server.admin.backup.contents import contents, fill, killed_halfway, opened, save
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
        ("nowhere/copy.db", "t.db", "No such file"),
        ("copy.db", "redis://:hunter2@127.0.0.1:{closed}", "cannot use Redis"),
    ],
)
def test_a_mistaken_name_is_refused_with_its_cause(tmp_path, copy, store, cause):
    connect(tmp_path / "t.db").close()
    store = store.format(closed=free_port()) if "://" in store else tmp_path / store
    done = four_colors("backup", tmp_path / copy, "--store", store)
    assert (done.returncode, cause in done.stderr, "hunter2" in done.stderr) == (1, True, False)


@pytest.mark.parametrize("dangling", [False, True])
async def test_a_copy_arrives_where_a_link_leads(tmp_path, dangling):
    await fill(store := tmp_path / "t.db")
    (target := tmp_path / "disk/copy.db").parent.mkdir()
    if not dangling:
        target.write_bytes(b"old")
    (link := tmp_path / "latest.db").symlink_to("disk/copy.db")
    await save(store, link)
    assert (link.is_symlink(), contents(target)) == (True, contents(store))


async def test_a_link_that_leads_to_no_place_for_a_copy_is_refused(tmp_path):
    await fill(store := tmp_path / "t.db")
    await fill(tmp_path / "other.db")
    os.mkfifo(tmp_path / "pipe")
    for target, cause in [
        ("t.db", "store itself"),
        ("other.db", "server's store|is open"),
        ("pipe", "not an ordinary file"),
        ("link", "not an ordinary file"),
        ("unplugged/copy.db", "No such file"),
    ]:
        (link := tmp_path / "link").symlink_to(target)
        with pytest.raises(CannotOpen, match=cause):
            await save(store, link)
        assert link.is_symlink()
        link.unlink()


# Root can write anywhere, so it becomes another user once the code is loaded.
AS_AN_ORDINARY_USER = """
import asyncio, encodings.latin_1, os, pathlib, sys
from server.admin.backup import back_up
from server.settings import Settings
if os.geteuid() == 0:
    os.setuid(65534)
asyncio.run(back_up(Settings(store=sys.argv[1]), pathlib.Path(sys.argv[2])))
"""


@pytest.fixture
def open_folder():
    """Another user cannot reach `tmp_path`."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.mark.parametrize("files", [[""], ["", "-wal"], ["", "-wal", "-shm"], ["", "-shm"]])
async def test_a_store_in_a_read_only_folder_is_copied_whole(tmp_path, open_folder, files):
    await fill(live := tmp_path / "t.db")
    expected, folder = contents(live), open_folder / "store"
    folder.mkdir()
    async with opened(live) as store:
        await store.post("orders", b"only in the write-ahead log")
        expected = contents(live) if "-wal" in files else expected
        for end in files:
            shutil.copy(f"{live}{end}", folder)
            (folder / f"t.db{end}").chmod(0o444)
    folder.chmod(0o555)
    copy = open_folder / "copy.db"
    command = [sys.executable, "-c", AS_AN_ORDINARY_USER, folder / "t.db", copy]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (done.stderr, contents(copy)) == ("", expected)


def temporary_files():
    """SQLite deletes each as it opens it, so they show only among this process's descriptors."""
    links = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
    return {link for link in links if "etilqs_" in link}


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_large_redis_is_copied_with_no_temporary_folder(redis, tmp_path):
    indexes = {f"{n}{'long name ' * 30}": n for n in range(100)}  # 12 MB in all, to be sorted
    async with opened(redis.url) as store:
        for n in range(400):
            await store.documents.write(Change("a", str(n), b"-", indexes))
    used = set()
    await back_up(
        Settings(store=redis.url), tmp_path / "copy.db", lambda *_: used.update(temporary_files())
    )
    assert (used, len(contents(tmp_path / "copy.db")["indexes"])) == (set(), 40_000)


async def test_the_next_back_up_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    await fill(store := tmp_path / "t.db")
    (folder := tmp_path / "copies").mkdir()
    with replacing.workspace(folder) as in_use:
        (in_use / "draft").touch()
        await killed_halfway(folder / "monday.db", store, "backup")
        assert len(list(folder.glob(".*/draft"))) == 2
        for name, age in [
            (".old.db.x1y2z3_4/draft", 2),  # as release 2.0.0 left them
            (".new.db.x1y2z3_4/draft", 0),
            (".essays/draft", 2),
            (".notes.personal/diary", 2),
        ]:
            (path := folder / name).parent.mkdir()
            path.touch()
            os.utime(path, (0, path.stat().st_mtime - age * 86_400))
        await save(store, folder / "tuesday.db")
        spared = {in_use.name, ".new.db.x1y2z3_4", ".essays", ".notes.personal", "tuesday.db"}
        assert {path.name for path in folder.iterdir()} == spared
