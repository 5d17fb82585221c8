"""What happens when time passes. Every deadline follows from the table, so one timer serves."""

from operator import itemgetter
from typing import Final

from engine import facts as round_facts
from engine.round import Round
from engine.seats import next_seat
from server.game.table import bots, holding, leaving, open_tables, play, presence, rematch, seating
from server.game.table.bots import Due
from server.game.table.draft import TableDraft, Timing
from server.game.table.facts import BackToLobby, Closed, InUse
from server.game.table.state import Table

_LOOK_AGAIN_MS: Final = 300_000
_FIRST_RECONNECT_MS: Final = 10_000  # an open page tries again at least every 5 s
_STORE_WAS_DOWN_MS: Final = 120_000
_TIME: Final = itemgetter(0)


def next_due(table: Table, timing: Timing) -> Due:
    """The table's nearest deadline. Of two at the same moment, the one listed first wins."""
    return min(_all_due(table, timing), key=_TIME)


def due_with_no_socket(table: Table, now: int, timing: Timing) -> int | None:
    """Give the time at which to open the table though nobody is there. No move changes that."""
    limit = table.pause.until if table.pause else _limit(table) or _goes_on_at(table)
    if table.awake:  # in case its node dies
        return min(now + _LOOK_AGAIN_MS, limit or now + _LOOK_AGAIN_MS)
    return next_due(table, timing)[0] if table.policy.ends_when_abandoned else limit


def meet_next(draft: TableDraft, skipping: int = 0) -> None:
    """Carry out the nearest deadline, if it has come. Each one is a patch of its own.

    `skipping` passes over those that have failed, so that one bug does not stop the table.
    """
    if draft.facts:  # the clocks have just been restarted
        return
    dues = sorted(_all_due(draft.before, draft.context.timing), key=_TIME)
    for at, happen, seat in dues[skipping : skipping + 1]:
        if at <= draft.now:
            happen(draft, seat)


def _limit(table: Table) -> int | None:
    """When the match's time is up, if it has a limit and its clock is running."""
    return table.ends_at if table.ends_at and table.in_match and not table.stopped_at else None


def _goes_on_at(table: Table) -> int | None:
    """When a match's clock that an outage has stopped runs again, even if nobody is back."""
    waits = table.stopped_at and table.in_match and not table.held
    return table.at + _FIRST_RECONNECT_MS if waits else None


def _all_due(table: Table, timing: Timing) -> list[Due]:
    """List every deadline that the table has now, each with what happens when it comes."""
    dues: list[Due] = []
    if limit := _limit(table):
        dues.append((limit, lambda draft, _: play.finish(draft), 0))
    if table.stopped_at and (at := _goes_on_at(table)):
        dues.append((at, lambda draft, _: draft.start_the_match_clock(), 0))
    if table.pause:
        dues.append((table.pause.until, lambda draft, _: holding.end_pause(draft), 0))
    elif table.awake:
        if limit and not table.last_minute:
            hurry = limit - timing.last_minute
            dues.append((hurry, lambda draft, _: play.begin_last_minute(draft), 0))
        if table.phase == "playing" and table.round:
            if not table.held:
                _in_play(dues, table, table.round, timing)
        elif table.phase != "lobby":
            _on_result(dues, table, timing)
        elif table.policy.starts_itself:
            dues.append((table.since + timing.gathering, open_tables.begin, 0))
        if not (table.in_match or table.cut_off) and (at := rematch.agreed_at(table, timing)):
            dues.append((at, rematch.begin, 0))
        if table.interrupted_until:
            dues.append((table.interrupted_until, lambda draft, _: presence.play_on(draft), 0))
        if not table.cut_off:
            _absences(dues, table, timing)
        dues.append((table.used + timing.unused // 2, _keep, 0))
    elif table.policy.ends_when_abandoned:
        over = table.phase == "match_over"
        dues.append(
            (result_ends(table, timing), _expire, 0)
            if over
            else (table.used + timing.away, _abandon, 0)
        )
    else:
        dues.append((table.used + life(table, timing), _expire, 0))
    return dues


def result_ends(table: Table, timing: Timing) -> int:
    """When the result on show gives way to whatever comes next."""
    return table.since + timing.result * (table.policy.podium if table.phase == "match_over" else 1)


def life(table: Table, timing: Timing) -> int:
    """How long the table is kept with nobody there."""
    return timing.unused * (table.policy.kept if table.in_match else 1)


def leaves_at(table: Table, id: str, timing: Timing) -> int:
    """When the table gives up on this person, if they stay away."""
    patience = timing.guest_away if id in table.guests else timing.away
    return table.roster.people[id].waited_since + patience


def stand_in_at(table: Table, seat: int, timing: Timing) -> int | None:
    """When a stand-in takes this person's turn, if that is what happens unless they look."""
    who = table.who(seat)
    if who.looking or not table.policy.stands_in_for_absent:
        return None
    if who.expected:
        return who.looked_away_at + timing.arrival
    return None if table.deadline else who.looked_away_at + timing.idle


def _on_result(dues: list[Due], table: Table, timing: Timing) -> None:
    if not table.cut_off and all(table.seat(seat).ready for seat in table.connected):
        dues.append((table.since, _move_on, 0))
    elif not table.held:
        dues.append((result_ends(table, timing), _move_on, 0))


def _in_play(dues: list[Due], table: Table, round: Round, timing: Timing) -> None:
    for seat in round.owing:
        dues.append((play.call_ends(table, seat, timing), _miss_call, seat))
    if round.exposed or round.rules.jump_in:
        dues += bots.out_of_turn(table, round, timing)
    if table.seat(round.turn).plays_itself:
        move = bots.on_turn(table, round, timing)
        dues += (move, (move[0], _pass_over, round.turn))  # the second is in case the first fails
    elif (at := stand_in_at(table, round.turn, timing)) is not None:
        dues.append((at, play.stand_in, round.turn))
    elif table.deadline is not None:
        at = play.allowed_until(table, round.turn, table.deadline, timing)
        dues.append((at, play.time_out, round.turn))


def _absences(dues: list[Due], table: Table, timing: Timing) -> None:
    for place, (id, who) in enumerate(table.roster.people.items()):
        if not who.nodes:
            dues.append((leaves_at(table, id, timing), _give_up_on, place))
            if id == table.roster.host and table.policy.hosted:
                dues.append((who.seen + timing.host_away, _lend_host, 0))


def _pass_over(draft: TableDraft, seat: int) -> None:
    play.act(draft, round_facts.TimeOut(seat))


def _miss_call(draft: TableDraft, seat: int) -> None:
    play.act(draft, round_facts.MissCall(seat))


def _move_on(draft: TableDraft, _: int) -> None:
    """After a result, deal again, go back to the lobby, or close."""
    if draft.table.phase == "round_over":
        play.deal(draft)
    elif not draft.table.policy.private:
        draft.add(Closed())
    else:
        draft.add(BackToLobby())
        seating.seat_latecomers(draft)


def _give_up_on(draft: TableDraft, place: int) -> None:
    """Stop waiting for someone who is away. `place` is where their row comes in the roster."""
    id, who = list(draft.roster.people.items())[place]
    seat = draft.table.seat_with(id)
    if seat is not None and who.seated_asleep:
        leaving.back_to_the_queue(draft, seat)
    else:
        leaving.take_out(draft, who.player, "left" if seat is None else "away")


def _lend_host(draft: TableDraft, _: int) -> None:
    """Make the next person who is here the host, until the absent one is back."""
    table, roster = draft.table, draft.roster
    stand_in = table.seat(next_seat(tuple(table.connected), table.host)).who
    draft.change_roster(host=stand_in, absent_hosts=roster.absent_hosts or {roster.host: ()})


def _abandon(draft: TableDraft, _: int) -> None:
    """End a table that everyone has left and that others wait for, unless the server was down."""
    table = draft.table
    late = draft.now - (table.used + draft.context.timing.away)
    if (
        late > _STORE_WAS_DOWN_MS
        or draft.now < table.interrupted_until
        or 0 <= draft.now - draft.context.started_at < draft.context.timing.reconnect
    ):
        draft.add(InUse())
    elif table.in_match:
        play.finish(draft)
    else:
        draft.add(Closed())


def _keep(draft: TableDraft, _: int) -> None:
    draft.add(InUse())


def _expire(draft: TableDraft, _: int) -> None:
    draft.add(Closed())
