"""A sweep deletes whatever is out of date or over its bound."""

import asyncio
import logging
from collections import Counter
from functools import partial
from typing import Final

import msgspec
from msgspec import Struct, structs

from server.features.players.devices import OFFERS, Offer
from server.features.players.record import ERASED, ESTABLISHED, NEWCOMERS, PlayerRecord
from server.features.players.subscriptions import SUBSCRIBERS, Subscriptions
from server.features.upkeep import overdue
from server.features.upkeep.trimming import expire, trim
from server.formats.document import EVERYONE, Document, LogSummary, share_of
from server.game.club.summary import ClubSummary
from server.game.table.record import REPLAYS, StoredReplay
from server.game.table.summary import TableSummary
from server.settings import Settings
from server.store.base import Store
from server.store.documents import ANY_SCORE, Documents, Transaction

BLANK_CLUB_DAYS: Final = 7
_DAY_MS: Final = 86_400_000
_LOGS_AT_ONCE: Final = 10
_REPLAYS_AT_ONCE: Final = 25

logger = logging.getLogger("four_colors")


class _LastEntry(Struct):
    seq: int
    at: int


async def sweep(store: Store, settings: Settings, now: int, ran: int = 0) -> None:
    """Delete what is due. `ran` is how many milliseconds this node has run since its last sweep."""
    documents, gone = store.documents, Counter[str]()
    try:
        unused = now - settings.timing.unused
        if await _may_expire(store, TableSummary, TableSummary.pool(), unused - 1):
            gone["tables"] = await _expire_logs(store, TableSummary, unused)
        await expire(documents, Offer, OFFERS, now)
        if await _may_expire(store, StoredReplay, REPLAYS, now):
            step = partial(_expire_replays, documents, now)
            while (count := await documents.transact(step)) is not None:
                gone["replays"] += count
        gone["replays"] += await _trim(store, StoredReplay, REPLAYS, settings.max_replays)
        most = settings.max_players
        gone["players"] += await _trim(store, PlayerRecord, ESTABLISHED, most)
        await trim(documents, PlayerRecord, ERASED, most)
        await trim(documents, Subscriptions, SUBSCRIBERS, most)
        left = most - await documents.size(ESTABLISHED, EVERYONE)
        gone["players"] += await _trim(store, PlayerRecord, NEWCOMERS, max(left, most // 10))
        # This comes last because it writes, which a full store refuses.
        gone["clubs"] = await _expire_clubs(store, settings, now, ran)
    finally:
        if +gone:
            logger.info("deleted as out of date or over a bound", extra=+gone)


async def _may_expire(store: Store, type: type[Document], pool: str, up_to: int) -> bool:
    """Say if anything is due, once a back-up holds it."""
    is_due = await store.documents.next_in(type, share_of(pool), 1, up_to)
    return bool(is_due) and await store.backups.before_deleting() == "safe"


async def _trim(store: Store, type: type[Document], pool: str, bound: int) -> int:
    """Cut a pool down to its bound. A back-up is tried first, but the bound holds if that fails."""
    is_over = await store.documents.size(pool, EVERYONE) > bound
    if not is_over or await store.backups.before_deleting() == "elsewhere":
        return 0
    return await trim(store.documents, type, pool, bound)


async def _expire_clubs(store: Store, settings: Settings, now: int, ran: int) -> int:
    """Begin, go on with or end the wait of overdue clubs, and give how many were deleted."""
    documents, count = store.documents, 0
    lives = {False: round(settings.club_days * _DAY_MS), True: BLANK_CLUB_DAYS * _DAY_MS}
    days = min(overdue.WAIT_DAYS, settings.club_days)

    async def overdue_at(time: int, most: int) -> dict[str, int]:
        """Give each overdue club's code, with the time since which it must have been used."""
        return {
            code: time - life
            for blank, life in sorted(lives.items(), key=lambda pair: -pair[1])
            for code in await documents.next_in(
                ClubSummary, share_of(ClubSummary.pool(blank=blank)), most, time - life - 1
            )
        }

    wait = await overdue.go_on(documents, now, ran)
    if not wait:
        found = await overdue_at(now, settings.max_clubs)
        if unused := [
            code for code in found if await _unused(store, ClubSummary, code, found[code])
        ]:
            await overdue.begin(documents, now)
            logger.warning(
                "clubs are overdue, and will be deleted unless someone opens them",
                extra={"clubs": len(unused), "days_of_running_left": days},
            )
    elif not await overdue_at(wait.earliest, 1):
        await overdue.end(documents)  # they have been opened, or the clock has been put right
    elif wait.waited >= days * _DAY_MS and await store.backups.before_deleting() == "safe":
        for blank, life in lives.items():
            count += await _expire_logs(store, ClubSummary, wait.earliest - life, blank=blank)
        await overdue.end(documents)
    return count


async def _expire_replays(documents: Documents, now: int, transaction: Transaction) -> int | None:
    """Delete one batch of expired replays, and give how many went, or None if none was due."""
    await asyncio.sleep(0)  # tables in play go on between batches
    due = await documents.next_in(StoredReplay, share_of(REPLAYS), _REPLAYS_AT_ONCE, now)
    replays, count = await transaction.get_all(StoredReplay, list(due)), 0
    for id, replay in replays.items():
        if await documents.lowest(ClubSummary.listing(id), 1):
            transaction.put(id, structs.replace(replay, until=now + _DAY_MS))
        else:
            transaction.delete(StoredReplay, id)
            count += 1
    return count if replays else None


async def _expire_logs(
    store: Store, type: type[LogSummary], before: int, *, blank: bool = False
) -> int:
    """Delete the logs that have not been used since `before`, and give how many went."""

    async def expire_one(code: str) -> bool:
        if last := await _unused(store, type, code, before):
            await store.delete(code, last.seq, *type.all_deleted(code))
        return bool(last)

    index, last_time, count = share_of(type.pool(blank=blank)), None, 0
    while (
        due := await store.documents.next_in(type, index, _LOGS_AT_ONCE, before - 1)
    ) != last_time:
        count += sum(await asyncio.gather(*(expire_one(code) for code in due)))
        last_time = due
    return count


async def _unused(
    store: Store, type: type[LogSummary], code: str, before: int
) -> _LastEntry | None:
    """Give a log's last entry if that is older than `before`, and otherwise note its use.

    A move does not touch the summary, so only the log knows when it was last used.
    """

    async def note_use(transaction: Transaction) -> None:
        if summary := await transaction.get(type, code):
            transaction.put(code, structs.replace(summary, used=last.at))

    await asyncio.sleep(0)  # tables in play go on between logs
    entries = await store.read(code)
    try:
        last = msgspec.json.decode(entries[-1], type=_LastEntry) if entries else _LastEntry(0, 0)
    except (msgspec.DecodeError, UnicodeError):
        last = _LastEntry(ANY_SCORE, 0)
    if last.at < before:
        return last
    await store.documents.transact(note_use)
    return None
