"""One table on this node: its queue and its timer. Every decision takes the path in `_commit`."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine
from functools import partial
from typing import Any, Final, Protocol, TypeAlias

from websockets.frames import CloseCode

from engine.refusal import Refusal
from server.process import metrics
from server.rooms.audience import Audience
from server.rooms.guest import Guest
from server.rooms.replica import Replica
from server.store.base import Store
from server.store.errors import StoreDown
from server.table import deadlines, presence
from server.table.draft import CLOCK_STEP_MS, Draft, House
from server.table.facts import Fact
from server.table.log import UnreadableLog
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

    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...
    def release(self, room: "Room") -> None: ...


class Room:
    def __init__(self, code: str, home: Home) -> None:
        self.code = code
        self.audience = Audience(code, home.house.timing)
        self.holders = 0  # sockets and chores; the node keeps the room while there are any
        self._home = home
        self._replica = Replica(code, home.store, self._show, self._start_over)
        self._queue = asyncio.Lock()  # first come, first served
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = self._failed_at = 0
        # Lapses of the store are counted, so that one during a repair is not forgotten.
        self._lapses = self._repaired = 0

    @property
    def table(self) -> Table | None:
        return self._replica.table

    @property
    def in_doubt(self) -> bool:
        """The store has failed, so presence and the clocks need putting right."""
        return self._lapses != self._repaired

    async def open(self, guest: Guest, table: Table, decision: Decision) -> None:
        async with self._queue:
            draft = Draft(table, self._home.store.now(), self._home.house)
            decision(draft)
            if not await self._append(draft):
                raise Refusal("try_again", "That table code was taken. Please try again.")
            self._welcome(guest, draft.table)

    async def admit(self, guest: Guest, decision: Decision) -> None:
        async with self._queue:
            await self._put_right()
            self._welcome(guest, await self._commit(decision))

    async def submit(self, decision: Decision) -> None:
        async with self._queue:
            if self.in_doubt:
                await self._put_right()
            await self._commit(decision)

    async def part(self, guest: Guest) -> None:
        def mark_away(draft: Draft) -> None:
            node, here = self._home.store.node, self.audience.players
            presence.forget(draft, lambda player, at: at == node and player not in here)

        self.audience.drop(guest)
        await self._tend(lambda: self._commit(mark_away))

    def hear(self, entry: bytes) -> None:
        self._tend_soon(lambda: self._replica.hear(entry))

    def roll_call(self, live: Collection[str]) -> None:
        """Mark the players of dead nodes away."""
        if self.table and not self.in_doubt and not self.table.nodes.issubset(live):
            self._tend_soon(self._put_right)

    def doubt(self, retry_seconds: float = RETRY_SECONDS) -> None:
        self._lapses += 1
        self._ring_in(retry_seconds)

    def cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _welcome(self, guest: Guest, table: Table) -> None:
        self.holders += 1  # until it parts
        self.audience.admit(guest, table, self._home.store.now())
        self._set_timer()

    async def _commit(self, decision: Decision) -> Table:
        """Decide, store, show. If another node got there first, catch up and decide again."""
        replica, home = self._replica, self._home
        while True:
            if replica.table is None or replica.table.closed:
                raise Refusal("no_table", "There is no table with that code. It may have closed.")
            draft = Draft(replica.table, home.store.now(), home.house)
            if draft.now < replica.table.at:  # the clock has stepped back
                presence.restart_clocks(draft)
            try:
                decision(draft)
            except Refusal:
                # A refusal appends nothing, so nothing else would reveal a lagging copy.
                if home.store.shared and await replica.catch_up():
                    continue
                raise
            if not draft.facts or await self._append(draft):
                return replica.table
            if not await replica.catch_up():
                raise StoreDown("the store refused an entry that follows its own log")

    async def _append(self, draft: Draft) -> bool:
        try:
            stored = await self._replica.append(draft)
        except StoreDown:
            self.doubt()
            raise
        if stored:
            metrics.count_moves(draft.facts)
            if draft.table.closed:
                logger.info("table closed", extra={"table": draft.table.id})
        return stored

    def _show(self, before: Table | None, table: Table, facts: tuple[Fact, ...]) -> None:
        same_company = before and before.seats is table.seats and before.watchers is table.watchers
        if table.closed or not same_company:
            self.audience.see_out(table, facts)
            if not self.audience.all_known(table, self._home.store.node):  # taken for dead
                self._tend_soon(self._put_right)
        self.audience.show(before or table, table, facts)
        self._set_timer()

    def _start_over(self, table: Table | None) -> None:
        self.audience.start_over(table, self._home.store.now())
        self._set_timer()

    async def _put_right(self) -> None:
        """After a restart or an outage: presence first, then fresh clocks, and only then timers."""
        store, lapses, after_outage = self._home.store, self._lapses, self.in_doubt
        if store.shared or after_outage or self.table is None:
            await self._replica.catch_up()
        if self.table and not self.table.closed:
            others = self.table.nodes - {store.node}
            dead = others and others.difference(await store.live_nodes())

            def decision(draft: Draft) -> None:
                presence.put_right(draft, store.node, self.audience.players, dead)
                if after_outage:  # this entry also fences out any write still on its way
                    presence.restart_clocks(draft)

            await self._commit(decision)
        self._repaired = lapses
        self._set_timer()

    def _set_timer(self) -> None:
        """A timer that is due sooner is left alone: waking early is cheaper than moving it."""
        table = self._replica.table
        if table and self.audience.guests and not self.in_doubt:
            at = deadlines.next_due(table, self._home.house.timing)[0]
            if table.at > self._home.store.now() + CLOCK_STEP_MS:
                at = self._home.store.now()  # any commit brings it back to the present
            if not self._timer or at < self._timer_at:
                self._ring_in((at - self._home.store.now()) / 1000)

    def _ring_in(self, seconds: float) -> None:
        self.cancel_timer()
        self._timer_at = self._home.store.now() + round(seconds * 1000)
        self._timer = asyncio.get_running_loop().call_later(max(seconds, 0), self._ring)

    def _ring(self) -> None:
        self._timer = None
        if not self._home.stopping:
            self._tend_soon(self._wake)

    async def _wake(self) -> None:
        table, now = self.table, self._home.store.now()
        assert table
        due = deadlines.next_due(table, self._home.house.timing)[0]
        if table.awake and now - max(due, table.at, self._failed_at) > ASLEEP_MS:
            self.doubt(0)
            return
        if table.at > now + CLOCK_STEP_MS:  # or is it this node that has missed a step?
            await self._put_right()
        for skipping in range(deadlines.MOST_AT_ONCE):
            try:
                await self._commit(partial(deadlines.wake, skipping=skipping))
                break
            except (StoreDown, UnreadableLog):
                raise
            except Exception:
                if not self.table or self.table.closed:
                    return
                if self._failed_at < due:  # once for each deadline
                    logger.exception("timed move failed", extra={"table": table.id})
                self._failed_at = now
        if skipping:
            self._ring_in(RETRY_SECONDS)
        else:
            self._set_timer()

    def _tend_soon(self, chore: Callable[[], Coroutine[Any, Any, object]]) -> None:
        self.holders += 1
        self._home.spawn(self._tend(chore))

    async def _tend(self, chore: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Do work that no client is waiting for, so that a failure means trying again later."""
        if self.audience.guests:
            await self.audience.guests[0].turn()
        async with self._queue:
            try:
                if self.in_doubt:
                    await self._put_right()
                if self.table and not self.table.closed:
                    await chore()
            except Refusal:  # the table has closed meanwhile
                self._repaired = self._lapses
            except StoreDown:
                self.doubt()
            except UnreadableLog as error:
                self._repaired = self._lapses
                self._send_away(error)
            except Exception:
                logger.exception("table failed", extra={"table": self.table and self.table.id})
                if self.audience.guests:
                    self.doubt(RETRY_AFTER_A_BUG_SECONDS)
                else:  # with nobody waiting, it is let go
                    self._repaired = self._lapses
        self._home.release(self)

    def _send_away(self, error: UnreadableLog) -> None:
        """During an upgrade, reconnecting may take them to a node that can read it."""
        if self.audience.guests:
            logger.error("table unreadable", extra={"cause": str(error)})
        for guest in list(self.audience.guests):
            self.audience.drop(guest)
            guest.close(CloseCode.TRY_AGAIN_LATER, "join again")
