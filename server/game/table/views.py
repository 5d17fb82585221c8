"""What each viewer is told. Views are built up from what may be seen, never cut down."""

from typing import Final

from msgspec import structs

from engine import teams
from protocol.round_view import own_fields, public_fields
from protocol.view import GuestView, OwnView, SeatView, View
from server.game.roster import requests
from server.game.roster.ids import person_id
from server.game.table import deadlines, onward, play, seat_requests, turn_taking
from server.game.table.draft import Context, Timing
from server.game.table.permissions import PERMISSIONS, situation
from server.game.table.state import Table

_KEYS: Final = ("0", "1", "2", "3")


def public_view(table: Table, timing: Timing) -> View:
    """The part that is the same for everyone."""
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
        idle_at=idle_at(table, turn, timing) if awake and not table.cut_off else None,
        paused=not awake,
        unranked=not (table.ranked and table.policy.ranked),
        result=table.result,
        of_club=table.club_link is not None,
        open=table.open,
        locked=table.locked,
        held=held,
        cut_off=table.cut_off,
        ends_at=table.ends_at if table.in_match else None,
        daily=table.daily,
        challenge=table.challenge,
        take_turns=table.take_turns,
        split=table.split,
        guests=_guests(table) if table.watchers else None,
        chat=table.chat,
        rightful_host=(host := table.rightful_host) and person_id(table.id, host),
        requests=_requests(table) if table.watchers or table.requests else None,
        **(public_fields(round, turn is not None) if round else {}),
    )


def own_view(table: Table, player: str, context: Context) -> OwnView:
    seat, round, me = table.seat_of(player), table.round, person_id(table.id, player)
    may = PERMISSIONS.granted(situation(table, seat, context))
    if seat is None:
        if not (watcher := table.watcher(player)):  # a shared screen
            may = ("invite",) if "invite" in may else ()
            return OwnView(may=may, new_club=table.new_club if table.split else None)
        queued = watcher.queued
        return OwnView(
            may=may,
            queued=queued,
            me=me,
            new_club=table.new_club if queued or table.split else None,
            onward=onward.after_the_match(table, None, may),
            offers=onward.offers(table, None, may),
            club=onward.way_to_its_club(table) if queued else None,
        )
    own = OwnView(
        you=seat,
        may=may,
        me=me,
        new_club=table.new_club,
        to_answer=seat_requests.to_answer(table, player) if "give_seat" in may else (),
        taken_back_at=table.who(seat).taken_back_at,
        onward=onward.after_the_match(table, seat, may),
        offers=onward.offers(table, seat, may),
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
    for seat, who in enumerate(table.seats):
        if not who:
            continue
        cards, called, catchable, away = 0, False, False, not who.nodes and who.away
        if round and (playing or not _sat_down_since(table, seat)):
            cards, catchable = len(round.hands[seat]), seat in round.exposed
            called = seat in round.called and not round.end
        seats[_KEYS[seat]] = SeatView(
            who.name,
            cards,
            scores[seat],
            who.bot,
            called,
            catchable,
            away,
            who.waited_since + timing.away if away and clocks_run else None,
            who.stand_in,
            who.ready,
            who.wins,
            who.player and person_id(table.id, who.player),
            who.face,
            sides[seat],
            who.time,
            seat in next_out,
            who.program,
        )
    return seats


def _guests(table: Table) -> dict[str, GuestView]:
    plays_in = turn_taking.plays_in(table) if table.take_turns else {}
    return {
        person_id(table.id, w.player): GuestView(
            w.name,
            w.face,
            w.queued,
            not w.nodes,
            table.asked_for(w),
            w.time,
            plays_in.get(w.player),
            w.program,
        )
        for w in table.watchers
    }


def _requests(table: Table) -> dict[str, str] | None:
    return requests.shown(table.id, table.all_requests, table.away) or None


def _sat_down_since(table: Table, seat: int) -> bool:
    """Seats can change hands while a match's last round is still on show."""
    if table.phase != "match_over":
        return False
    dealt_in, who = table.dealt_in[seat], table.who(seat)
    return not dealt_in or not (who.bot or who.name == dealt_in.name)


def deadline(table: Table, timing: Timing) -> int | None:
    if table.phase in ("round_over", "match_over"):
        return deadlines.result_ends(table, timing)
    if table.phase == "lobby" and table.policy.starts_itself:
        return table.since + timing.gathering
    if table.round and (who := table.seats[table.round.turn]) and who.expected:
        return None
    return table.deadline


def idle_at(table: Table, turn: int | None, timing: Timing) -> int | None:
    if turn is None or table.deadline is not None or table.who(turn).plays_itself:
        return None
    return table.since + timing.idle
