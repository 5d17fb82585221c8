"""One suite for every store."""

import asyncio

import pytest

from server.settings import Settings
from server.store import open_store
from server.store.base import Write


@pytest.fixture
async def store(store_url):
    store = await open_store(Settings(store=store_url))
    yield store
    await store.close()


def write(seq, code="T", id=None, after=None, at=1000, **more):
    after = (f"id{seq - 1}" if seq > 1 else "") if after is None else after
    more.setdefault("checkpoint", seq == 1)
    return Write(code, seq, id or f"id{seq}", after, at, f"entry{seq}".encode(), **more)


async def fill(store, count, **more):
    for seq in range(1, count + 1):
        assert await store.append(write(seq, **more))


async def test_entries_come_back_in_order_from_any_point(store):
    await fill(store, 12)
    assert await store.read("T") == [f"entry{seq}".encode() for seq in range(1, 13)]
    assert await store.read("T", 11) == [b"entry11", b"entry12"]
    assert await store.read("T", 13) == await store.read("other") == []


@pytest.mark.parametrize(
    "late", [write(1, id="x"), write(2, id="x"), write(4), write(3, after="other"), write(2, "new")]
)
async def test_an_append_must_follow_the_last_entry_by_number_and_id(store, late):
    await fill(store, 2)
    assert not await store.append(late)
    assert await store.read("T") == [b"entry1", b"entry2"]


async def test_of_two_racing_appends_one_wins(store):
    await fill(store, 1)
    outcomes = await asyncio.gather(*(store.append(write(2, id=id)) for id in "ab"))
    assert sorted(outcomes) == [False, True]


async def test_a_checkpoint_drops_the_entries_before_it(store):
    await fill(store, 2)
    assert await store.append(write(3, checkpoint=True))
    assert await store.read("T") == await store.read("T", 2) == [b"entry3"]
    assert not await store.append(write(1, id="again"))


async def test_the_last_entry_deletes_the_table(store):
    await fill(store, 2)
    assert await store.count() == 1
    assert await store.append(write(3, last=True))
    assert (await store.read("T"), await store.count()) == ([], 0)


async def test_only_tables_that_went_unused_expire(store):
    await fill(store, 2, code="old")
    await fill(store, 1, code="used")
    assert await store.append(write(2, "used", at=3000))
    await store.expire(before=2000)
    assert (await store.read("old"), len(await store.read("used"))) == ([], 2)
    assert await store.count() == 1
