"""One suite for every store."""

import asyncio

import pytest

from server.formats.document import Change
from server.formats.entries import Mail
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


async def test_documents_and_mail_are_kept_if_and_only_if_their_entry_is(store):
    await fill(store, 1, code="club")
    for id in "ab":
        extras = {"documents": (Change("k", id, b"-"),), "mail": Mail("club", id.encode())}
        assert await store.append(write(1, id=id, **extras)) == (id == "a")
    assert await store.documents.read("k", "ab") == [b"-", None]
    assert [body for _, body in await store.mail("club")] == [b"a"]


async def test_the_numbers_of_mail_rise_even_after_all_of_it_is_discarded(store):
    await fill(store, 1, code="club")
    numbers = []
    for seq in (1, 2, 3):
        await store.append(write(seq, mail=Mail("club", b"news")))
        ((number, _),) = await store.mail("club")
        await store.discard_mail("club", number)
        numbers.append(number)
    assert numbers == sorted(set(numbers))


async def test_the_last_entry_deletes_the_log_and_its_mail(store):
    await fill(store, 2, mail=Mail("T", b"news"))
    assert await store.append(write(3, last=True))
    assert (await store.read("T"), await store.mail("T")) == ([], [])


async def test_a_log_that_has_grown_since_it_was_looked_at_is_not_deleted(store):
    await fill(store, 2, documents=(Change("k", "T", b"-"),))
    heard = []
    store.documents.on_write = heard.extend
    await store.delete("T", 1, Change("k", "T", None))
    assert (len(await store.read("T")), await store.documents.read("k", "T")) == (2, [b"-"])
    await store.delete("T", 2, Change("k", "T", None))
    assert (await store.read("T"), await store.documents.read("k", "T")) == ([], [None])
    assert heard == [Change("k", "T", None)]


async def test_only_the_latest_posts_are_kept(store):
    for number in range(208):
        await store.post("orders", b"%d" % number)
    assert [int(body) for _, body in await store.posts("orders")] == list(range(8, 208))
    assert [body for _, body in await store.posts("orders", 1)] == [b"207"]
