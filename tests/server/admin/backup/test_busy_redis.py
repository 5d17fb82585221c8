"""A copy of Redis is of one moment, whatever happens while it is made."""

import asyncio
from itertools import count

import pytest

from server.admin.backup import from_redis, redis_session
from server.formats.document import Change
from server.formats.entries import Mail
from server.store.errors import CannotOpen
from tests.server.admin.backup.contents import entry, fill, opened, save
from tests.support import stored


@pytest.fixture
def before_each_read(monkeypatch):
    def set(action):
        async def read(self, keys, usual=from_redis._Reader._read):
            await action()
            await usual(self, keys)

        monkeypatch.setattr(redis_session, "_SCANNED_AT_ONCE", 5)
        monkeypatch.setattr(from_redis._Reader, "_read", read)

    return set


async def test_every_kind_of_write_is_left_out_also_of_two_copies_at_once(
    redis, tmp_path, before_each_read
):
    async def write_everything():
        if (n := next(turns)) == 0:
            return
        if n == 1:  # a second back-up, which begins a little later and ends first
            await store.documents.write(Change("k", "between", b"-"))
            later.update(await save(redis.url, tmp_path / "later.db"))
        elif n < 20:
            await store.append(entry(f"a{n}", 2, checkpoint=n % 2, mail=Mail(f"b{n}", b"late")))
            await store.append(
                entry(f"c{n}", 2, last=True, documents=(Change("k", f"c{n}", None),))
            )
            await store.delete(f"d{n}", 1, Change("k", f"d{n}", b"changed", {"pool@y": 2}))
            await store.discard_mail(f"e{n}", 2**62)
            await store.append(entry(f"new{n}", 1))
            await store.documents.write(Change("k", f"a{n}", None), Change("k", f"new{n}", b"-"))
            await store.post("orders", b"late")

    await fill(redis.url)
    async with opened(redis.url) as store:
        for code in (f"{letter}{n}" for letter in "abcde" for n in range(20)):
            document = Change("k", code, b"\xff", {"pool@x": 1})
            await store.append(entry(code, 1, mail=Mail(code, b"early"), documents=(document,)))
        quiet, turns, later = await save(redis.url, tmp_path / "quiet.db"), count(), {}
        before_each_read(write_everything)
        assert await save(redis.url, tmp_path / "busy.db") == quiet
        later["documents"].remove(("k", "between", b"-", b"{}"))
        assert (later, next(turns) > 20) == (quiet, True)
    assert not await redis.tell("KEYS", "*:backup*")


@pytest.mark.parametrize("mishap", ["lease", "list", "restart", "full"])
async def test_a_mishap_gives_an_error_and_leaves_the_old_copy(
    redis, tmp_path, before_each_read, mishap
):
    async def happen():
        if next(turns) != 1:
            return
        keys = sorted(await redis.tell("KEYS", "*:backup*"))
        assert [0 < await redis.tell("TTL", key) <= 15 for key in keys] == [True, True]
        if mishap == "restart":
            await redis.kill()
            await redis.start()
        elif mishap == "full":
            async with opened(redis.url) as store:
                await redis.tell("CONFIG", "SET", "maxmemory", 1)
                await store.delete("box", 9)  # room can still be made
                assert not await store.read("box")
        else:
            await redis.tell("DEL", keys[mishap == "list"])

    await fill(redis.url)
    (copy := tmp_path / "copy.db").write_bytes(b"good")
    turns = count()
    before_each_read(happen)
    with pytest.raises(CannotOpen, match="nothing was replaced"):
        await save(redis.url, copy)
    assert (copy.read_bytes(), list(tmp_path.glob("*copy*"))) == (b"good", [copy])


async def test_a_full_redis_that_denies_its_dangerous_commands_is_copied(redis, tmp_path):
    await fill(redis.url)
    usual = await save(redis.url, tmp_path / "a.db")
    await redis.tell("CONFIG", "SET", "maxmemory", 1)
    await redis.tell("ACL", "SETUSER", "default", "-@dangerous")
    assert await save(redis.url, tmp_path / "b.db") == usual


async def test_a_redis_with_no_store_or_an_older_or_newer_one_is_refused_unchanged(redis, tmp_path):
    async def refused(cause):
        keys = await redis.tell("KEYS", "*")
        before = await asyncio.gather(*(redis.tell("DUMP", key) for key in keys))
        with pytest.raises(CannotOpen, match=cause):
            await save(redis.url, tmp_path / "copy.db")
        assert await redis.tell("DBSIZE") == len(keys)
        assert await asyncio.gather(*(redis.tell("DUMP", key) for key in keys)) == before

    await refused("no store in Redis")
    await stored.restore(redis.url, "1")
    await refused("redis-cli --rdb")
    await redis.tell("MSET", "four-colors:format", 2, "four-colors:migrating", "copying")
    await refused("half upgraded")
    await redis.tell("SET", "four-colors:format", 3)
    await refused("newer version")
