"""What each viewer is told. Views are built up from what may be seen, never cut down."""

from typing import Final

from engine import options, teams
from engine.cards import in_order
from engine.house.wild_four import WRONG_CHALLENGE
from engine.shuffle import commitment
from protocol.view import GuestView, May, OwnView, SeatView, Shown, View, split_rules
from server.people.ids import person_id
from server.table import deadlines, hints
from server.table.draft import Timing
from server.table.state import Table

_KEYS: Final = ("0", "1", "2", "3")


def public_view(table: Table, timing: Timing) -> View:
    """The part that is the same for everyone."""
    round, awake, held = table.round, table.awake, table.held
    turn = round.turn if round and table.phase == "playing" else None
    suspect = round.suspect if round else None
    rules, more_rules = split_rules(table.rules)
    return View(
        phase=table.phase,
        step=table.step,
        host=-1 if table.open else table.host,
        rules=rules,
        more_rules=more_rules,
        seats=_seat_views(table, timing, awake),
        round=table.match.rounds if round else None,
        commitment=commitment(round.deal.seed) if round else None,
        top=round.discards[-1] if round else None,
        color=round.color if round else None,
        turn=turn,
        next=round.after(turn) if round and turn is not None else None,
        direction=round.direction if round else None,
        pile=len(round.pile) if round else None,
        penalty=round.penalty if round else 0,
        suspect=suspect.seat if suspect else None,
        suspect_color=suspect.color if suspect else None,
        wrong_challenge=round.penalty + WRONG_CHALLENGE if round and suspect else 0,
        call_ms=timing.call,
        deadline=_deadline(table, timing) if awake and not held else None,
        idle_at=_idle_at(table, turn, timing) if awake else None,
        paused=not awake,
        watchers=sum(bool(w.nodes) for w in table.watchers) if table.watchers else 0,
        waiting=tuple(w.name for w in table.watchers if w.queued) if table.watchers else (),
        unranked=not table.ranked,
        result=table.result,
        of_club=table.tie is not None,
        open=table.open,
        locked=table.locked,
        held=held,
        guests=_guests(table) if table.watchers else None,
        chat=table.chat,
    )


def own_view(table: Table, player: str, timing: Timing) -> OwnView:
    seat, round, me = table.seat_of(player), table.round, person_id(table.id, player)
    if seat is None:
        watcher = table.watcher(player)
        return OwnView(
            may=() if table.tie else ("sit",), queued=bool(watcher and watcher.queued), me=me
        )
    if not round or (table.phase != "playing" and _sat_down_since(table, seat)):
        return OwnView(you=seat, may=_may(table, seat), me=me, new_club=table.new_club)
    playable, shown, hint = options.playable(round, seat), round.shown, table.hint
    playable = playable and in_order(playable)
    may = _may(table, seat)
    return OwnView(
        you=seat,
        hand=in_order(round.hands[seat]),
        playable=playable,
        swaps=playable and options.swapping(round, seat, playable),
        can=options.can(round, seat),
        may=may,
        drawn=round.drawn if seat == round.turn else None,
        call_by=table.calls_since[seat] + timing.call if seat in round.owing else None,
        shown=Shown(shown.target, in_order(shown.hand)) if shown and shown.seat == seat else None,
        hint=hint if hint and hint.step == table.step and "hint" in may else None,
        me=me,
        new_club=table.new_club,
    )


def onlookers(before: Table, after: Table) -> set[str | None]:
    """Players whose own view cannot have changed, and need not be built again."""
    was, now = before.round, after.round
    if not (was and now and before.phase == after.phase == "playing"):
        return set()
    if before.new_club != after.new_club or before.seats is not after.seats or after.rules.jump_in:
        return set()
    if was.owing or now.owing or was.exposed or now.exposed or was.shown or now.shown:
        return set()
    turns = (was.turn, now.turn)
    return {
        who.player
        for seat, who in enumerate(after.seats)
        if seat not in turns and who and was.hands[seat] is now.hands[seat]
    }


def _seat_views(table: Table, timing: Timing, awake: bool) -> dict[str, SeatView]:
    round, scores, playing = table.round, table.match.scores, table.phase == "playing"
    sides, seats = teams.sides(round.rules if round else table.rules), {}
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
            who.waited_since + timing.away if away and awake else None,
            who.stand_in,
            who.ready,
            who.wins,
            who.player and person_id(table.id, who.player),
            who.face,
            sides[seat],
        )
    return seats


def _guests(table: Table) -> dict[str, GuestView]:
    def asked_for(seat: int | None) -> int | None:
        who = None if seat is None else table.seats[seat]
        return seat if who and who.away else None

    return {
        person_id(table.id, w.player): GuestView(
            w.name, w.face, w.queued, not w.nodes, asked_for(w.asks_for)
        )
        for w in table.watchers
    }


def _sat_down_since(table: Table, seat: int) -> bool:
    """Seats can change hands while a match's last round is still on show."""
    if table.phase != "match_over":
        return False
    dealt_in, who = table.dealt_in[seat], table.who(seat)
    return not dealt_in or not (who.bot or who.name == dealt_in.name)


def _deadline(table: Table, timing: Timing) -> int | None:
    if table.phase in ("round_over", "match_over"):
        return deadlines.result_ends(table, timing)
    if table.open and table.phase == "lobby":
        return table.since + timing.gathering
    if table.tie and table.round and table.who(table.round.turn).expected:
        return None
    return table.deadline


def _idle_at(table: Table, turn: int | None, timing: Timing) -> int | None:
    if turn is None or table.deadline is not None or table.who(turn).plays_itself:
        return None
    return table.since + timing.idle


def _may(table: Table, seat: int) -> tuple[May, ...]:
    who = table.who(seat)
    may: tuple[May, ...] = ("back",) if who.stand_in else ()
    if table.phase == "playing":
        return (*may, "hint") if hints.available(table, seat) else may
    if (
        seat == table.host
        and not table.open
        and (table.phase == "lobby" or not (table.in_match or table.tie))
    ):
        may += ("start",)
    if table.phase != "lobby" and not who.ready:
        may += ("ready",)
    return may
