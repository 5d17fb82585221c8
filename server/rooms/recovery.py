"""A room recovers after a restart, an outage or the death of another node.

It first corrects who is present, then restarts the clocks, and only then sets its timer, so nobody
loses a turn to time in which they could not play.
"""

from collections.abc import Callable
from typing import Generic

from server.rooms.audience import Audience
from server.rooms.kind import Commit, D, Kind, S
from server.store.base import Store


class Recovery(Generic[S, D]):
    """This knows whether a room must recover, and makes the decision that corrects it."""

    __slots__ = ("_audience", "_is_overdue", "_kind", "_store", "failures", "recovered")

    def __init__(
        self,
        kind: Kind[S, D],
        store: Store,
        audience: Audience[S],
        is_overdue: Callable[[S, int], bool],
    ) -> None:
        self._kind, self._store, self._audience = kind, store, audience
        self._is_overdue = is_overdue
        self.failures = self.recovered = 0  # counted, so that one during a recovery is not lost

    @property
    def needed(self) -> bool:
        return self.failures != self.recovered

    def give_up(self) -> None:
        self.recovered = self.failures

    async def correct(self, state: S, commit: Commit[D]) -> None:
        """Commit who is really here, and restart the clocks if time has been lost."""
        kind, node, after_outage = self._kind, self._store.node, self.needed
        # Asked even of no node: the answer also brings the time, in case the clock has stepped.
        dead = await self._store.dead_among(state.nodes - {node})

        def decision(draft: D) -> None:
            here, late = self._audience.players, self._is_overdue(draft.before, draft.now)
            kind.mark_away(
                draft, lambda player, at: player not in here if at == node else at in dead
            )
            all_cut_off = bool(dead) and draft.before.awake and not draft.state.awake
            kind.mark_here(draft, node, here)
            kind.allow_for_outage(draft, after_outage or late or all_cut_off)
            # After an outage, this entry also fences out any write still on its way.
            if after_outage or (late and draft.state.awake):
                kind.restart_clocks(draft)

        await commit(decision)
