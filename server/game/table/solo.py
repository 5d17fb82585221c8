"""A game of one person against bots goes at that person's pace."""

from typing import Final, NamedTuple

from engine import facts as round_facts
from engine import options
from engine.cards import FACE, is_number
from engine.round import Round
from protocol.view import Pace
from server.game.table import play
from server.game.table.draft import TableDraft, Timing
from server.game.table.facts import SoloSet
from server.game.table.state import Table


class _Pauses(NamedTuple):
    """How long a bot waits before a move, in multiples of the server's `bot_delay`."""

    full: float  # after the deal, and while the person can jump in
    quiet: float  # after a draw, or the person's own number card
    card: float  # after a bot's number card
    action: float  # after any other card, or a penalty


# By default, the shortest at the normal pace just outlasts a card's flight on the page.
_PAUSES: Final = {
    "slow": _Pauses(1.8, 1.8, 1.8, 1.8),
    "normal": _Pauses(1, 0.4, 0.5, 0.7),
    "fast": _Pauses(0.5, 0.25, 0.3, 0.45),
}
_HURRIED: Final = 0.2


def set_pace(draft: TableDraft, pace: Pace) -> None:
    if pace != draft.table.pace:
        draft.add(SoloSet(draft.table.hold, pace))


def hurry(draft: TableDraft, seat: int) -> None:
    """Have the bots move quickly until it is the person's turn."""
    table = draft.table
    if not table.hurried and play.current_round(draft).turn != seat:
        draft.add(SoloSet(table.hold, table.pace, hurried=True))


def full_pause(table: Table, timing: Timing) -> int:
    """A bot's longest wait at this table's pace, in milliseconds."""
    return round(timing.bot_delay * (_PAUSES[table.pace].full if table.policy.waits else 1))


def pause(table: Table, position: Round, timing: Timing) -> int:
    """How long a bot waits before this move: time enough to take in the last one."""
    if table.policy.time_to_jump_in and _can_jump_in(table, position):
        return max(timing.call, full_pause(table, timing))
    if not table.policy.waits or _can_jump_in(table, position):
        return full_pause(table, timing)
    return round(timing.bot_delay * (_HURRIED if table.hurried else _share(table, position)))


def _can_jump_in(table: Table, round: Round) -> bool:
    return round.rules.jump_in and any(
        seat != round.turn and options.playable(round, seat) for seat in table.people
    )


def _share(table: Table, round: Round) -> float:
    pauses = _PAUSES[table.pace]
    for fact in reversed(round.history):
        match fact:
            case round_facts.Play() if not is_number(fact.card):
                return pauses.action
            case round_facts.Play() if round.rules.seven_zero and FACE[fact.card] in ("0", "7"):
                return pauses.action
            case round_facts.Play():
                return pauses.quiet if fact.seat in table.people else pauses.card
            case round_facts.Took():
                return pauses.quiet if fact.why == "draw" and fact.count < 2 else pauses.action
    return pauses.full
