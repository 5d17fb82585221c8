"""A room is one log that is open on this node. Every decision takes the one path in `commit`."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Any, Final, Generic, Protocol

from engine.refusal import Refusal
from server.formats.document import Change
from server.formats.entries import Mail, UnreadableLog
from server.game.roster import presence
from server.process import metrics
from server.rooms.audience import Audience
from server.rooms.kind import D, Kind, S
from server.rooms.recovery import Recovery
from server.rooms.replica import Replica, Update
from server.rooms.timer import MOST_DEADLINES, Timer, is_from_the_future
from server.rooms.viewer import Viewer
from server.store import meter
from server.store.base import Store
from server.store.errors import StoreDown

RETRY_SECONDS: Final = 0.5
RETRY_AFTER_A_BUG_SECONDS: Final = 10

logger = logging.getLogger("four_colors")


class Owner(Protocol):
    """This is what a room needs of its node."""

    store: Store
    stopping: bool

    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...
    def release(self, code: str) -> None: ...
    def stored(self, documents: tuple[Change, ...], mail: Mail | None) -> None: ...


class Room(Generic[S, D]):
    """A room makes one decision at a time for a table or a club, stores it, and then shows it.

    A decision is a function that adds facts to a draft, or raises `Refusal`.
    """

    def __init__(self, code: str, kind: Kind[S, D], node: Owner) -> None:
        self.code, self.kind, self.node, self.store = code, kind, node, node.store
        self.holders = 0  # sockets and jobs; the node keeps the room while there are any
        self.audience = Audience(code, kind.views)
        self.timer = Timer(kind, node.store.now)
        self.recovery = Recovery(kind, node.store, self.audience, self.timer.is_overdue)
        self._replica = Replica(code, kind.log, node.store)
        self._queue = asyncio.Lock()  # first come, first served

    @property
    def state(self) -> S | None:
        return self._replica.state

    async def submit(self, decision: Callable[[D], None]) -> None:
        """Wait for this room's turn, and commit a decision. This is the usual way in."""
        async with self._queue:
            if self.recovery.needed or self._replica.state is None:
                await self._recover()
            await self.commit(decision)

    async def commit(self, decision: Callable[[D], None]) -> None:
        """Decide, store and show. The caller must already have the room's turn.

        If another node got there first, this catches up and decides again.
        """
        while True:
            draft = self._new_draft()
            try:
                decision(draft)
            except Refusal:
                # A refusal appends nothing, so nothing else would reveal a lagging copy.
                if self.store.shared and await self.catch_up():
                    continue
                raise
            if not draft.facts:
                return
            if update := await self._append(draft):
                self._show(update)
                return
            if not await self.catch_up():
                raise StoreDown("the store refused an entry that follows its own log")

    def _new_draft(self) -> D:
        state, now = self._replica.state, self.store.now()
        if state is None or state.closed:
            raise Refusal(f"no_{self.kind.name}", self.kind.missing)
        if not is_from_the_future(state, now):
            return self.kind.draft(state, max(now, state.at))
        draft = self.kind.draft(state, now)
        self.kind.restart_clocks(draft)
        return draft

    async def _append(self, draft: D) -> Update[S] | None:
        draft.finish()
        documents, mail = self.kind.documents(draft, self.code), self.kind.mail(draft)
        try:
            update = await self._replica.append(draft, documents, mail)
        except StoreDown:
            self.recover_in()
            raise
        if update:
            metrics.MOVES.inc(self.kind.count_moves(draft))
            if documents or mail:
                self.node.stored(documents, mail)
            if draft.state.closed:
                logger.info("%s closed", self.kind.name, extra={self.kind.name: draft.state.id})
        return update

    def _show(self, update: Update[S]) -> None:
        before, after, audience = update.before, update.after, self.audience
        if before is None or after is None:
            audience.start_over(after, self.store.now())
        else:
            if after.closed or not before.roster.has_same_people_as(after.roster):
                audience.dismiss_the_gone(after, update.facts)
                if presence.is_shown_as_away(after.roster, audience.players, self.store.node):
                    self.run_soon(self._recover)  # another node has taken this one for dead
            audience.show(before, after, update.facts)
        self._set_timer()

    async def catch_up(self) -> bool:
        """Read and show what other nodes have appended, and say if there was anything."""
        updates = await self._replica.catch_up()
        for update in updates:
            self._show(update)
        return bool(updates)

    def receive(self, entry: bytes) -> None:
        """Queue an entry that another node has published."""

        async def follow() -> None:
            for update in await self._replica.receive(entry):
                self._show(update)

        self.run_soon(follow)

    async def create(
        self, state: S, decision: Callable[[D], None], viewer: Viewer | None = None
    ) -> bool:
        """Begin the log with this state and decision. The answer is no if the code is taken."""
        async with self._queue:
            if self.state:
                return False
            draft = self.kind.draft(state, self.store.now())
            decision(draft)
            created = await self._append(draft) is not None
            if created and viewer:
                self._welcome(viewer)
            return created

    async def admit(self, viewer: Viewer, decision: Callable[[D], None]) -> None:
        """Commit the decision that lets someone in, and send their socket its first view."""

        def coming_in(draft: D) -> None:
            decision(draft)
            presence.mark_looking(draft, viewer.player, self.store.node, True)

        async with self._queue:
            await self._recover()
            await self.commit(coming_in)
            self._welcome(viewer)

    def _welcome(self, viewer: Viewer) -> None:
        assert self.state
        self.holders += 1  # until it parts
        self.audience.admit(viewer, self.state, self.store.now())
        self._set_timer()

    async def part(self, viewer: Viewer) -> None:
        """Take a closed socket out of the room, and mark its player away if it was their last."""

        def mark_away(draft: D) -> None:
            node, here = self.store.node, self.audience.players
            self.kind.mark_away(draft, lambda player, at: at == node and player not in here)
            self.note_looking(draft, viewer.player)
            if viewer.said_goodbye:
                self.kind.say_goodbye(draft, viewer.player)

        self.audience.drop(viewer)
        await self._run_and_release(lambda: self.commit(mark_away))

    def note_looking(self, draft: D, player: str) -> None:
        """Record whether any of this player's sockets on this node has its page in view."""
        on = any(one.looking for one in self.audience.viewers if one.player == player)
        presence.mark_looking(draft, player, self.store.node, on)

    def run_soon(self, job: Callable[[], Awaitable[object]]) -> None:
        """Queue work that no client is waiting for."""
        self.holders += 1
        self.node.spawn(self._run_and_release(job))

    async def _run_and_release(self, job: Callable[[], Awaitable[object]]) -> None:
        if self.audience.viewers:
            await self.audience.viewers[0].turn()
        async with self._queue:
            await self._attempt(job)
        self.node.release(self.code)

    async def _attempt(self, job: Callable[[], Awaitable[object]]) -> None:
        """Run work that nobody is waiting for. If it fails, the room recovers later."""
        name, viewers = self.kind.name, self.audience.viewers
        try:
            if self.recovery.needed:
                await self._recover()
            if self.state and not self.state.closed:
                await job()
        except Refusal:  # it has closed meanwhile
            self.recovery.give_up()
        except StoreDown:
            self.recover_in()
        except UnreadableLog as error:
            self.recovery.give_up()
            if viewers:
                logger.error("%s unreadable", name, extra={"cause": str(error)})
            for viewer in list(viewers):  # during an upgrade, another node may read it
                self.audience.ask_to_rejoin(viewer)
        except Exception:
            logger.exception("%s failed", name, extra={name: self.state and self.state.id})
            if viewers:
                self.recover_in(RETRY_AFTER_A_BUG_SECONDS)
            else:
                self.recovery.give_up()

    async def catch_up_with_time(self) -> None:
        """Do what the timer would have done, had anyone been connected."""
        async with self._queue:
            await self._recover()
            for _ in range(MOST_DEADLINES):
                state = self.state
                if not state or state.closed or self.kind.next_deadline(state) > self.store.now():
                    return
                await self.timer.meet_deadline(state, self.commit)
                if self.state is state:
                    return

    def recover_in(self, seconds: float = RETRY_SECONDS) -> None:
        """Plan a recovery. Nothing else is committed until it has run."""
        self.recovery.failures += 1
        self.timer.fire_in(seconds, self._fire)

    def check_nodes(self, live: Collection[str]) -> None:
        """Recover if anyone here is on a node that has died, so that they are marked away."""
        if self.state and not self.recovery.needed and not self.state.nodes.issubset(live):
            self.run_soon(self._recover)

    async def _recover(self) -> None:
        """Catch up, and correct the room. If the store fails or pauses meanwhile, do it again.

        Clocks that were restarted before a long pause may have run out by its end.
        """
        while True:
            failures = self.recovery.failures
            if self.store.shared or self.recovery.needed or self.state is None:
                await self.catch_up()
            if self.state and not self.state.closed:
                await self.recovery.correct(self.state, self.commit)
            self.recovery.recovered = failures
            if not self.recovery.needed:
                break
        self._set_timer()

    def _set_timer(self) -> None:
        if (state := self._replica.state) and self.audience.viewers and not self.recovery.needed:
            self.timer.set(state, self._fire)

    def _fire(self) -> None:
        self.timer.cancel()
        if not self.node.stopping:
            self.run_soon(self._meet_deadline)

    async def _meet_deadline(self) -> None:
        state, now = self.state, self.store.now()
        assert state
        if not self._find_a_payer():
            self.timer.fire_in(RETRY_SECONDS, self._fire)
            return
        if self.timer.is_overdue(state, now):
            self.recover_in(0)
            return
        if is_from_the_future(state, now):  # or is it this node that has missed a step?
            await self._recover()
        if await self.timer.meet_deadline(state, self.commit):
            self._set_timer()
        else:
            self.timer.fire_in(RETRY_SECONDS, self._fire)

    def _find_a_payer(self) -> bool:
        """Charge this task to anyone here who can afford it, so one address holds up no other."""
        for viewer in self.audience.viewers:
            if viewer.network.may_play_on:
                meter.payer.set(viewer.network)
                return True
        return not self.audience.viewers
