"""This module reads as many documents as a store's file still gives, however damaged it is."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

import msgspec

from server.admin.backup import files
from server.admin.migration import sqlite as format_1
from server.features.players.record import BANS, ERASED, PlayerRecord
from server.formats.document import Document, share_of

_DAMAGE: Final = (sqlite3.DatabaseError, UnicodeDecodeError, msgspec.DecodeError)
_LAST_ROWID: Final = 2**62

logger = logging.getLogger("four_colors")


def documents(path: Path, types: Iterable[type[Document]]) -> Iterator[tuple[str, Document]]:
    """Give each readable document of these types, with its id. A player may come twice."""
    wanted, whole = {type.kind: type for type in types}, True
    with closing(sqlite3.connect(files.untouched(path), uri=True)) as db:
        try:
            db.execute("PRAGMA writable_schema = ON")  # or a file that is cut short gives nothing
            for row in _rows(db):
                if row is None:
                    whole = False
                elif row[0] in wanted:
                    try:
                        yield row[1], msgspec.msgpack.decode(row[2], type=wanted[row[0]])
                    except (*_DAMAGE, TypeError):
                        whole = False
        except _DAMAGE:
            whole = False
        if not whole:
            logger.warning(
                "Some of the replaced store cannot be read. An erasure or a ban since the "
                "back-up may have been in that part, and would have to be made again."
            )
            yield from _listed_players(db)


def _rows(db: sqlite3.Connection) -> Iterator[tuple[str, str, bytes] | None]:
    """Give each document's kind, id and body, and None wherever some cannot be read."""
    if db.execute("PRAGMA user_version").fetchone() == (1,):
        format_1.prepare_to_read(db)
        yield from ((one.kind, one.id, one.body or b"") for one in format_1.players(db))
        return
    # One row at a time, because a query ends at the first bad page, and drops the row before it.
    query = "SELECT rowid, kind, id, body FROM documents WHERE rowid >= ? ORDER BY 1 LIMIT 1"
    rowid = after_last_read = 0
    while rowid < _LAST_ROWID:
        try:
            if not (row := db.execute(query, (rowid,)).fetchone()):
                return
        except _DAMAGE:
            row = None
        if row and row[0] >= rowid:
            yield row[1:]
            rowid = after_last_read = row[0] + 1
        else:
            yield None
            rowid += 1 + (rowid - after_last_read) // 100  # the steps grow, so that this ends


def _listed_players(db: sqlite3.Connection) -> Iterator[tuple[str, PlayerRecord]]:
    """Give a bare record for each player whom an index lists as banned or erased.

    The indexes are on other pages, so they may still name a player whose record is lost.
    """
    query = "SELECT id, score FROM indexes WHERE name = ?"
    with suppress(*_DAMAGE):
        for id, at in db.execute(query, (BANS,)):
            yield id, PlayerRecord(at, banned_at=at)
    with suppress(*_DAMAGE):
        for id, at in db.execute(query, (share_of(ERASED),)):
            yield id, PlayerRecord(at, erased=True)
