"""Which open table a stranger should sit at. One process needs no store to decide that."""

from collections import OrderedDict
from typing import Final

_REMEMBERED: Final = 100_000


class Queue:
    def __init__(self) -> None:
        self._code, self._seats, self._since = "", 4, 0
        self._placed: OrderedDict[str, tuple[str, int]] = OrderedDict()  # where and when

    def place(self, player: str, fresh: str, refused: str, now: int, wait: int) -> tuple[str, bool]:
        if player not in self._placed or self._placed[player][0] == refused:
            if self._seats >= 4 or self._code == refused or now - self._since >= wait:
                self._code, self._seats, self._since = fresh, 0, now
            self._seats += 1
            self._placed[player] = (self._code, self._since)
            self._placed.move_to_end(player)
            if len(self._placed) > _REMEMBERED:
                self._placed.popitem(last=False)
        code, since = self._placed[player]
        return code, now - since < wait
