"""The loop that deletes what is out of date or over its bound."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Final

import msgspec
from msgspec import Struct, structs

from server.club.summary import ClubSummary
from server.documents import EVERYONE, LogSummary, share_of
from server.players.devices import OFFERS, Offer
from server.players.record import ERASED, ESTABLISHED, NEWCOMERS, PlayerRecord
from server.push.subscriptions import SUBSCRIBERS, Subscriptions
from server.settings import Settings
from server.store.base import Store
from server.store.documents import ANY_SCORE, Documents, Transaction
from server.store.errors import StoreDown
from server.table.record import REPLAYS, StoredReplay
from server.table.summary import TableSummary
from server.upkeep.trimming import expire, trim

BLANK_CLUB_DAYS: Final = 7
_DAY_MS: Final = 86_400_000
_LOGS_AT_ONCE: Final = 10
_REPLAYS_AT_ONCE: Final = 25


class _LastEntry(Struct):
    seq: int
    at: int


async def keep_sweeping(store: Store, settings: Settings, update_clock: Callable[[], None]) -> None:
    earlier = store.now()
    while True:
        update_clock()
        now = store.now()
        with suppress(StoreDown):
            # If the clock has just stepped forward, tables in play have yet to catch up with it.
            await sweep(store, settings, min(earlier, now))
        earlier = now
        await asyncio.sleep(min(60, settings.timing.unused / 4000))


async def sweep(store: Store, settings: Settings, now: int) -> None:
    documents, days = store.documents, settings.club_days
    await _expire_logs(store, TableSummary, now - settings.timing.unused)
    await _expire_logs(store, ClubSummary, now - round(days * _DAY_MS))
    await _expire_logs(store, ClubSummary, now - BLANK_CLUB_DAYS * _DAY_MS, blank=True)
    await expire(documents, Offer, OFFERS, now)
    while await documents.transact(partial(_expire_replays, documents, now)):
        pass
    await trim(documents, StoredReplay, REPLAYS, settings.max_replays)
    await trim(documents, PlayerRecord, ESTABLISHED, settings.max_players)
    await trim(documents, PlayerRecord, ERASED, settings.max_players)
    await trim(documents, Subscriptions, SUBSCRIBERS, settings.max_players)
    left = settings.max_players - await documents.size(ESTABLISHED, EVERYONE)
    await trim(documents, PlayerRecord, NEWCOMERS, max(left, settings.max_players // 10))


async def _expire_replays(documents: Documents, now: int, transaction: Transaction) -> bool:
    await asyncio.sleep(0)  # tables in play go on between batches
    due = await documents.next_in(StoredReplay, share_of(REPLAYS), _REPLAYS_AT_ONCE, now)
    replays = await transaction.get_all(StoredReplay, list(due))
    for id, replay in replays.items():
        if await documents.lowest(ClubSummary.listing(id), 1):
            transaction.put(id, structs.replace(replay, until=now + _DAY_MS))
        else:
            transaction.delete(StoredReplay, id)
    return bool(replays)


async def _expire_logs(
    store: Store, type: type[LogSummary], before: int, *, blank: bool = False
) -> None:
    index, last_time = share_of(type.pool(blank=blank)), None
    while (
        due := await store.documents.next_in(type, index, _LOGS_AT_ONCE, before - 1)
    ) != last_time:
        await asyncio.gather(*(_expire_log(store, type, code, before) for code in due))
        last_time = due


async def _expire_log(store: Store, type: type[LogSummary], code: str, before: int) -> None:
    """A move does not touch the summary, so only the log knows when it was last used."""

    async def note_use(transaction: Transaction) -> None:
        if summary := await transaction.get(type, code):
            transaction.put(code, structs.replace(summary, used=last.at))

    entries = await store.read(code)
    try:
        last = msgspec.json.decode(entries[-1], type=_LastEntry) if entries else _LastEntry(0, 0)
    except (msgspec.DecodeError, UnicodeError):
        last = _LastEntry(ANY_SCORE, 0)
    if last.at < before:
        await store.delete(code, last.seq, type.deleted(code))
    else:
        await store.documents.transact(note_use)
