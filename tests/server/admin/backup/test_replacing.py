"""What a restore keeps of the store that it replaces: a file to go back to, erasures and bans."""

import asyncio
import os
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from server import codes
from server.admin.backup import replaced
from server.features.leaderboard import standings
from server.features.players import changes, tokens
from server.features.players.record import Board, PlayerRecord, Score
from server.features.players.subscriptions import Subscriptions
from server.settings import Settings
from server.store import share_store
from server.store.errors import CannotOpen
from tests.server.admin.backup.contents import (
    contents,
    entry,
    fill,
    killed_halfway,
    load,
    opened,
    save,
    sql,
)
from tests.server.admin.backup.test_moving import serving
from tests.server.features.players import test_everywhere as everywhere
from tests.support import stored
from tests.support.programs import four_colors
from tests.support.saved import token
from tests.support.sockets import Lobby

BOTH_STORES = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
PLAYER = PlayerRecord(5, name="Ana", face=1, scores={Board(1, 0, False): Score(1, 2, 3)})
IDS = ("erased", "banned", "shy", "removed", "plain")


async def records(where, ids=IDS):
    async with opened(where) as store:
        return await store.documents.get_all(PlayerRecord, ids)


async def copied_and_then_changed(where, copy, others=0):
    await fill(where)
    async with opened(where) as store:
        crowd = [PLAYER.but(settings="x" * 500).saved_as(str(n)) for n in range(others)]
        await store.documents.write(*crowd, *(PLAYER.saved_as(id) for id in IDS))
    await save(where, copy)
    async with opened(where) as store:
        documents = store.documents
        await changes.erase(documents, "erased", "", 7)
        await changes.erase(documents, "newcomer", "", 7)
        await changes.set_ban(documents, "banned", True, 7)
        await documents.write(standings.taken_off(PLAYER, "self").saved_as("shy"))
        await documents.write(standings.taken_off(PLAYER, "operator").saved_as("removed"))
        await documents.write(PLAYER.but(name="Renamed").saved_as("plain"))


async def assert_carried_over(where):
    found = await records(where, [*IDS, "newcomer"])
    assert (found["erased"].out, found["erased"].name, found["newcomer"].out) == (
        "erased",
        "",
        "erased",
    )
    assert found["banned"] == PLAYER.changed(banned_at=7)
    assert found["shy"] == PLAYER.but(unlisted="self", scores={})
    assert found["removed"] == PLAYER.but(unlisted="operator", scores={})
    assert found["plain"] == PLAYER


def kept_in(folder):
    return sorted(folder.glob("*.replaced-?"))


@BOTH_STORES
async def test_erasures_bans_and_opt_outs_outlast_a_restore_and_nothing_else_does(
    store_url, tmp_path
):
    await copied_and_then_changed(store_url, copy := tmp_path / "copy.db")
    before = copy.read_bytes()
    await load(copy, store_url, replace=True)
    await assert_carried_over(store_url)
    assert copy.read_bytes() == before


@BOTH_STORES
@pytest.mark.parametrize("out", ["erased", "banned"])
async def test_the_next_server_takes_them_to_every_restored_place(
    store_url, tmp_path, request, out
):
    her, secret = codes.hashed(everywhere.HERS), everywhere.SECRET
    async with serving(store_url, operator_password=secret) as node, Lobby(node.port) as lobby:
        evening = await everywhere.an_evening(lobby)
    await save(store_url, copy := tmp_path / "copy.db")
    async with serving(store_url, operator_password=secret) as node, Lobby(node.port) as lobby:
        if out == "erased":
            await everywhere.ask(lobby, "erase_player", token=everywhere.HERS)
        else:
            await everywhere.ask(lobby, "operate", password=secret, action="ban", subject=her)
    await load(copy, store_url, replace=True)
    async with serving(store_url, operator_password=secret) as node, Lobby(node.port) as lobby:
        async with asyncio.timeout(10), beside_the_server(store_url) as documents:
            while (await documents.get(PlayerRecord, her)).changes:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        ben = await lobby.enter("join_club", club=evening[0], token=everywhere.BENS)
        assert (list(ben.view["members"]), ben.view["host"]) == (["m2"], "m2")
        if out == "erased":
            if "://" not in store_url:
                await node.node.store._tidy()  # as it does every few seconds
            everything = await everywhere.all_that_is_stored(request, store_url)
            assert everywhere.NAME.encode() not in everything
            await everywhere.assert_erased(lobby, *evening)


@BOTH_STORES
async def test_a_token_that_was_replaced_stays_so_and_the_new_one_still_works(store_url, tmp_path):
    first, second, third = map(token, ("Ana", "Second", "Third"))
    player = codes.hashed(first)
    await fill(store_url)
    async with opened(store_url) as store:
        await tokens.replace(store.documents, first, second, "", 7)
        await store.documents.write(Subscriptions(()).saved_as(player))
    await save(store_url, copy := tmp_path / "copy.db")
    async with opened(store_url) as store:
        await tokens.replace(store.documents, second, third, "", 8)
    await load(copy, store_url, replace=True)
    async with opened(store_url) as store:
        found = [await tokens.player_or_nobody(store.documents, t) for t in (first, second, third)]
        assert (found, await store.documents.get(Subscriptions, player)) == (["", "", player], None)
        assert (await store.documents.get(PlayerRecord, player)).generation == 2


@asynccontextmanager
async def beside_the_server(where):
    store = await share_store(Settings(store=where))
    try:
        yield store.documents
    finally:
        await store.close()


@BOTH_STORES
async def test_the_bans_of_a_store_in_format_1_outlast_a_restore(store_url, tmp_path):
    await fill(copy := tmp_path / "copy.db")
    await stored.restore(store_url, "1-clubs")
    await load(copy, store_url, replace=True)
    rude, ana = "bcf80038af2444d9592122b5ded7dede", codes.hashed(token("Ana"))
    assert [one.out for one in (await records(store_url, [rude, ana])).values()] == ["banned"]
    await load(*kept_in(tmp_path), store_url, replace=True)
    assert ana in await records(store_url, [ana])


async def test_an_opt_out_in_a_store_that_is_older_than_the_copy_is_not_made_again(tmp_path):
    newer = PLAYER.but(seen=9)
    for name, record in (("old.db", PLAYER.but(unlisted="self")), ("copy.db", newer)):
        async with opened(tmp_path / name) as store:
            await store.documents.write(record.saved_as("shy"))
    await load(tmp_path / "copy.db", tmp_path / "old.db", replace=True)
    assert await records(tmp_path / "old.db") == {"shy": newer}


def wipe_the_page_with(path, value):
    data = bytearray(path.read_bytes())
    start = data.index(value) // 4096 * 4096
    data[start : start + 4096] = b"\xff" * 4096
    path.write_bytes(data)


@pytest.mark.parametrize("harm", ["an earlier page", "a record", "cut short"])
async def test_a_damaged_store_gives_what_it_can_and_is_kept_as_it_is(tmp_path, harm, caplog):
    store, copy = tmp_path / "t.db", tmp_path / "copy.db"
    await copied_and_then_changed(store, copy, others=100)
    if harm == "an earlier page":
        wipe_the_page_with(
            store, b"player50" + PLAYER.but(settings="x" * 500).saved_as("").body[:8]
        )
    elif harm == "a record":
        sql("UPDATE documents SET body = x'c1' WHERE id IN ('erased', 'banned')")(store)
    else:
        sql("INSERT INTO documents VALUES ('a', '', zeroblob(200000), '{}')")(store)
        os.truncate(store, store.stat().st_size - 40_960)
    damaged = store.read_bytes()
    await load(copy, store, replace=True)
    await assert_carried_over(store)
    assert [path.read_bytes() for path in kept_in(tmp_path)] == [damaged]
    assert "cannot be read" in caplog.text


async def test_what_a_killed_server_left_in_its_log_is_carried_over_and_kept(tmp_path):
    await fill(live := tmp_path / "live.db")
    await save(live, copy := tmp_path / "copy.db")
    async with opened(live) as store:
        await changes.set_ban(store.documents, "banned", True, 7)
        for end in ("", "-wal"):
            shutil.copy(f"{live}{end}", tmp_path / f"t.db{end}")
    await load(copy, tmp_path / "t.db", replace=True)
    for path in (tmp_path / "t.db", *kept_in(tmp_path)):
        assert (await records(path))["banned"].banned_at == 7


@BOTH_STORES
async def test_a_restore_by_mistake_says_how_to_undo_it(store_url, tmp_path):
    await fill(copy := tmp_path / "copy.db")
    async with opened(store_url) as store:
        await store.append(entry("precious", 1))
    before = await save(store_url, tmp_path / "before.db")
    done = await asyncio.to_thread(four_colors, "restore", copy, "--store", store_url, "--replace")
    (kept,) = kept_in(tmp_path)
    assert (str(kept) in done.stderr, kept.stat().st_mode & 0o077) == (True, 0)
    await load(kept, store_url, replace=True)
    assert (await save(store_url, tmp_path / "after.db"))["log"] == before["log"]


@BOTH_STORES
async def test_only_the_last_few_replaced_stores_are_kept(store_url, tmp_path):
    await fill(copy := tmp_path / "copy.db")
    for _ in range(replaced.KEPT + 2):
        await load(copy, store_url, replace=True)
    assert [path.name[-1] for path in kept_in(tmp_path)] == ["2", "3", "4"]
    await load(kept_in(tmp_path)[0], store_url, replace=True)
    assert [path.name[-1] for path in kept_in(tmp_path)] == ["2", "3", "4", "5"]


async def test_the_replaced_file_is_kept_on_a_disk_with_no_hard_links(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    await copied_and_then_changed(store := tmp_path / "t.db", tmp_path / "copy.db")
    before = contents(store)
    await load(tmp_path / "copy.db", store, replace=True)
    assert [contents(path) for path in kept_in(tmp_path)] == [before]


async def test_a_redis_restore_that_is_killed_twice_keeps_the_old_data(redis, tmp_path):
    (folder := tmp_path / "my copies").mkdir()
    await copied_and_then_changed(redis.url, copy := folder / "copy.db")
    before = await save(redis.url, tmp_path / "before.db")
    for _ in range(2):
        await killed_halfway(copy, redis.url)
        (kept,) = kept_in(folder)
        assert contents(kept) == before
        with pytest.raises(CannotOpen, match=re.escape(str(kept))):
            await records(redis.url)
    kept.rename(tmp_path / kept.name)
    with pytest.raises(CannotOpen, match="not there now"):
        await load(copy, redis.url)
    await load(copy.rename(tmp_path / copy.name), redis.url)
    await assert_carried_over(redis.url)
    assert [contents(path) for path in kept_in(tmp_path)] == [before]


async def test_an_empty_file_stands_in_for_old_data_that_is_lost(redis, tmp_path):
    await copied_and_then_changed(redis.url, copy := tmp_path / "copy.db")
    await killed_halfway(copy, redis.url)
    kept_in(tmp_path)[0].write_bytes(b"")
    await load(copy, redis.url)
    assert await save(redis.url, tmp_path / "after.db") == contents(copy)


async def test_a_damaged_redis_gives_what_it_can(redis, tmp_path):
    await copied_and_then_changed(redis.url, copy := tmp_path / "copy.db")
    await redis.tell("DEL", "four-colors:format")
    await redis.tell("HSET", "four-colors:document:player:banned", "body", b"\xc1")
    await redis.tell("HSET", "four-colors:document:player:shy", "indexes", "{torn")
    await redis.tell("SET", "four-colors:document:player:plain", "of another type")
    await load(copy, redis.url, replace=True)
    await assert_carried_over(redis.url)
