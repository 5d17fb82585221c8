import asyncio
import os
import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from server.store.sqlite.file import connect
from tests.support.programs import four_colors
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import Lobby, play_moves


def one_line_failure(*flags, **options):
    done = four_colors("serve", "--host", "127.0.0.1", "--port", 0, *flags, **options)
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in one_line_failure("--port", port, "--store", "memory")


def not_a_database(path):
    path.write_bytes(b"Dear diary" * 500)


def torn(path):
    connect(path).close()
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 4096)


def newer(path):
    with closing(connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (not_a_database, "damaged"),
        (torn, "damaged"),
        (newer, "newer version"),
        (foreign, "another program"),
    ],
)
def test_an_unusable_store_is_named_and_left_alone(tmp_path, make, cause):
    path = tmp_path / "tables.db"
    make(path)
    before = path.read_bytes()
    assert cause in one_line_failure("--store", path)
    assert path.read_bytes() == before


def test_an_unwritable_store_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot write" in one_line_failure("--store", tmp_path / "file" / "tables.db")


def test_a_bad_flag_or_variable_is_named():
    assert "--bot-delay" in one_line_failure("--bot-delay", "nan")
    environment = os.environ | {"FOUR_COLORS_PUBLIC_URL": "example.org"}
    assert "FOUR_COLORS_PUBLIC_URL" in one_line_failure(env=environment)


async def test_a_second_server_on_the_same_file_is_refused(spawn, tmp_path):
    await spawn()
    line = await asyncio.to_thread(one_line_failure, "--store", tmp_path / "tables.db")
    assert "in use by another server" in line


async def test_ctrl_c_stops_it_cleanly(spawn):
    server = await spawn("--public-url", "https://example.org/cards")
    async with Lobby(server.port) as lobby:
        ana = await lobby.create()
        server.process.send_signal(signal.SIGINT)
        assert await ana.closed() == 1012
    assert await server.process.wait() == 0
    assert "Friends:  https://example.org/cards/" in server.output


async def test_after_a_kill_everyone_returns_to_the_position_last_shown(spawn):
    server = await spawn("--unlimited")
    async with Lobby(server.port) as lobby:
        players = await lobby.pair(rules={"starting_hand": 15})
        await play_moves(players, 12)
        await server.kill()
        await server.start()
        returned = [await lobby.rejoin(player) for player in players]
        await returned[0].sync()
        for old, new in zip(players, returned, strict=True):
            assert new.view["deadline"] > old.view["deadline"]
            assert new.view | {"deadline": 0} == old.view | {"deadline": 0}


async def test_after_a_kill_just_after_a_reshuffle_the_same_cards_come(spawn, tmp_path):
    evening = evening_of("Ana", "Ben").deal(["g1", "y1"], rest="discards").wait(25)
    assert evening.table.round.reshuffles == 1
    await save(evening, str(tmp_path / "tables.db"))
    server = await spawn()
    await server.kill()
    await server.start()
    async with Lobby(server.port) as lobby:
        ben = await lobby.join(CODE, token=token("Ben"))
        await ben.do("draw", step=ben.view["step"])
        assert sorted(ben.view["hand"]) == sorted(["y1", evening.table.round.pile[0]])
