"""A changed value in a back-up is noticed, and a back-up that has been put to use is not blamed."""

import shutil

import pytest

from server.admin.backup import back_up
from server.admin.migration import migrate
from server.settings import Settings
from server.store.errors import CannotOpen
from tests.server.admin.backup.contents import contents, entry, fill, load, opened, save, sql
from tests.support import stored
from tests.support.replays import FIXTURES

BOTH_STORES = pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)


def changed(copy, old, new, path):
    data = copy.read_bytes()
    assert old in data
    path.write_bytes(data.replace(old, new))
    return path


@BOTH_STORES
async def test_a_changed_byte_in_any_table_is_refused(store_url, tmp_path):
    await fill(store_url)
    before = await save(store_url, copy := tmp_path / "copy.db")
    body = max((row[2] for row in before["documents"]), key=len)[:40]
    for old, new in [
        (b'{"at":2}', b'{"at":3}'),
        (b"\xffnews", b"\xffmews"),
        (b"ordersorder", b"ordersolder"),
        (body, body[:-1] + bytes([body[-1] ^ 1])),
        (b"e2", b"\xff2"),
    ]:
        bad = changed(copy, old, new, tmp_path / "bad.db")
        for where, prefix in ((store_url, "four-colors"), (store_url, "empty")):
            with pytest.raises(CannotOpen, match="damaged"):
                await load(bad, where, replace=True, redis_prefix=prefix)
        with pytest.raises(CannotOpen, match="damaged"):  # or it would get a fresh checksum
            await save(bad, tmp_path / "laundered.db")
    assert await save(store_url, tmp_path / "after.db") == before


async def test_the_first_checksum_is_still_read(tmp_path):
    copy = shutil.copy(FIXTURES / "backup-1.sqlite", tmp_path / "copy.db")
    await load(copy, tmp_path / "t.db")
    assert contents(tmp_path / "t.db") == contents(copy)
    with pytest.raises(CannotOpen, match="does not match its checksum"):
        await load(changed(copy, b"\xffnews", b"\xffmews", tmp_path / "bad.db"), tmp_path / "u.db")
    sql("UPDATE checksum SET version = 99")(copy)
    with pytest.raises(CannotOpen, match="newer version"):
        await load(copy, tmp_path / "u.db")


async def test_a_copy_that_was_used_as_a_store_is_not_called_damaged(tmp_path):
    await fill(tmp_path / "t.db")
    await save(tmp_path / "t.db", used := tmp_path / "used.db")
    async with opened(used) as store:
        await store.append(entry("later", 1))
        expected = await save(used, tmp_path / "ours.db")
    sql(f"VACUUM INTO '{tmp_path / 'vacuumed.db'}'")(used)
    await load(tmp_path / "t.db", shutil.copy(used, tmp_path / "replaced.db"), replace=True)
    for name in ("used.db", "ours.db", "vacuumed.db", "replaced.db.replaced-1"):
        await load(tmp_path / name, tmp_path / f"from-{name}")
        assert contents(tmp_path / f"from-{name}") == expected


async def test_a_copy_in_format_1_has_a_checksum_until_it_is_migrated(tmp_path):
    await stored.restore(str(tmp_path / "old.db"), "1-clubs")
    await back_up(Settings(store=str(tmp_path / "old.db")), copy := tmp_path / "copy.db")
    with pytest.raises(CannotOpen, match="does not match its checksum"):
        await load(changed(copy, b'"Ana"', b'"Ann"', tmp_path / "bad.db"), tmp_path / "t.db")
    await migrate(Settings(store=str(copy)))
    await load(copy, tmp_path / "t.db")
    assert contents(tmp_path / "t.db") == contents(copy)
