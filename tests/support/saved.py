"""Put a chosen position into a real store, for a real server to open."""

import time

from server import codes
from server.game.table.log import TABLE_LOG
from server.game.table.summary import TableSummary
from server.settings import Settings
from server.store import open_store
from server.store.base import Write
from tests.support.tables import Evening

CODE = "AEFHK23456"


def token(name):
    return name.ljust(32, "_")


class _WithTokens(Evening):
    def join(self, name, **more):
        return super().join(name, player=codes.hashed(token(name)), **more)

    def send(self, name, command):
        return super().send(codes.hashed(token(name)), command)


def evening_of(*company, **rules):
    return _WithTokens(*company, start=time.time_ns() // 1_000_000 - 60_000, **rules)


async def save(evening, where, code=CODE):
    store = await open_store(Settings(store=where)) if isinstance(where, str) else where
    summary = TableSummary.of(evening.table, evening.table.at).saved_as(code)
    for e in evening.log:
        entry = (code, e.seq, e.id, e.after, e.at, TABLE_LOG.encode(e), bool(e.checkpoint))
        assert await store.append(Write(*entry, documents=(summary,)))
    if store is not where:
        await store.close()
