"""Each node hears which documents the other nodes have changed."""

from server.formats.document import Change
from server.store.base import Write
from tests.support.sockets import eventually


async def test_a_node_hears_of_documents_that_another_stored_in_any_way(serve, redis):
    here, there = [(await serve(store=redis.url)).service.node for _ in range(2)]
    heard, own = [], []
    here.documents_published = lambda changes: heard.extend(c for c in changes if c.kind == "note")
    there.documents_published = lambda changes: own.extend(c for c in changes if c.kind == "note")
    store = there.store

    assert await store.documents.write(Change("note", "a", b"secret", {"notes": 7}))
    assert not await store.documents.write(Change("note", "refused", b"-", was=b"other"))
    with_an_entry = (Change("note", "b", b"secret"),)
    assert await store.append(Write("log", 1, "1", "", 0, b"-", documents=with_an_entry))
    await store.delete("log", 1, Change("note", "a", None))
    assert await here.store.documents.write(Change("note", "last", b"-"))

    await eventually(lambda: len(heard) >= 3 and own)
    assert heard == [
        Change("note", "a", b"", {"notes": 7}),
        Change("note", "b", b""),
        Change("note", "a", None),
    ]
    assert own == [Change("note", "last", b"")]
