"""The time at the tables. It runs at its real pace, whatever is done to the system's clock."""

import time


class Clock:
    def __init__(self) -> None:
        self.follow_system()

    def now(self) -> int:
        """Epoch milliseconds."""
        return int(time.monotonic() * 1000 + self._offset)

    def set(self, now: float) -> None:
        self._offset = now - time.monotonic() * 1000

    def follow_system(self) -> None:
        self.set(time.time_ns() / 1e6)
