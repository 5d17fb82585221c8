"""This module hears the other nodes, so that one which rests need not ask Redis about them.

Each message on their channel is a word, and then the node that says it.
"""

import asyncio
from collections.abc import Callable
from typing import Final

from server.process.activity import Activity

CHANNEL: Final = "peers"  # after the prefix
BEAT: Final = "beat"  # it is at work, and will say so again soon
LEAVE: Final = "leave"  # it has given up its lease, to rest or to stop
REST: Final = "rest"  # it is still resting
WAKE: Final = "wake"  # every node should take a lease, and look for work
_BEATS_MISSED: Final = 2


class Peers:
    """This wakes a node when another falls silent, or asks it to."""

    def __init__(
        self, activity: Activity, look_for_work: Callable[[], None], beat: float, lease: float
    ) -> None:
        """`beat` and `lease` are the seconds between two beats, and those that a lease lasts."""
        self._activity, self._look_for_work = activity, look_for_work
        self._silence, self._lease = _BEATS_MISSED * beat, lease
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def hear(self, word: str, node: str) -> None:
        if word == WAKE:
            self._activity.stir(self._silence)  # for long enough to be seen to renew a lease
            return
        if timer := self._timers.pop(node, None):
            timer.cancel()
        if word == BEAT:
            loop = asyncio.get_running_loop()
            self._timers[node] = loop.call_later(self._silence, self._fell_silent, node)
        elif word == LEAVE:
            self._look_for_work()  # such as a log that it would have opened when due

    def forget(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()

    def _fell_silent(self, node: str) -> None:
        """Stay awake until that node's lease has ended, to finish whatever it has left."""
        del self._timers[node]
        self._activity.stir(2 * self._lease)
