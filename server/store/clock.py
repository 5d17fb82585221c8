"""This is the clock by which tables are timed."""

import time


class Clock:
    """This clock runs at the real pace, whatever is done to the system's clock meanwhile.

    It starts at the system's time. A shared store sets it to Redis's, so that all nodes agree.
    """

    def __init__(self) -> None:
        self.follow_system()

    def now(self) -> int:
        """Give the time in milliseconds since the epoch."""
        return int(time.monotonic() * 1000 + self._offset)

    def set(self, now: float) -> None:
        self._offset = now - time.monotonic() * 1000

    def follow_system(self) -> None:
        self.set(time.time_ns() / 1e6)
