"""This process's copy of a table: its queue, its timer, and the path from decision to screen."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Final, Protocol, TypeAlias

from engine.refusal import Refusal
from server.audience import Audience
from server.guest import Guest
from server.store.base import Store, StoreDown, Write
from server.table import deadlines, log, presence
from server.table.draft import Draft, House
from server.table.facts import Fact
from server.table.state import Table

Decision: TypeAlias = Callable[[Draft], None]

RETRY_SECONDS: Final = 0.5
RETRY_AFTER_A_BUG_SECONDS: Final = 10
ASLEEP_MS: Final = 3000  # a timer this late means that the process was frozen

logger = logging.getLogger("four_colors")


class Home(Protocol):
    """What a room needs of the node that holds it."""

    store: Store
    house: House
    stopping: bool

    def new_entry_id(self) -> str: ...
    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...
    def release(self, room: "Room") -> None: ...


class Room:
    def __init__(self, code: str, home: Home) -> None:
        self.code = code
        self.table: Table | None = None
        self.audience = Audience(code, home.house.timing)
        self.arriving = 0
        self.in_doubt = False  # the store failed: presence and clocks need putting right
        self._home = home
        self._seq, self._last_id = 0, ""
        self._queue = asyncio.Lock()  # first come, first served
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = 0

    async def open(self, guest: Guest, table: Table, decision: Decision) -> None:
        async with self._queue:
            draft = self._draft(table)
            decision(draft)
            if not await self._append(draft):
                raise Refusal("try_again", "That table code was taken. Please try again.")
            self.audience.admit(guest, draft.table, draft.now)

    async def admit(self, guest: Guest, decision: Decision) -> None:
        async with self._queue:
            if self.in_doubt or self.table is None:
                await self._put_right()
            else:
                await self._catch_up()
            table = await self._commit(decision)
            self.audience.admit(guest, table, self._home.store.now())
            self._set_timer()

    async def submit(self, decision: Decision) -> None:
        async with self._queue:
            if self.in_doubt:
                await self._put_right()
            await self._commit(decision)

    async def part(self, guest: Guest) -> None:
        self.audience.drop(guest)
        await self._tend(self._mark_away)

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    # From decision to screen

    def _draft(self, table: Table) -> Draft:
        return Draft(table, self._home.store.now(), self._home.house)

    async def _commit(self, decision: Decision) -> Table:
        """Decide, store, show. If another node got there first, catch up and decide again."""
        while True:
            if self.table is None or self.table.closed:
                raise Refusal("no_table", "There is no table with that code. It may have closed.")
            draft = self._draft(self.table)
            try:
                decision(draft)
            except Refusal:
                if await self._catch_up():  # a refusal appends nothing, so it would hide a lag
                    continue
                raise
            if not draft.facts or await self._append(draft):
                return self.table
            if not await self._catch_up():
                raise StoreDown("the store refused an entry that follows its own log")

    async def _append(self, draft: Draft) -> bool:
        table, facts = draft.table, tuple(draft.facts)
        entry = log.new_entry(self._seq + 1, self._home.new_entry_id(), self._last_id, table, facts)
        write = Write(
            self.code,
            entry.seq,
            entry.id,
            entry.after,
            entry.at,
            log.encode(entry),
            checkpoint=entry.checkpoint is not None,
            last=table.closed,
        )
        try:
            stored = await self._home.store.append(write)
        except StoreDown:
            self._doubt(RETRY_SECONDS)
            raise
        if stored:
            self._advance(entry, table)
        return stored

    def _advance(self, entry: log.Entry, table: Table) -> None:
        before, self.table = self.table, table
        self._seq, self._last_id = entry.seq, entry.id
        self._show(before, table, entry.facts)
        self._set_timer()

    def _show(self, before: Table | None, table: Table, facts: tuple[Fact, ...]) -> None:
        same_company = before and before.seats is table.seats and before.watchers is table.watchers
        if table.closed or not same_company:
            self.audience.see_out(table, facts)
        self.audience.show(table, facts)

    # Keeping up with the store

    async def _catch_up(self) -> bool:
        """Read what this copy has missed, and say if there was anything."""
        store = self._home.store
        entries = [log.decode(stored) for stored in await store.read(self.code, self._seq)]
        if self.table and entries and self._last_id in (entries[0].id, entries[0].after):
            missed = entries[entries[0].id == self._last_id :]
            for entry in missed:
                self._advance(entry, log.follow(self.table, entry))
            return bool(missed)
        if self._seq:  # this copy is not on the stored log at all
            entries = [log.decode(stored) for stored in await store.read(self.code)]
        return self._reload(entries)

    def _reload(self, entries: list[log.Entry]) -> bool:
        had_one = self.table is not None
        if entries:
            self.table = log.load(entries)
            self._seq, self._last_id = entries[-1].seq, entries[-1].id
            self.audience.start_over(self.table, self._home.store.now())
        else:
            self.table, self._seq, self._last_id = None, 0, ""
            self.audience.see_out(None, ())
        return had_one or bool(entries)

    async def _put_right(self) -> None:
        """After a restart or an outage: presence first, then fresh clocks, and only then timers."""
        store, after_outage = self._home.store, self.in_doubt
        self.cancel_timer()
        self.in_doubt = True
        try:
            await self._catch_up()
            if self.table and not self.table.closed:
                live = await store.live_nodes()

                def decision(draft: Draft) -> None:
                    presence.put_right(draft, store.node, self.audience.players, live)
                    if after_outage:
                        presence.restart_clocks(draft)

                await self._commit(decision)
        except BaseException:
            self.in_doubt = False
            if after_outage or self.table:
                self._doubt(RETRY_SECONDS)
            raise
        self.in_doubt = False
        self._set_timer()

    async def _mark_away(self) -> None:
        node, here = self._home.store.node, self.audience.players
        await self._commit(lambda d: presence.forget(d, lambda p, at: at == node and p not in here))

    # The timer

    def _set_timer(self) -> None:
        """A timer that is due sooner is left alone: waking early is cheaper than moving it."""
        if self.in_doubt or not self.table or not self.audience.guests:
            return
        at = deadlines.next_due(self.table, self._home.house.timing)[0]
        if not self._timer or at < self._timer_at:
            self._timer_at = at
            self._ring_in((at - self._home.store.now()) / 1000)

    def _doubt(self, retry_seconds: float) -> None:
        self.in_doubt = True
        self._ring_in(retry_seconds)

    def _ring_in(self, seconds: float) -> None:
        self.cancel_timer()
        self._timer = asyncio.get_running_loop().call_later(max(seconds, 0), self._ring)

    def _ring(self) -> None:
        self._timer = None
        if not self._home.stopping:
            self._home.spawn(self._tend(self._wake))

    async def _wake(self) -> None:
        if self.table and self.table.awake:
            due = deadlines.next_due(self.table, self._home.house.timing)[0]
            if self._home.store.now() - max(due, self.table.at) > ASLEEP_MS:
                self.in_doubt = True
                await self._put_right()
        await self._commit(deadlines.wake)
        self._set_timer()

    async def _tend(self, chore: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Do work that no client is waiting for, so that a failure means trying again later."""
        async with self._queue:
            try:
                if self.in_doubt:
                    await self._put_right()
                if self.table and not self.table.closed:
                    await chore()
            except Refusal:
                pass  # the table closed meanwhile
            except StoreDown:
                self._doubt(RETRY_SECONDS)
            except Exception:
                logger.exception("table failed")
                self._doubt(RETRY_AFTER_A_BUG_SECONDS)
                self.in_doubt = bool(self.audience.guests)  # or it would be kept for ever
        self._home.release(self)
