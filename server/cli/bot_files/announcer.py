"""This module says who has won, for whoever seated the bots at a live table."""

from collections import deque
from collections.abc import Iterable
from typing import Final

from engine import scoring
from protocol.view import Result

_REMEMBERED: Final = 100


class Announcer:
    """This prints each result once, however many of the bots were at its table."""

    def __init__(self) -> None:
        self._told = deque[tuple[str, str]](maxlen=_REMEMBERED)

    def round_ended(self, result: Result) -> None:
        """Say who won a round, and what the scores now are."""
        winners = scoring.winners(result)
        scores = (f"{_named(result, [int(seat)])} {n}" for seat, n in result.scores.items())
        won = f"{_named(result, winners)} won the round. Scores: {', '.join(scores)}."
        self._tell(("round", result.id), won)

    def match_ended(self, result: Result) -> None:
        self._tell(("match", result.id), f"{_named(result, result.match_winners)} won the match.")

    def _tell(self, news: tuple[str, str], text: str) -> None:
        if news not in self._told:
            self._told.append(news)
            print(text, flush=True)


def _named(result: Result, seats: Iterable[int]) -> str:
    return " and ".join(result.names[str(seat)] for seat in seats) or "Nobody"
