"""This module notices that the file is damaged, once the server is running."""

import asyncio
import sqlite3
import sys
from pathlib import Path
from subprocess import PIPE
from typing import Final

from server.store.sqlite.file import uri

_CODES: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def shown_by(error: Exception) -> str | None:
    """Give SQLite's words for the damage if that is what caused a failure, and otherwise None."""
    for cause in (error, error.__cause__, *error.args):
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF in _CODES:
            return str(cause)
    return None


async def search(path: Path) -> str | None:
    """Read the whole file, and give the first damage that is found, or None.

    It runs in a process of its own, because before SQLite 3.41 nothing can stop such a check in a
    thread. It raises `OSError` if the check could not be made.
    """
    command = (sys.executable, "-I", str(Path(__file__).with_name("checker.py")), uri(path, "ro"))
    checker = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
    )
    assert checker.stdin
    assert checker.stdout
    assert checker.stderr
    try:
        verdict, failure = await asyncio.gather(checker.stdout.read(), checker.stderr.read())
    finally:
        checker.stdin.close()  # which ends it
        await checker.wait()
    if not verdict:
        raise OSError(failure.decode(errors="replace").strip().rpartition("\n")[2] or "killed")
    last_line = verdict.decode(errors="replace").splitlines()[-1]
    return None if last_line == "ok" else last_line
