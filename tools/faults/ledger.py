"""Everything that the clients of one round saw and sent, held against the stored log."""

from typing import Any

import msgspec

from engine.facts import MOVES
from protocol.view import View
from server.game.table.state import Table


class Ledger:
    def __init__(self) -> None:
        self.problems: list[str] = []
        self.latest = 0  # the highest step that any client has seen
        self.rewinds: list[int] = []  # the step that the replica had, at each loss
        self._positions: dict[int, tuple[object, ...]] = {}
        self._plays: dict[int, object] = {}
        self._sent: dict[int, set[tuple[int, str]]] = {}

    def saw(
        self, view: View, message: dict[str, Any], step_before: int, latest_at_dial: int
    ) -> None:
        step = view.step
        if message["type"] == "welcome" and step < latest_at_dial:
            self.problems.append(f"lost: step {latest_at_dial} was seen, then a welcome at {step}")
        if message["type"] == "patch" and step - step_before not in (0, 1):
            self.problems.append(f"a patch went from step {step_before} to {step}")
        self.latest = max(self.latest, step)
        if view.top:
            counts = [seat.cards for seat in view.seats.values()]
            position = (view.top, view.color, view.turn, view.direction, view.pile, counts)
            if self._positions.setdefault(step, position) != position:
                self.problems.append(f"viewers disagree at step {step}")
        for event in message.get("events", ()):
            if event["type"] == "play" and self._plays.setdefault(step - 1, event) != event:
                self.problems.append(f"viewers saw different cards played at step {step - 1}")

    def sent(self, step: int, seat: int, move: str) -> None:
        self._sent.setdefault(step, set()).add((seat, move))

    def rewind(self, step: int) -> int:
        """Forget what came after it, and say how many steps that was."""
        lost, self.latest = max(0, self.latest - step), min(self.latest, step)
        self._positions = {at: seen for at, seen in self._positions.items() if at <= step}
        self._plays = {at: seen for at, seen in self._plays.items() if at < step}
        self.rewinds.append(step)
        return lost

    def audit(self, table: Table, *, watched: bool = True) -> list[dict[str, Any]]:
        """The round opened at step 1, so its nth move answered step n. Returns the moves.

        Unless it was `watched` to the end, the log may go on past what anyone saw.
        """
        assert table.round
        stored = [fact for fact in table.round.history if type(fact) in MOVES]
        moves: list[dict[str, Any]] = msgspec.to_builtins(stored)
        last = len(moves) + 1 + bool(table.result and table.result.time_up)
        if last < self.latest or (watched and last > self.latest):
            self.problems.append(f"{len(moves)} moves are stored, but step {self.latest} was seen")
        stood_in = list(table.stand_in_moves)  # so many moves were sent by nobody
        for step, move in enumerate(moves, 1):
            if self._plays.get(step, move) != move:
                self.problems.append(f"the play seen at step {step} is not the one stored")
            by_person = table.who(move["seat"]).player and move["type"] != "time_out"
            made = (move["seat"], move.get("card", move["type"]))
            if by_person and made not in self._sent.get(step, ()):
                stood_in[move["seat"]] -= 1
                if stood_in[move["seat"]] < 0:
                    self.problems.append(f"the move stored at step {step} was not sent for it")
        return moves
