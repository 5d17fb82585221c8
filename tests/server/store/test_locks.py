"""A store has one server, whatever is done to its `.lock` file and whatever it is called."""

import asyncio
import subprocess
from pathlib import Path

import pytest

from server.admin.migration.sqlite import migrate
from server.store.errors import CannotOpen
from server.store.sqlite import locks
from server.store.sqlite.file_store import FileStore
from tests.support.released import FIRST_RELEASE
from tests.support.sockets import Lobby, play_moves
from tools.processes import FOUR_COLORS


async def command(*words):
    def run():
        words_as_text = [*FOUR_COLORS, *map(str, words)]
        return subprocess.run(words_as_text, capture_output=True, text=True, timeout=20)

    return await asyncio.to_thread(run)


def delete_lock(path):
    Path(f"{path}.lock").unlink()


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
async def test_a_second_server_is_refused_until_the_first_is_killed(spawn, tmp_path, link):
    path = name = tmp_path / "t.db"
    node = await spawn(store=path)
    if link:
        link(name := tmp_path / "other.db", path)
    for _ in range(2):  # a refusal makes the file anew
        with pytest.raises(CannotOpen, match="in use by another server"):
            FileStore(name)
        delete_lock(name.resolve())
    await node.kill()
    await FileStore(path).close()


async def test_commands_run_beside_the_server_but_a_restore_does_not(spawn, tmp_path):
    path, copy, link = tmp_path / "t.db", tmp_path / "copy.db", tmp_path / "link.db"
    async with Lobby((await spawn(store=path)).port) as lobby:
        players = await lobby.pair()
        link.hardlink_to(path)
        assert not (await command("notice", "Hello", "--store", path)).returncode
        assert "another name" in (await command("notice", "Hello", "--store", link)).stderr
        link.unlink()
        delete_lock(path)
        assert not (await command("backup", copy, "--store", path)).returncode
        assert "in use" in (await command("restore", copy, "--store", path, "--replace")).stderr
        await play_moves(players, 1)
        assert players[1].view["step"] == 2


async def test_the_lock_outlasts_the_servers_own_upkeep(tmp_path):
    """Closing any descriptor of the file would drop it."""
    path = tmp_path / "t.db"
    store = FileStore(path)
    await store._purger.rewrite()
    with pytest.raises(CannotOpen):
        locks.claim(path)
    delete_lock(path)
    second = await command("serve", "--host", "127.0.0.1", "--port", 0, "--store", path)
    assert "in use by another server" in second.stderr
    await store.close()


async def test_a_store_is_not_migrated_under_an_earlier_releases_server(spawn, releases, tmp_path):
    path = tmp_path / "t.db"
    await spawn(store=path, source=releases[FIRST_RELEASE])
    delete_lock(path)
    with pytest.raises(CannotOpen, match="stop that server first"):
        migrate(path)
