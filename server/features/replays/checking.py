"""This checks that a replay follows from its seed and the rules."""

from collections import deque
from collections.abc import Iterator
from itertools import zip_longest

import msgspec

from engine import facts as f
from engine import scoring
from engine.decide import decide
from engine.refusal import Refusal
from engine.round import Round, deal_cards
from engine.seats import SEATS
from engine.shuffle import commitment
from protocol.replay import Replay


def check(replay: Replay) -> Round:
    """Give the finished round, or refuse with where the replay first disagrees."""
    return deque(positions(replay), maxlen=1).pop()


def positions(replay: Replay) -> Iterator[Round]:
    """Yield the round after each move, checked as far as that."""
    if not replay.deal.seed.isascii() or commitment(replay.deal.seed) != replay.commitment:
        raise _differs("the seed is not the one that the commitment was made to")
    round = Round.dealt(_checked_deal(replay))
    for number, recorded in enumerate(replay.moves, 1):
        if not recorded or not isinstance(recorded[0], f.Action):
            raise _differs(f"move {number} does not begin with an action")
        try:
            round, expected = decide(round, recorded[0])
        except Refusal as refusal:
            raise _differs(
                f"move {number} ({_told(recorded[0])}) breaks the rules: {refusal}"
            ) from None
        for ours, theirs in zip_longest(expected, recorded):
            if ours != theirs and type(ours) is type(theirs) is f.Reshuffled:
                raise _differs(f"the reshuffle in move {number} is not the one that the seed gives")
            if ours != theirs:
                raise _differs(f"move {number} should lead to {_told(ours)}, not {_told(theirs)}")
        yield round
    if not round.end or not scoring.winners(round.end):
        raise _differs(f"it stops after move {len(replay.moves)}, before anyone has won")


def _checked_deal(replay: Replay) -> f.Deal:
    deal = replay.deal
    seats = tuple(seat for seat, player in enumerate(replay.players) if player)
    if len(replay.players) != len(SEATS) or len(seats) < 2 or deal.lead not in seats:
        raise _differs("its players and its lead do not make a table")
    deal.rules.check()
    expected = deal_cards(deal.rules, seats, deal.lead, deal.seed)
    parts = {"hands": "hands are", "discards": "first card is", "pile": "pile is"}
    for part, name in (parts | {"opening": "first card's effect is"}).items():
        if getattr(deal, part) != getattr(expected, part):
            raise _differs(f"at the deal, the {name} not what the seed gives")
    return deal


def _told(fact: f.Fact | None) -> str:
    if fact is None:
        return "nothing more"
    fields = msgspec.to_builtins(fact)
    kind = fields.pop("type").replace("_", " ")
    details = ", ".join(f"{name} {value!a:.40}" for name, value in fields.items())
    return f"{kind}: {details}" if details else kind


def _differs(where: str) -> Refusal:
    return Refusal("replay_differs", where)
