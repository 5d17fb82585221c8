"""What has been deleted is in neither the file nor a back-up, however its rows were moved about."""

from random import Random

import pytest

from server.documents import Change
from server.store.sqlite import file_store
from server.store.sqlite.backup import back_up
from server.store.sqlite.file_store import FileStore
from tests.support.sockets import eventually

NAME = b"Quetzal"


async def churned(path):
    """A store in which rows of many sizes held the name, until all of those were deleted."""
    store, rng, named = FileStore(path), Random(1), set()
    for _ in range(60):
        rows = {str(rng.randrange(400)): rng.choice((NAME, b"Someone")) for _ in range(50)}
        named = (named - rows.keys()) | {id for id, name in rows.items() if name == NAME}
        changes = (Change("k", id, name * rng.randrange(1, 120)) for id, name in rows.items())
        await store.documents.write(*changes)
    await store.documents.write(*(Change("k", id, None) for id in sorted(named)))
    return store


def holds_the_name(folder, name="store.db"):
    return any(NAME in path.read_bytes() for path in folder.glob(f"{name}*"))


@pytest.mark.parametrize("small", [True, False])
async def test_a_small_file_is_rewritten_at_once_and_a_large_one_when_idle(
    tmp_path, monkeypatch, small
):
    monkeypatch.setattr(file_store, "CHECKPOINT_SECONDS", 0.05)
    if not small:
        monkeypatch.setattr(file_store, "REWRITTEN_AT_ONCE_BYTES", 0)
    store = await churned(tmp_path / "store.db")
    try:
        assert await store.purge()
        back_up(tmp_path / "store.db", tmp_path / "copy.db")
        assert not holds_the_name(tmp_path, "copy.db")
        if not small:
            monkeypatch.setattr(file_store, "IDLE_SECONDS", 0)
            await eventually(lambda: not holds_the_name(tmp_path))
        assert not holds_the_name(tmp_path)
    finally:
        await store.close()
