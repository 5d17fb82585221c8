"""A match in play: deals, moves, time-outs and bots' turns, with the clocks that go with them."""

from typing import Final

from engine import calls
from engine import facts as round_facts
from engine.decide import decide
from engine.refusal import Refusal
from engine.round import Round, deal_cards
from protocol.view import Time
from server.game.table import facts as f
from server.game.table import results, seating
from server.game.table.draft import TableDraft, Timing
from server.game.table.state import Table

TIME_OUTS_FOR_A_STAND_IN: Final = 2
_TURN_TIMES: Final = {"usual": 1, "double": 2, "unlimited": 0}


def start(draft: TableDraft, *, fill: bool) -> None:
    """Begin a match. With `fill`, bots take the empty seats first."""
    table = draft.table
    while fill and table.free:
        seating.add_bot(draft, "normal")
    if len(table.occupied) < 2 or not table.people:
        raise Refusal("too_few", "A match needs at least two players: add a bot or invite someone.")
    limit = table.rules.match_seconds and draft.now + table.rules.match_seconds * 1000
    ends_by = table.club_link.ends_by if table.club_link else None
    ends_at = min(filter(None, (limit, ends_by)), default=None)
    draft.add(f.MatchBegan(ends_at))
    if ends_at and ends_at - draft.now <= draft.context.timing.last_minute:
        draft.add(f.LastMinute())
    for seat in table.people:
        take_back(draft, seat)
    deal(draft)


def deal(draft: TableDraft) -> None:
    """Seat any latecomers, and deal the next round."""
    table = draft.table
    seating.seat_latecomers(draft)
    seats = tuple(table.occupied)
    lead = table.match.next_lead(seats)
    draft.add(
        f.Dealt(
            deal_cards(table.rules, seats, lead, table.seed or draft.context.new_seed()), draft.now
        )
    )
    draft.add(f.Clock(turn_deadline(draft)))
    for seat, who in table.people.items():
        if who.away and not who.expected and table.policy.stands_in_for_absent:
            stand_in(draft, seat)


def stand_in(draft: TableDraft, seat: int) -> None:
    """Have a bot play this person's hand until they are back."""
    if not draft.table.seat(seat).stand_in:
        draft.add(f.StandIn(seat, True))


def current_round(draft: TableDraft) -> Round:
    table = draft.table
    if table.phase != "playing" or not table.round:
        raise Refusal("not_playing", "No round is being played.")
    return table.round


def act(draft: TableDraft, action: round_facts.Action) -> None:
    """Have the engine decide an action, and then score the round or set the next clocks."""
    before = current_round(draft)
    round, facts = decide(before, action)
    draft.acted(round, facts)
    if round.end:
        results.score(draft, time_up=type(action) is round_facts.TimeUp)
        return
    if round.step != before.step:
        draft.add(f.Clock(_next_deadline(draft, round)))
    for seat in round.owing:
        if seat not in before.owing:
            draft.add(f.CallClock(seat))


def own_move(draft: TableDraft, move: round_facts.Move) -> None:
    """Carry out a person's move, which also shows that they are back."""
    take_back(draft, move.seat)
    act(draft, move)


def take_back(draft: TableDraft, seat: int) -> None:
    """Forgive a person's time-outs and stop their stand-in, because they are playing again."""
    who = draft.table.seat(seat)
    if who.time_outs:
        draft.add(f.TimeOuts(seat, 0))
    if who.stand_in:
        draft.add(f.StandIn(seat, False))


def time_out(draft: TableDraft, seat: int) -> None:
    """End a turn that has run out. After two in a row, a bot stands in.

    Someone who is not looking loses no turn: a stand-in plays it.
    """
    if draft.table.policy.stands_in_for_absent and not draft.table.who(seat).looking:
        stand_in(draft, seat)
        return
    count = draft.table.seat(seat).time_outs + 1
    act(draft, round_facts.TimeOut(seat))
    draft.add(f.TimeOuts(seat, count))
    if count >= TIME_OUTS_FOR_A_STAND_IN:
        stand_in(draft, seat)


def make_owed_call(draft: TableDraft, seat: int) -> None:
    """Make any last-card call that this seat owes, so that a bot does not inherit the debt."""
    if draft.table.round and calls.owes(draft.table.round, seat):
        act(draft, round_facts.Call(seat))


def finish(draft: TableDraft) -> None:
    """End the match as it stands, because its time is up or a host says so."""
    if draft.table.must_end_on_time and draft.table.cut_off:
        draft.add(f.LostToOutage())
    if draft.table.phase != "playing":
        results.finish_between_rounds(draft)
    elif results.can_be_scored(draft.table, current_round(draft)):
        act(draft, round_facts.TimeUp(current_round(draft).turn))
    else:
        draft.add(f.Acted((round_facts.TimeUp(current_round(draft).turn), round_facts.Ended())))
        results.abandon(draft, time_up=True, unscored=True)


def begin_last_minute(draft: TableDraft) -> None:
    """Shorten every turn from now on, including the one that is open."""
    table, soon = draft.table, draft.now + draft.context.timing.hurried_turn
    draft.add(f.LastMinute(min(table.deadline or soon, soon) if table.phase == "playing" else None))


def give_time(draft: TableDraft, id: str, time: Time) -> None:
    """Set how long a person's turns are. If it is their turn, its clock starts again."""
    table = draft.table
    if id not in draft.roster.people:
        raise Refusal("not_here", "That person has already gone.")
    draft.amend(id, time=time)
    if (
        table.phase == "playing"
        and not table.last_minute
        and table.seat_with(id) == current_round(draft).turn
    ):
        draft.add(f.Clock(turn_deadline(draft)))


def pick_up(draft: TableDraft, seat: int) -> None:
    """Note that a shared device has reached the seat on turn, and start the turn's own time.

    The turn never ends later for that.
    """
    table = draft.table
    if (
        table.phase == "playing"
        and current_round(draft).turn == seat
        and table.shares_a_device(seat)
    ):
        deadline = turn_deadline(draft, passing=False)
        if deadline and table.deadline and deadline < table.deadline:
            draft.add(f.Clock(deadline))


def turn_deadline(draft: TableDraft, *, passing: bool = True) -> int | None:
    """When a turn that begins now must end, or None if it has no limit.

    With `passing`, someone who shares a device also gets time for it to reach them.
    """
    table, timing = draft.table, draft.context.timing
    seat = table.round.turn if table.round and table.seats[table.round.turn] else None
    time = "usual" if seat is None else table.who(seat).time
    allowed, to_pass = table.rules.turn_seconds * 1000 * _TURN_TIMES[time], timing.passing
    if table.last_minute:
        allowed = min(allowed or timing.hurried_turn, timing.hurried_turn)
        to_pass = timing.hurried_turn
    if allowed and passing and seat is not None and table.shares_a_device(seat):
        allowed += to_pass
    return draft.now + allowed if allowed else None


def restart_clocks(draft: TableDraft) -> None:
    """Give every wait its full time again, after a pause or an outage."""
    deadline = turn_deadline(draft) if draft.table.phase == "playing" else None
    again = any(type(fact) is f.ClocksRestarted for fact in draft.facts)
    draft.add(f.ClocksRestarted(deadline, 0 if again else max(0, draft.before.at - draft.now)))


def allowed_until(table: Table, seat: int, deadline: int, timing: Timing) -> int:
    """Give the time at which a deadline is enforced.

    On a slow line that is a little later, as a move made in time may still be on its way.
    """
    return deadline + timing.grace if table.who(seat).grace else deadline


def call_ends(table: Table, seat: int, timing: Timing) -> int:
    """When the server stops waiting for this seat's last-card call."""
    return allowed_until(table, seat, call_by(table, seat, timing), timing)


def call_by(table: Table, seat: int, timing: Timing) -> int:
    """The time by which this seat is told to call its last card."""
    return table.calls_since[seat] + timing.call * (1 if table.who(seat).time == "usual" else 2)


def _next_deadline(draft: TableDraft, round: Round) -> int | None:
    """Give the deadline of the next decision. A drawn card adds a few seconds at most."""
    running = draft.table.deadline
    if round.drawn and running:
        return max(
            running, 0 if draft.table.last_minute else draft.now + draft.context.timing.after_draw
        )
    return turn_deadline(draft)
