"""What outlasts a round: the scores, and whose lead it is."""

from msgspec import Struct, structs

from engine.rules import Rules
from engine.seats import next_seat, put


class Match(Struct, frozen=True, omit_defaults=True):
    scores: tuple[int, ...] = (0, 0, 0, 0)
    rounds: int = 0
    lead: int | None = None  # of the last deal, which may have been in an earlier match

    def rematch(self) -> "Match":
        return Match(lead=self.lead)

    def next_lead(self, seats: tuple[int, ...]) -> int:
        return min(seats) if self.lead is None else next_seat(seats, self.lead)

    def dealt(self, lead: int) -> "Match":
        return structs.replace(self, rounds=self.rounds + 1, lead=lead)

    def with_score(self, seat: int, score: int) -> "Match":
        return structs.replace(self, scores=put(self.scores, seat, score))

    def scored(self, seat: int, points: int) -> "Match":
        return self.with_score(seat, self.scores[seat] + points)

    def is_won(self, rules: Rules) -> bool:
        """Say whether a score has reached the target.

        Call it only after a round has been scored, because a target of 0 means one round.
        """
        return max(self.scores) >= rules.target
