"""A match in play: deals, moves, time-outs and bots' turns, with the clocks that go with them."""

from typing import Final

from engine import calls
from engine import facts as round_facts
from engine.decide import decide
from engine.refusal import Refusal
from engine.round import Round, deal_cards
from server.table import results, seating
from server.table.draft import TableDraft, Timing
from server.table.facts import (
    CallClock,
    Clock,
    ClocksRestarted,
    Dealt,
    MatchBegan,
    StandIn,
    TimeOuts,
)
from server.table.state import Table

TIME_OUTS_FOR_A_STAND_IN: Final = 2


def start(draft: TableDraft, *, fill: bool) -> None:
    table = draft.table
    while fill and table.free:
        seating.add_bot(draft, "normal")
    if len(table.occupied) < 2:
        raise Refusal("too_few", "A match needs at least two players: add a bot or invite someone.")
    draft.add(MatchBegan())
    for seat in table.people:
        take_back(draft, seat)
    deal(draft)


def deal(draft: TableDraft) -> None:
    table = draft.table
    seating.seat_latecomers(draft)
    seats = tuple(table.occupied)
    lead = table.match.next_lead(seats)
    draft.add(Dealt(deal_cards(table.rules, seats, lead, draft.context.new_seed()), draft.now))
    draft.add(Clock(turn_deadline(draft)))


def current_round(draft: TableDraft) -> Round:
    table = draft.table
    if table.phase != "playing" or not table.round:
        raise Refusal("not_playing", "No round is being played.")
    return table.round


def act(draft: TableDraft, action: round_facts.Action) -> None:
    before = current_round(draft)
    round, facts = decide(before, action)
    draft.acted(round, facts)
    if round.end:
        results.score(draft)
        return
    if round.step != before.step:
        draft.add(Clock(_next_deadline(draft, round)))
    for seat in round.owing:
        if seat not in before.owing:
            draft.add(CallClock(seat))


def own_move(draft: TableDraft, move: round_facts.Move) -> None:
    """A person's move, which also shows that they are back."""
    take_back(draft, move.seat)
    act(draft, move)


def take_back(draft: TableDraft, seat: int) -> None:
    who = draft.table.who(seat)
    if who.time_outs:
        draft.add(TimeOuts(seat, 0))
    if who.stand_in:
        draft.add(StandIn(seat, False))


def time_out(draft: TableDraft, seat: int) -> None:
    count = draft.table.who(seat).time_outs + 1
    act(draft, round_facts.TimeOut(seat))
    draft.add(TimeOuts(seat, count))
    if count >= TIME_OUTS_FOR_A_STAND_IN:
        draft.add(StandIn(seat, True))


def make_owed_call(draft: TableDraft, seat: int) -> None:
    """A bot that takes over a hand does not inherit its debt."""
    if draft.table.round and calls.owes(draft.table.round, seat):
        act(draft, round_facts.Call(seat))


def turn_deadline(draft: TableDraft) -> int | None:
    seconds = draft.table.rules.turn_seconds
    return draft.now + seconds * 1000 if seconds else None


def restart_clocks(draft: TableDraft) -> None:
    draft.add(ClocksRestarted(turn_deadline(draft) if draft.table.phase == "playing" else None))


def allowed_until(table: Table, seat: int, deadline: int, timing: Timing) -> int:
    """What was done in time on a person's own screen may still be on its way."""
    return deadline + timing.grace if table.who(seat).grace else deadline


def call_ends(table: Table, seat: int, timing: Timing) -> int:
    return allowed_until(table, seat, table.calls_since[seat] + timing.call, timing)


def _next_deadline(draft: TableDraft, round: Round) -> int | None:
    running = draft.table.deadline
    if round.drawn and running:
        return max(running, draft.now + draft.context.timing.after_draw)
    return turn_deadline(draft)
