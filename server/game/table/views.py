"""What each viewer is told. Views are built up from what may be seen, never cut down."""

from msgspec import structs

from engine import teams
from protocol.round_view import own_fields, public_fields
from protocol.view import GuestView, Highlight, OwnView, Result, SeatView, View
from server.game.roster import chat
from server.game.roster import vouching as requests
from server.game.table import deadlines, onward, play, turn_taking, vouching
from server.game.table.draft import Context, Timing
from server.game.table.permissions import PERMISSIONS, situation
from server.game.table.state import Table


def public_view(table: Table, timing: Timing) -> View:
    """The part of a view that is the same for everyone."""
    round, awake, held = table.round, table.awake, table.held
    turn = round.turn if round and table.phase == "playing" else None
    return View(
        phase=table.phase,
        step=table.step,
        host=table.host if table.policy.hosted else -1,
        rules=table.rules,
        seats=_seat_views(table, timing, awake and not held),
        round=table.match.rounds if round else None,
        call_ms=timing.call,
        deadline=deadline(table, timing) if awake and not held else None,
        idle_at=idle_at(table, turn, timing)
        if awake and not (table.cut_off or table.pause)
        else None,
        paused=not awake,
        unranked=not (table.ranked and table.policy.ranked),
        result=result_view(table),
        of_club=table.club_link is not None,
        screens=len(table.roster.screens),
        open=table.open,
        locked=table.roster.locked,
        held=held,
        held_by=table.held_by if held else None,
        held_until=table.pause.until if table.pause else None,
        stopped_at=(table.in_match and table.stopped_at) or None,
        cut_off=table.cut_off,
        ends_at=table.ends_at if table.in_match else None,
        daily=table.daily,
        challenge=table.challenge,
        take_turns=table.take_turns,
        split=table.split,
        guests=_guests(table, timing, awake and not held) if table.guests else None,
        chat=chat.lines(table.roster),
        rightful_host=table.rightful_host,
        requests=requests.shown(table),
        **(public_fields(round, turn is not None) if round else {}),
    )


def own_view(table: Table, player: str, context: Context) -> OwnView:
    """The part of a view that is this player's alone."""
    seat, round, me = table.seat_of(player), table.round, table.id_for(player)
    may = PERMISSIONS.granted(situation(table, me, context))
    absent = turn_taking.absent_at_start(table) if "start" in may else ()
    if seat is None:
        if (queued := table.guests.get(me)) is None:  # a shared screen
            may = ("invite",) if "invite" in may else ()
            return OwnView(may=may, new_club=table.new_club if table.split else None)
        return OwnView(
            may=may,
            queued=queued,
            me=me,
            claim=vouching.claim(table, player),
            new_club=table.new_club if queued or table.split else None,
            onward=onward.after_the_match(table, None, may),
            offers=onward.offers(table, me, may),
            absent=absent,
            club=onward.way_to_its_club(table) if queued else None,
        )
    own = OwnView(
        you=seat,
        may=may,
        me=me,
        new_club=table.new_club,
        to_answer=vouching.to_answer(table, player) if "give_seat" in may else (),
        absent=absent,
        stand_in_moves=table.effort(me).stand_in,
        claim=vouching.claim(table, player),
        taken_back_at=table.who(seat).taken_back_at,
        onward=onward.after_the_match(table, seat, may),
        offers=onward.offers(table, me, may),
        club=onward.way_to_its_club(table),
    )
    if not round or (table.phase != "playing" and _sat_down_since(table, seat)):
        return own
    hint = table.hint
    return structs.replace(
        own,
        **own_fields(round, seat),
        call_by=play.call_by(table, seat, context.timing) if seat in round.owing else None,
        hint=hint if hint and hint.step == table.step and "hint" in may else None,
    )


def _seat_views(table: Table, timing: Timing, clocks_run: bool) -> dict[str, SeatView]:
    round, scores, playing = table.round, table.match.scores, table.phase == "playing"
    sides, seats = teams.sides(round.rules if round else table.rules), {}
    next_out = turn_taking.next_out(table) if table.take_turns else ()
    for number, seat in table.occupied.items():
        who, cards, called, catchable = table.who(number), 0, False, False
        if round and (playing or not _sat_down_since(table, number)):
            cards, catchable = len(round.hands[number]), number in round.exposed
            called = number in round.called and not round.end
        seats[str(number)] = SeatView(
            name=who.name,
            cards=cards,
            score=scores[number],
            bot=seat.bot,
            called=called,
            catchable=catchable,
            away=who.away,
            leaves_at=deadlines.leaves_at(table, seat.who, timing)
            if who.away and clocks_run
            else None,
            stand_in=seat.stand_in,
            ready=seat.ready,
            wins=0 if table.policy.tried_until_won else table.wins.get(seat.who, 0),
            id=seat.who if who.player else None,
            face=who.face,
            team=sides[number],
            time=who.time,
            one_more=seat.one_more,
            sits_out_next=number in next_out,
            program=who.program,
        )
    return seats


def _guests(table: Table, timing: Timing, clocks_run: bool) -> dict[str, GuestView]:
    places = {id: place for place, id in enumerate(table.queue, 1)}
    plays_in, views = turn_taking.plays_in(table) if table.take_turns else {}, {}
    for id, queued in table.guests.items():
        who = table.roster.people[id]
        views[id] = GuestView(
            name=who.name,
            face=who.face,
            queued=queued,
            away=who.away,
            asks_for=table.asked_for(id),
            time=who.time,
            plays_in=plays_in.get(id),
            place=places.get(id),
            leaves_at=deadlines.leaves_at(table, id, timing) if who.away and clocks_run else None,
            program=who.program,
        )
    return views


def result_view(table: Table) -> Result | None:
    """The result on show, with the names that its players have now."""

    def name(id: str) -> str:
        return table.shown(id).name

    told = (
        Highlight(n.kind, name(n.who), n.count, n.other and name(n.other)) for n in table.highlights
    )
    names = {seat: name(id) for seat, id in table.scored.items()}
    return table.result and structs.replace(table.result, names=names, highlights=tuple(told))


def _sat_down_since(table: Table, number: int) -> bool:
    """Has this seat changed hands since the last round of a match, which is still on show?"""
    if table.phase != "match_over":
        return False
    dealt_in, seat = table.dealt_in[number], table.seat(number)
    return not dealt_in or not (
        seat.bot or seat.who == dealt_in.who or seat.since_deal < table.deals
    )


def deadline(table: Table, timing: Timing) -> int | None:
    """The time that the table's clock counts down to, if it shows one."""
    if table.phase in ("round_over", "match_over"):
        return deadlines.result_ends(table, timing)
    if table.phase == "lobby" and table.policy.starts_itself:
        return table.since + timing.gathering
    if table.round and table.seats[table.round.turn] and table.who(table.round.turn).expected:
        return None
    return table.deadline


def idle_at(table: Table, turn: int | None, timing: Timing) -> int | None:
    """With no turn clock, when the others may ask for a stand-in for the player on turn."""
    if turn is None or table.deadline is not None or table.seat(turn).plays_itself:
        return None
    return table.since + timing.idle
