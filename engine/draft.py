"""One action while it is being worked out."""

from msgspec import Struct

from engine.facts import Fact, PenaltyOver, Reshuffled, Took, Turn, Why
from engine.round import Round
from engine.shuffle import shuffled


class Draft(Struct, gc=False):
    """A copy of the round, and the facts that have changed it so far."""

    round: Round
    facts: list[Fact]

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        fact.apply(self.round)

    def refill(self) -> None:
        round = self.round
        if len(round.discards) > 1:
            self.add(
                Reshuffled(shuffled(round.discards[:-1], round.deal.seed, round.reshuffles + 1))
            )

    def take(self, seat: int, count: int, why: Why) -> int:
        """Give `seat` up to `count` cards, and say how many there were."""
        if len(self.round.pile) < count:
            self.refill()
            count = min(count, len(self.round.pile))
        self.add(Took(seat, count, why))
        return count

    def serve(self, seat: int, more: int = 0) -> None:
        """`seat` takes the open penalty, if there is one, and `more` cards."""
        self.take(seat, self.round.penalty + more, "penalty")
        if self.round.penalty:
            self.add(PenaltyOver())

    def pass_turn(self, seat: int) -> None:
        self.add(Turn(self.round.after(seat)))
