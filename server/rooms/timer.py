"""A room's one timer. It waits for the nearest deadline, and then commits what is due."""

from __future__ import annotations

import asyncio
import logging
from typing import TYPE_CHECKING, Any, Final

from server.entries import UnreadableLog
from server.rooms.kind import State
from server.store.errors import StoreDown

if TYPE_CHECKING:
    from server.rooms.room import Room

CLOCK_STEP_MS: Final = 2000  # nodes differ a little about the time, but not by this much
FROZEN_MS: Final = 3000  # a timer this late means that the process was frozen
RETRY_SECONDS: Final = 0.5
MOST_DEADLINES: Final = 20

logger = logging.getLogger("four_colors")


def is_from_the_future(state: State, now: int) -> bool:
    """The clock has been set back since its last entry."""
    return state.at > now + CLOCK_STEP_MS


class Timer:
    __slots__ = ("_due_at", "_failed_at", "_handle", "_room")

    def __init__(self, room: Room[Any, Any]) -> None:
        self._room = room
        self._handle: asyncio.TimerHandle | None = None
        self._due_at = self._failed_at = 0

    def set(self) -> None:
        """A timer that is due sooner is left alone: firing early is cheaper than moving it."""
        room, state = self._room, self._room.state
        if state and room.audience.guests and not room.recovery.needed:
            now = room.store.now()
            # Any commit brings a log from the future back to the present.
            at = now if is_from_the_future(state, now) else room.kind.next_deadline(state)
            if not self._handle or at < self._due_at:
                self.fire_in((at - now) / 1000)

    def fire_in(self, seconds: float) -> None:
        self.cancel()
        self._due_at = self._room.store.now() + round(seconds * 1000)
        self._handle = asyncio.get_running_loop().call_later(max(seconds, 0), self._fire)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def is_overdue(self, now: int, due: int | None = None) -> bool:
        """Time has passed in which nobody could act: a freeze, or a step of the clock."""
        state = self._room.state
        if not state or not state.awake:
            return False
        due = due or self._room.kind.next_deadline(state)
        return now - max(due, state.at, self._failed_at) > FROZEN_MS

    def _fire(self) -> None:
        self._handle = None
        if not self._room.node.stopping:
            self._room.run_soon(self._meet_deadline)

    async def _meet_deadline(self) -> None:
        room, state, now = self._room, self._room.state, self._room.store.now()
        assert state
        due = room.kind.next_deadline(state)
        if self.is_overdue(now, due):
            room.recovery.schedule(0)
            return
        if is_from_the_future(state, now):  # or is it this node that has missed a step?
            await room.recovery.run()
        if await self._commit_first_that_works(due, now):
            self.set()
        else:
            self.fire_in(RETRY_SECONDS)

    async def _commit_first_that_works(self, due: int, now: int) -> bool:
        """A bug in one deadline must not block the next. Say if there was none."""
        room, kind = self._room, self._room.kind
        for skipping in range(MOST_DEADLINES):
            try:
                await room.commit(lambda draft: kind.meet_deadline(draft, skipping))  # noqa: B023
            except (StoreDown, UnreadableLog):
                raise
            except Exception:
                if not room.state or room.state.closed:
                    raise
                if self._failed_at < due:  # once for each deadline
                    logger.exception("timed move failed", extra={kind.name: room.state.id})
                self._failed_at = now
            else:
                return not skipping
        return False
