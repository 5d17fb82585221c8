"""A room has one timer, which waits for the nearest deadline and then commits what is due."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Final, Generic

from engine.refusal import Refusal
from server.formats.entries import UnreadableLog
from server.game.roster.state import Place
from server.rooms.kind import Commit, D, Kind, S
from server.store.errors import StoreDown

CLOCK_STEP_MS: Final = 2000  # nodes differ a little about the time, but not by this much
FROZEN_MS: Final = 3000  # a timer this late means that the process was frozen
MOST_DEADLINES: Final = 20

logger = logging.getLogger("four_colors")


def is_from_the_future(state: Place, now: int) -> bool:
    """Say whether the clock has been set back since the log's last entry."""
    return state.at > now + CLOCK_STEP_MS


class Timer(Generic[S, D]):
    """This wakes a room at its next deadline, and notices when it has been woken far too late."""

    __slots__ = ("_due_at", "_failed_at", "_handle", "_kind", "_now")

    def __init__(self, kind: Kind[S, D], now: Callable[[], int]) -> None:
        self._kind, self._now = kind, now
        self._handle: asyncio.TimerHandle | None = None
        self._due_at = self._failed_at = 0

    def set(self, state: S, fire: Callable[[], None]) -> None:
        """Wait for the next deadline. An earlier timer stays, as that is cheaper than moving it."""
        now = self._now()
        # Any commit brings a log from the future back to the present.
        at = now if is_from_the_future(state, now) else self._kind.next_deadline(state)
        if not self._handle or at < self._due_at:
            self.fire_in((at - now) / 1000, fire)

    def fire_in(self, seconds: float, fire: Callable[[], None]) -> None:
        self.cancel()
        self._due_at = self._now() + round(seconds * 1000)
        self._handle = asyncio.get_running_loop().call_later(max(seconds, 0), fire)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def is_overdue(self, state: S, now: int) -> bool:
        """Say whether time has passed in which nobody could act: a freeze, or a clock's step."""
        if not state.awake or now - max(state.at, self._failed_at) <= FROZEN_MS:
            return False
        return now - self._kind.next_deadline(state) > FROZEN_MS

    async def meet_deadline(self, state: S, commit: Commit[D]) -> bool:
        """Commit the nearest deadline that works, and say whether none was skipped for a bug."""
        kind = self._kind
        for skipping in range(MOST_DEADLINES):
            try:
                await commit(partial(kind.meet_deadline, skipping=skipping))
            except (StoreDown, UnreadableLog):
                raise
            except Exception as error:
                if isinstance(error, Refusal) and error.code == f"no_{kind.name}":
                    raise
                if self._failed_at < kind.next_deadline(state):  # once for each deadline
                    logger.exception("timed move failed", extra={kind.name: state.id})
                self._failed_at = self._now()
            else:
                return not skipping
        return False
