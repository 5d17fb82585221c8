"""A store is lost, damaged or upgraded, and its back-ups bring it back."""

import asyncio
import os
import re
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pytest

from server.admin.backup import copier, dated, starting
from server.admin.backup.folder import Folder
from server.cli import main
from server.settings import Settings
from server.store import site
from server.store.errors import CannotOpen
from server.store.sqlite import file, locks
from tests.server.admin.backup.contents import contents, entry, fill, opened
from tests.support import stored
from tests.support.programs import four_colors
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import Lobby, eventually, fetch


async def by_hand(store, folder):
    return await dated.add_by_hand(Settings(store=str(store)), folder, lambda *_: None)


async def paste(refusal, **variables):
    (command,) = re.findall(r"(?m)^  (.* restore .*)$", refusal)
    options = {"shell": True, "cwd": "/", "env": os.environ | variables, "capture_output": True}
    done = await asyncio.to_thread(subprocess.run, command, **options)
    assert done.returncode == 0, done.stderr


async def refusal_of(serve, **settings):
    with pytest.raises(CannotOpen) as refused:
        await serve(**settings)
    assert "--start-empty" in str(refused.value)
    return str(refused.value)


async def test_the_printed_command_brings_back_a_copy_that_nobody_asked_for(spawn, serve, tmp_path):
    store = tmp_path / "Ana's games" / "t.db"
    await save(evening_of("Ana", "Ben").deal(["r1 b2", "g3 g4"]), str(store))
    server = await spawn(store=store)
    await eventually(lambda: "back-up made" in server.output)
    (copy,) = Folder.of(Settings(store=str(store))).copies()
    lines = (await fetch(server.port, "/metrics"))[2].decode().splitlines()
    metrics = dict(line.rsplit(" ", 1) for line in lines)
    assert float(metrics["four_colors_last_backup_timestamp_seconds"]) == copy.at
    assert float(metrics["four_colors_store_bytes"]) >= store.stat().st_size
    assert float(metrics["four_colors_free_bytes"]) > 0
    assert any(re.match(r'four_colors_build_info\{version="\d', name) for name in metrics)
    await server.kill()
    store.unlink()
    await paste(await refusal_of(serve, store=str(store)))
    await server.start()
    async with Lobby(server.port) as lobby:
        assert sorted((await lobby.join(CODE, token=token("Ana"))).view["hand"]) == ["b2", "r1"]


@pytest.mark.parametrize("left", [b"", b"Dear diary" * 500])
async def test_an_empty_or_damaged_file_is_left_alone_and_restored(serve, tmp_path, left):
    await fill(store := tmp_path / "t.db")
    copy = await by_hand(store, tmp_path / "backups")
    store.write_bytes(left)
    refusal = await refusal_of(serve, store=str(store))
    assert store.read_bytes() == left
    await paste(refusal)
    assert contents(store) == contents(copy)


async def test_damage_that_is_found_later_names_the_folder_too(serve, tmp_path):
    store = (await serve(store=str(tmp_path / "t.db"))).service.node.store
    await by_hand(tmp_path / "t.db", tmp_path / "backups")
    store._damaged("a test")
    assert f"restore {tmp_path}/backups --store {tmp_path}/t.db --replace" in store.health.cause


async def test_a_store_that_moved_with_its_folder_is_still_missed(serve, tmp_path):
    await fill(tmp_path / "old/t.db")
    await by_hand(tmp_path / "old/t.db", tmp_path / "old/backups")
    (tmp_path / "old").rename(tmp_path / "new")
    (store := tmp_path / "new/t.db").unlink()
    assert "missing" in await refusal_of(serve, store=str(store))
    await serve(store=str(tmp_path / "new/another.db"))
    await serve(store=str(store), start_empty=True)


async def test_an_empty_redis_is_refused_and_its_password_is_not_printed(serve, redis, tmp_path):
    async with opened(redis.url) as store:
        secret = await site.secret(store.documents)
    await by_hand(redis.url, tmp_path / "backups")
    await redis.tell("FLUSHALL")
    await redis.tell("ACL", "SETUSER", "cards", "on", ">s3cret", "allkeys", "allchannels", "+@all")
    url = redis.url.replace("//", "//cards:s3cret@") + "/1"  # and at another address
    chosen = {"store": url, "backup_dir": str(tmp_path / "backups")}
    refusal = await refusal_of(serve, **chosen)
    assert "s3cret" not in refusal
    await paste(refusal, FOUR_COLORS_STORE=url)
    assert await site.secret((await serve(**chosen)).service.node.store.documents) == secret


async def test_restoring_a_folder_passes_over_damaged_copies_and_says_so(tmp_path):
    store, folder = tmp_path / "t.db", tmp_path / "copies"
    await fill(store)
    await by_hand(store, folder)
    async with opened(store) as live:
        await live.append(entry("later", 1))
    made = await asyncio.to_thread(four_colors, "backup", f"{folder}/", "--store", store)
    good = Folder(folder, Settings()).copies()[0].path
    assert str(good) in made.stdout
    cut, blank = await by_hand(store, folder), await by_hand(store, folder)
    os.truncate(cut, 5000)
    os.truncate(blank, 0)
    done = await asyncio.to_thread(four_colors, "restore", folder, "--store", tmp_path / "new.db")
    lines = done.stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["Passed", "Passed", "Restored"]
    assert all(str(path) in line for path, line in zip((blank, cut, good), lines, strict=True))
    assert contents(tmp_path / "new.db") == contents(store)


async def test_restoring_a_folder_never_guesses(tmp_path):
    folder, passed = tmp_path / "copies", []
    for name in ("a.db", "b.db"):
        await fill(tmp_path / name)
        await by_hand(tmp_path / name, folder)
    for name, cause in [("c.db", "several other stores"), ("a.db", "is not empty")]:
        settings = Settings(store=str(tmp_path / name))
        with pytest.raises(CannotOpen, match=cause):
            await dated.restore_newest(folder, settings, print, passed.append, replace=False)
    assert not passed


async def test_an_operators_command_copies_a_store_before_it_migrates_it(tmp_path):
    await stored.restore(str(store := tmp_path / "t.db"), "1")
    await asyncio.to_thread(main, ["notice", "Hello", "--store", str(store)])
    (copy,) = (tmp_path / "backups").iterdir()
    assert (file.format_of(copy), file.format_of(store)) == (1, file.FORMAT)


async def test_a_store_that_cannot_be_copied_is_not_migrated(tmp_path):
    await stored.restore(str(store := tmp_path / "t.db"), "1")
    (tmp_path / "backups").touch()
    with pytest.raises(CannotOpen, match="must be backed up before it is upgraded"):
        await starting.prepare(Settings(store=str(store)))
    assert file.format_of(store) == 1


async def test_a_migration_that_keeps_being_refused_makes_one_copy(tmp_path):
    await stored.restore(str(store := tmp_path / "t.db"), "1")
    folder = Folder.of(settings := Settings(store=str(store)))
    with closing(locks.claim(store)):
        for _ in range(2):
            with pytest.raises(CannotOpen, match="in use"):
                await starting.prepare(settings)
    assert [copy.serial for copy in folder.copies()] == [1]
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("DELETE FROM replays")
    await starting.prepare(settings)
    assert [copy.serial for copy in folder.copies()] == [2]


async def test_whatever_an_older_release_has_played_is_copied_once_before_this_one_writes(tmp_path):
    await stored.restore(str(store := tmp_path / "t.db"), "2")
    folder = Folder.of(settings := Settings(store=str(store)))

    async def copies_after_a_start(last_move):
        with closing(sqlite3.connect(store)) as db, db:
            db.execute("UPDATE log SET at = ?", (int(last_move * 1000),))
        await starting.prepare(settings)
        return [(copy.serial, copy.reason) for copy in folder.copies()]

    assert await copies_after_a_start(0) == [(1, "upgrade")]
    copied = folder.copies()[0].at
    assert await copies_after_a_start(copied + 0.5) == [(1, "upgrade")]
    # The host has gone back to the older release, and played there.
    assert await copies_after_a_start(copied + 60) == [(2, "upgrade")]


async def test_redis_in_format_1_is_copied_key_by_key_before_it_is_migrated(redis, tmp_path):
    async def everything():
        return {key: await redis.tell("TYPE", key) for key in await redis.tell("KEYS", "*")}

    await stored.restore(redis.url, "1-clubs")
    before = await everything()
    settings = Settings(store=redis.url, backup_dir=str(tmp_path / "backups"))
    await asyncio.gather(starting.prepare(settings), starting.prepare(settings))
    assert await redis.tell("GET", "four-colors:format") == b"2"
    await redis.tell("FLUSHALL")
    copy = Folder.of(settings).copies()[0].path
    reader, writer = await asyncio.open_connection("127.0.0.1", redis.port)
    writer.write(copy.read_bytes() + b"QUIT\r\n")
    assert set((await reader.read()).split()) == {b"+OK"}
    writer.close()
    assert await everything() == before
    assert await redis.tell("GET", "four-colors:format") == b"1"


async def test_a_workers_failure_is_given_in_its_own_words(tmp_path):
    with pytest.raises(CannotOpen, match=r"^there is no store at"):
        await copier.make_copy(Folder.of(Settings(store=str(tmp_path / "t.db"))), "auto", "abcdef")


@pytest.mark.parametrize("how", ["stopped", "killed"])
async def test_the_worker_has_low_priority_and_ends_with_the_server(tmp_path, monkeypatch, how):
    started, start = [], copier._start
    monkeypatch.setattr(copier, "_start", lambda: started.append(start()) or started[0])
    silent = asyncio.Queue()  # a Redis that never answers keeps the copier at work
    async with await asyncio.start_server(lambda _, w: silent.put(w), "127.0.0.1") as mock:
        url = f"redis://127.0.0.1:{mock.sockets[0].getsockname()[1]}"
        folder = Folder(tmp_path / "backups", Settings(store=url))
        copying = asyncio.create_task(copier.make_copy(folder, "auto", "abcdef"))
        with closing(await asyncio.wait_for(silent.get(), 30)):
            assert psutil.Process(started[0].pid).nice() >= 10
            assert os.listdir(folder.path)
            if how == "stopped":
                copying.cancel()
            else:
                monkeypatch.setattr(copier, "_clear_draft", lambda *_: None)
                started[0].stdin.close()  # as the system does when the server dies
            (end,) = await asyncio.gather(copying, return_exceptions=True)
    assert "Redis" not in str(end)
    assert started[0].returncode
    assert not os.listdir(folder.path)
