"""Paths as Windows resolves them. Elsewhere such a path is the name of one file, which will do."""

import os
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from server.admin import backup
from server.cli import main
from server.settings import Settings
from server.store import open_store, share_store
from server.store.errors import CannotOpen
from server.store.sqlite import file

SHARED = [r"\\nas\games\t.db", r"\\?\UNC\nas\games\t.db", r"\\nas.lan\c$\50% #1 é.db"]
LOCAL = [r"C:\games\t.db", r"\\?\C:\games\t.db", r"\\.\C:\t.db", r"\\?\Volume{1}\t.db"]


@pytest.mark.skipif(sys.platform == "win32", reason="there these paths lead out of the folder")
@pytest.mark.parametrize("name", SHARED + LOCAL)
def test_sqlite_is_handed_the_very_path_that_windows_gave(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = SimpleNamespace(resolve=lambda: PureWindowsPath(name))
    with closing(sqlite3.connect(file.uri(path, "rwc"), uri=True)) as db:
        db.execute("CREATE TABLE written (one)")
    assert os.listdir() == [name]


def test_no_other_code_makes_a_uri_from_a_path():
    sources = Path(backup.__file__).parents[2].rglob("*.py")
    assert not [path for path in sources if ".as_uri(" in path.read_text("utf-8")]


@pytest.fixture
def mapped(tmp_path, monkeypatch):
    """Give a path that leads to another, as one on a mapped drive does."""

    def leading_to(real):
        path, usual = tmp_path / "drive" / "t.db", os.path.realpath
        monkeypatch.setattr(
            os.path, "realpath", lambda one, **how: real if one == path else usual(one, **how)
        )
        return path

    return leading_to


@pytest.mark.parametrize("real", SHARED)
async def test_a_live_store_on_a_share_is_refused_untouched(real, mapped, serve, tmp_path):
    await (await open_store(own := Settings(store=str(tmp_path / "own.db")))).close()
    await backup.back_up(own, copy := tmp_path / "copy.db")
    settings = Settings(store=str(path := mapped(real)))
    for use in (
        lambda: serve(store=settings.store),
        lambda: share_store(settings),
        lambda: backup.restore(copy, settings),
    ):
        with pytest.raises(CannotOpen, match=r"network share.*damage.*--store.*--backup-dir"):
            await use()
    assert not path.parent.exists()


@pytest.mark.parametrize("real", LOCAL)
def test_a_local_disk_is_not_taken_for_a_share(real, mapped):
    assert file.sqlite_path(str(path := mapped(real))) == path


def test_the_commands_take_a_back_up_that_is_on_a_share(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "nice", lambda _: None, raising=False)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    file.connect(store := tmp_path / "own.db").close()
    copy = tmp_path / "on-the-share.db"
    monkeypatch.setattr(file, "_ON_A_SHARE", re.compile(".*on-the-share"))
    main(["backup", str(copy), "--store", str(store)])
    main(["restore", str(copy), "--store", str(tmp_path / "new.db")])
    assert file.format_of(tmp_path / "new.db") == file.FORMAT
