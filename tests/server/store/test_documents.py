"""Documents and their indexes, on every store, against a plain dictionary."""

import asyncio
from random import Random

import pytest

from server.formats.document import EVERYONE, Change, in_pool
from server.settings import Settings
from server.store import open_store
from server.store.sqlite import document_rows as in_sqlite


@pytest.fixture
async def documents(store_url):
    store = await open_store(Settings(store=store_url))
    yield store.documents
    await store.close()


async def test_every_query_agrees_with_the_documents_that_were_written(documents, monkeypatch):
    monkeypatch.setattr(in_sqlite, "COUNTED_AT_ONCE", 3)
    rng, kept = Random(1), {}
    for step in range(150):
        id, score = f"d{rng.randrange(25)}", rng.choice([0, 1, 2, 3, 1_798_416_000_001])
        indexes = in_pool("pool", rng.choice(["", "a", "b"]), score) | {"rank": rng.randrange(4)}
        if rng.random() < 0.2:
            kept.pop(id, None)
            await documents.write(Change("kind", id, None))
        else:
            kept[id] = Change("kind", id, b"\0\xff%d" % step, indexes)
            await documents.write(kept[id])
        body = kept[id].body if id in kept else None
        assert await documents.read("kind", [id, "other"]) == [body, None]
        for index in ("rank", "pool@*", "pool@a"):
            rows = sorted((c.indexes[index], c.id) for c in kept.values() if index in c.indexes)
            pairs = [(id, score) for score, id in rows]
            assert await documents.lowest(index, 4, 2) == [p for p in pairs if p[1] <= 2][:4]
            assert await documents.highest(index, 4) == pairs[::-1][:4]
            assert await documents.count_above(index, 1) == sum(score > 1 for _, score in pairs)
        sizes = {s: sum(f"pool@{s}" in c.indexes for c in kept.values()) for s in ("a", "b")}
        assert dict(await documents.largest_shares("pool", 2)) == {
            source: size for source, size in sizes.items() if size
        }
        assert await documents.size("pool", EVERYONE) == len(kept)


async def test_a_walk_reaches_every_id_even_among_equals(documents):
    ids = {f"d{number}" for number in range(450)}
    await documents.write(*(Change("kind", id, b"-", {"all": 7}) for id in ids))
    assert {id async for some in documents.walk("all") for id in some} == ids


async def test_a_write_is_made_whole_and_only_on_what_its_writer_read(documents):
    def both(body):
        return documents.write(Change("k", "shared", body, was=None), Change("k", str(body), body))

    outcomes = await asyncio.gather(both(b"a"), both(b"b"))
    assert outcomes == [True, False]
    assert await documents.read("k", ["shared", "b'a'", "b'b'"]) == [b"a", b"a", None]
    assert not await documents.write(Change("k", "shared", None, was=b"b"))
    assert await documents.write(Change("k", "shared", None, was=b"a"))
