"""After a restart, an outage or a dead node: presence first, then fresh clocks, then the timer."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Collection
from typing import TYPE_CHECKING, Any, Final

from engine.refusal import Refusal
from server.entries import UnreadableLog
from server.rooms.kind import Draft, State
from server.rooms.timer import RETRY_SECONDS
from server.store.errors import StoreDown

if TYPE_CHECKING:
    from server.rooms.room import Room

RETRY_AFTER_A_BUG_SECONDS: Final = 10

logger = logging.getLogger("four_colors")


class Recovery:
    __slots__ = ("_failures", "_recovered", "_room")

    def __init__(self, room: Room[Any, Any]) -> None:
        self._room = room
        self._failures = self._recovered = 0  # counted, so that one during a recovery is not lost

    @property
    def needed(self) -> bool:
        return self._failures != self._recovered

    def schedule(self, seconds: float = RETRY_SECONDS) -> None:
        """Nothing else is committed until it has run."""
        self._failures += 1
        self._room.timer.fire_in(seconds)

    async def run(self) -> None:
        room, store, kind = self._room, self._room.store, self._room.kind
        failures, after_outage = self._failures, self.needed
        if store.shared or after_outage or room.state is None:
            await room.catch_up()
        if room.state and not room.state.closed:
            # Asked even of no node: the answer also brings the time, in case the clock has stepped.
            dead = await store.dead_among(room.state.nodes - {store.node})

            def correct(draft: Draft) -> None:
                here, late = room.audience.players, room.timer.is_overdue(draft.now)
                kind.mark_away(
                    draft, lambda player, at: player not in here if at == store.node else at in dead
                )
                kind.mark_here(draft, store.node, here)
                # After an outage, this entry also fences out any write still on its way.
                if after_outage or (late and draft.state.awake):
                    kind.restart_clocks(draft)

            await room.commit(correct)
        self._recovered = failures
        room.timer.set()

    def check_nodes(self, live: Collection[str]) -> None:
        """The players of a dead node must be marked away."""
        room = self._room
        if room.state and not self.needed and not room.state.nodes.issubset(live):
            room.run_soon(self.run)

    def check_presence(self, state: State) -> None:
        """Another node may have taken this one for dead."""
        room = self._room
        if room.kind.views.shown_as_away(state, room.audience.players, room.store.node):
            room.run_soon(self.run)

    async def attempt(self, job: Callable[[], Awaitable[object]]) -> None:
        """Nobody is waiting for this job, so a failure means recovering later."""
        room, name = self._room, self._room.kind.name
        try:
            if self.needed:
                await self.run()
            if room.state and not room.state.closed:
                await job()
        except Refusal:  # it has closed meanwhile
            self._give_up()
        except StoreDown:
            self.schedule()
        except UnreadableLog as error:
            self._give_up()
            if room.audience.guests:
                logger.error("%s unreadable", name, extra={"cause": str(error)})
            for guest in list(room.audience.guests):  # during an upgrade, another node may read it
                room.audience.ask_to_rejoin(guest)
        except Exception:
            logger.exception("%s failed", name, extra={name: room.state and room.state.id})
            if room.audience.guests:
                self.schedule(RETRY_AFTER_A_BUG_SECONDS)
            else:
                self._give_up()

    def _give_up(self) -> None:
        self._recovered = self._failures
