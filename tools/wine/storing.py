"""Trials of the store and its back-ups. Each gives a line that says what it saw."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Final

from four_colors import Client
from tools.processes import free_port
from tools.wine.playing import coming_back, play, position, two_friends
from tools.wine.site import Site
from tools.wine.windows import eventually

_CTRL_Z: Final = b"\x1a"
# This runs `four-colors`. Wine resolves a share's path to the Linux folder behind it, on drive Z:,
# which would hide the share from the server. Windows leaves such a path as it is.
_KEEPING_SHARES: Final = """
import os, sys
os.path.realpath = lambda path, strict=False: os.path.abspath(path)
from server.cli import main
main(sys.argv[1:])
"""


async def lock(site: Site) -> str:
    async with site.serving(), two_friends(site.url) as friends:
        await site.run("backup", "copy.db")
        for words in (site.serve_words(free_port()), ("restore", "copy.db", "--replace")):
            refusal = await site.run(*words, status=1)
            assert "is in use by another server" in refusal, refusal
        await friends[0].start()
        await play(friends, 2)
    return "a second server and a restore are refused, and the first plays on"


async def backup(site: Site) -> str:
    async with site.serving(), two_friends(site.url) as friends:
        await friends[0].start()
        await play(friends, 2)
        for copy in ("copy.db", "copy.db", "copies\\"):  # the second replaces the first
            await site.run("backup", copy)
        saved = position(friends[0].view)
        await play(friends, 2)
    assert "--replace" in await site.run("restore", "copy.db", status=1)
    for copy in ("copy.db", "copies"):
        await site.run("restore", copy, "--replace")
        async with (
            site.serving(),
            coming_back(friends[0]) as host,
            coming_back(friends[1]) as guest,
        ):
            assert position(host.view) == saved
            await play((host, guest), 2)
    return "a file and a folder, copied during a game, each brought it back over the killed store"


async def automatic_backups(site: Site) -> str:
    def copies() -> set[Path]:
        return set(site.backups.glob("*-auto-*.db"))

    often = ("--backup-hours", 0.0005, "--backups-kept", 2)
    async with site.serving(*often) as server, two_friends(site.url) as friends:
        await friends[0].start()
        await play(friends, 2)
        saved = position(friends[0].view)
        await eventually(copies)
        early = copies()
        await eventually(lambda: len(copies()) == 2 and not copies() & early)
        assert "back-up failed" not in server.output
    await site.windows.until_none_runs("python.exe")

    for file in site.store.parent.glob(f"{site.store.name}*"):
        file.unlink()
    command = (site.windows.four_colors, *site.serve_words())
    async with site.windows.start(*command, console=True) as refused:
        assert await refused.until_it_ends() == 1
        printed = re.search(r"(?m)^ +(.+ restore .+)", refused.output)
        assert printed
    await site.windows.run("cmd", "/c", "%PASTED%", env={"PASTED": printed[1]})
    async with site.serving(), coming_back(friends[0]) as host:
        assert position(host.view) == saved
    return "made and pruned; with the store deleted, the printed command brought the game back"


async def last_byte(site: Site) -> str:
    """Microsoft's C runtime cuts a final Ctrl-Z from a file that it opens in text mode."""
    async with site.serving(), Client(site.url, "Ana") as host:
        pass
    filler = _end_with_ctrl_z(site.store)

    control = site.folder / "control"
    shutil.copy(site.store, control)
    in_text_mode = "import os, sys; os.open(sys.argv[1], os.O_RDWR)"
    await site.windows.run(site.windows.python, "-c", in_text_mode, control)
    is_cut = control.stat().st_size == site.store.stat().st_size - 1
    assert is_cut, "this C runtime cuts nothing, so it is not Microsoft's"

    await site.run("backup", "copy.db")
    async with site.serving(), coming_back(host):
        pass
    for file in (site.store, site.folder / "copy.db"):
        with closing(sqlite3.connect(file)) as db:
            (found,) = db.execute("SELECT filler FROM probe WHERE id = 2").fetchone()
        assert found == filler, f"{file.name} has lost its last byte"
    return "a store that ends in 0x1A stays whole, on a C runtime that was seen to cut that byte"


async def network_share(site: Site) -> str:
    """SQLite refuses a share's path if it is written in the usual way for a `file:` address."""

    async def run(*words: object, status: int = 0) -> str:
        python = site.windows.venv / "Scripts/python.exe"
        return await site.windows.run(python, "-c", _KEEPING_SHARES, *words, status=status)

    folder, share = site.windows.empty_share("nas", "games"), r"\\nas\games"
    async with site.serving(), Client(site.url, "Ana") as host:
        await run("backup", rf"{share}\copy.db")
    await site.windows.until_none_runs("python.exe")
    await run("restore", rf"{share}\copy.db", "--replace")
    async with site.serving(), coming_back(host) as again:
        assert again.view.seats["0"].name == "Ana"

    refusal = await run(*site.serve_words(), "--store", rf"{share}\live.db", status=1)
    assert "is on a network share" in refusal, refusal
    assert [path.name for path in folder.iterdir()] == ["copy.db"]
    return "a back-up went there and came back; a live store there is refused, with the reason"


def _end_with_ctrl_z(store: Path) -> bytes:
    """Add a value that fills the file's last page, in a row that the server never touches."""
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        db.execute("VACUUM")
        (page_size,) = db.execute("PRAGMA page_size").fetchone()
        filler: bytes = _CTRL_Z * (2 * page_size + page_size // 2)
        db.execute("INSERT INTO probe VALUES (2, ?)", (filler,))
    assert store.read_bytes().endswith(_CTRL_Z)
    return filler
