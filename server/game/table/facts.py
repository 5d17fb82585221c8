"""What can happen at a table. Like the engine's facts, these are stored and check no rule.

What happens to its people themselves is in `server/game/roster/facts.py`.
"""

from collections.abc import Iterable

from msgspec import Struct, field, structs

from engine import facts as round_facts
from engine import scoring
from engine.round import Round, evolve
from engine.rules import Rules
from engine.seats import put
from protocol.events import Why
from protocol.view import Hint, Pace, Result
from server.game.roster.facts import RosterFact, without
from server.game.roster.identity import Out
from server.game.table.state import MOST_DEPARTED, ClubLink, DealtIn, Loan, Note, Pause, Seat, Table


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    def apply(self, table: Table) -> None:
        pass


class Sat(Fact, tag="sat", frozen=True):
    """A person in the roster, or a bot, has taken a seat. If no host is seated, they are host."""

    seat: int
    who: Seat
    score: int = 0

    def apply(self, table: Table) -> None:
        table.seats = put(table.seats, self.seat, self.who)
        table.match = table.match.with_score(self.seat, self.score)
        table.guests = without(table.guests, self.who.who)
        table.departed = tuple(d for d in table.departed if d[0] != table.who(self.seat).player)
        if not self.who.bot and table.seat_with(table.roster.host) is None:
            table.roster.host = self.who.who


class Left(Fact, tag="left", frozen=True):
    """A seat has been given up. A person who was `replaced` stays, and waits for another."""

    seat: int
    who: str
    why: Why | Out

    def apply(self, table: Table) -> None:
        who = table.who(self.seat)
        # At a club's table, even someone who is removed has a place in the result: the last.
        counts = table.club_link is not None or self.why != "removed"
        if who.player and table.in_match and counts and not who.expected:
            kept = (who.player, table.match.scores[self.seat])
            table.departed = (*table.departed, kept)[-MOST_DEPARTED:]
        if who.player and self.why == "replaced":
            table.guests = table.guests | {self.who: True}
        else:
            table.wins = without(table.wins, self.who)
        table.bank_moves(self.seat)
        table.seats = put(table.seats, self.seat, None)
        table.match = table.match.with_score(self.seat, 0)
        table.roster.absent_hosts = without(table.roster.absent_hosts, self.who)


class GuestSet(Fact, tag="guest_set", frozen=True):
    """A guest waits for a seat, or only watches. With `queued` None, they have gone."""

    id: str
    queued: bool | None

    def apply(self, table: Table) -> None:
        if self.queued is None:
            table.guests, table.wins = without(table.guests, self.id), without(table.wins, self.id)
        else:
            table.guests = table.guests | {self.id: self.queued}


class PlaceMoved(Fact, tag="place_moved", frozen=True):
    """A seat, or a place among the guests, goes from one id to another, with the host's role."""

    old: str
    new: str

    def apply(self, table: Table) -> None:
        def moved(id: str) -> str:
            return self.new if id == self.old else id

        roster = table.roster
        if (seat := table.seat_with(self.old)) is not None:
            table.amend(seat, who=self.new)
            table.hand_moved |= table.phase == "playing"
        table.guests = {moved(id): one for id, one in without(table.guests, self.new).items()}
        table.wins = {moved(id): one for id, one in without(table.wins, self.new).items()}
        table.efforts = {moved(id): one for id, one in without(table.efforts, self.new).items()}
        table.pause = table.pause and Pause(moved(table.pause.by), table.pause.until)
        table.waiting_host = table.waiting_host and moved(table.waiting_host)
        table.notes = tuple(structs.replace(note, who=moved(note.who)) for note in table.notes)
        roster.host = moved(roster.host)
        roster.absent_hosts = {moved(id): () for id in roster.absent_hosts}


class WaitedFor(Fact, tag="waited_for", frozen=True):
    """Someone has asked the table to go on waiting for an absent player."""

    seat: int

    def apply(self, table: Table) -> None:
        table.roster.amend(table.seat(self.seat).who, waited_at=table.at)


class Interrupted(Fact, tag="interrupted", frozen=True):
    """The server's link has failed, so the table waits for whoever is away."""

    until: int  # 0 ends the wait

    def apply(self, table: Table) -> None:
        table.interrupted_until = self.until


class LoansSet(Fact, tag="loans_set", frozen=True):
    loans: tuple[Loan, ...]

    def apply(self, table: Table) -> None:
        table.loans = self.loans


class Rearranged(Fact, tag="rearranged", frozen=True):
    order: tuple[int, ...]  # by seat: where its new occupant sat before

    def apply(self, table: Table) -> None:
        for seat in table.people:
            table.bank_moves(seat)
        table.seats = tuple(table.seats[seat] for seat in self.order)
        scores = tuple(table.match.scores[seat] for seat in self.order)
        table.match = structs.replace(table.match, scores=scores)


class ClubLinked(Fact, tag="tied", frozen=True):
    club_link: ClubLink = field(name="tie")

    def apply(self, table: Table) -> None:
        table.club_link, table.used = self.club_link, table.at


class ClubFounded(Fact, tag="club_founded", frozen=True):
    code: str
    split: bool = False

    def apply(self, table: Table) -> None:
        table.new_club, table.split = self.code, self.split


class SoloSet(Fact, tag="solo_set", frozen=True):
    """The one person at a solo game has held it, or changed the bots' pace."""

    hold: bool
    pace: Pace
    hurried: bool = False

    def apply(self, table: Table) -> None:
        table.hold, table.pace, table.hurried = self.hold, self.pace, self.hurried


class PauseSet(Fact, tag="pause_set", frozen=True):
    """Someone has paused the game, or it goes on after so long a pause."""

    pause: Pause | None = None
    lasted: int = 0

    def apply(self, table: Table) -> None:
        table.pause, table.used = self.pause, table.at
        table.paused_ms += self.lasted


class MatchClock(Fact, tag="match_clock", frozen=True):
    """The match's clock has stopped, or it runs again towards a later end."""

    ends_at: int
    stopped_at: int = 0

    def apply(self, table: Table) -> None:
        table.ends_at, table.stopped_at = self.ends_at, self.stopped_at


class LostToOutage(Fact, tag="lost_to_outage", frozen=True):
    """A match that must end on time has run out while the server was down."""

    def apply(self, table: Table) -> None:
        table.lost_to_outage = True


class RulesSet(Fact, tag="rules_set", frozen=True):
    rules: Rules

    def apply(self, table: Table) -> None:
        table.rules = self.rules


class MatchBegan(Fact, tag="match_began", frozen=True):
    ends_at: int | None = None

    def apply(self, table: Table) -> None:
        table.ends_at, table.last_minute = self.ends_at, False
        table.match = table.match.rematch()
        table.departed = table.notes = ()
        table.unranked = table.lost_to_outage = False
        table.stopped_at = table.paused_ms = 0
        table.efforts, table.pause = {}, None
        table.own_moves = table.stand_in_moves = (0,) * len(table.seats)


class Unranked(Fact, tag="unranked", frozen=True):
    def apply(self, table: Table) -> None:
        table.unranked = True


class Dealt(Fact, tag="dealt", frozen=True):
    deal: round_facts.Deal
    at: int = 0  # not the entry's time, since version 1's checkpoints have 0 in `dealt_at`

    def apply(self, table: Table) -> None:
        table.phase, table.hint = "playing", None
        table.result, table.scored, table.highlights = None, {}, ()
        table.match = table.match.dealt(self.deal.lead)
        table.dealt_in = tuple(
            DealtIn(seat.who, score, seat.bot) if seat else None
            for seat, score in zip(table.seats, table.match.scores, strict=True)
        )
        table.dealt_at, table.hurried, table.hand_moved = self.at, False, False
        table.deals += 1
        table.step += 1
        table.round = Round.dealt(self.deal)
        table.round.step = table.step
        for seat in table.people:
            table.bank_moves(seat)
            table.amend(seat, ready=False, one_more=False)


class Acted(Fact, tag="acted", frozen=True):
    """One action in the round, with its effects."""

    facts: tuple[round_facts.Fact, ...]

    def apply(self, table: Table) -> None:
        assert table.round
        table.round = evolve(table.round, self.facts)
        table.step = table.round.step
        table.count_move(self.facts[0])


class Clock(Fact, tag="clock", frozen=True):
    """A decision opened, and must be made by `deadline`."""

    deadline: int | None = None

    def apply(self, table: Table) -> None:
        table.since, table.deadline = table.at, self.deadline
        if table.hurried and table.round and not table.seat(table.round.turn).bot:
            table.hurried = False


class CallClock(Fact, tag="call_clock", frozen=True):
    """A seat is down to one card, and its time to call that has begun."""

    seat: int

    def apply(self, table: Table) -> None:
        table.calls_since = put(table.calls_since, self.seat, table.at)


class ClocksRestarted(Fact, tag="clocks_restarted", frozen=True):
    """The table has woken, or recovered from an outage. Every wait begins again."""

    deadline: int | None = None
    set_back: int = 0  # how far the clock has been, since the last entry

    def apply(self, table: Table) -> None:
        table.ends_at = table.ends_at and table.ends_at - self.set_back
        table.stopped_at = table.stopped_at and table.stopped_at - self.set_back
        table.pause = table.pause and Pause(table.pause.by, table.pause.until - self.set_back)
        table.since, table.deadline = table.at, self.deadline
        table.calls_since = (table.at,) * len(table.seats)
        for id in table.roster.people:
            table.roster.amend(id, seen=table.at, waited_at=0)
        if table.awake:
            table.used = table.at


class TimeOuts(Fact, tag="time_outs", frozen=True):
    seat: int
    count: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, time_outs=self.count)


class StandIn(Fact, tag="stand_in", frozen=True):
    seat: int
    on: bool

    def apply(self, table: Table) -> None:
        table.amend(self.seat, stand_in=self.on)


class StandInMoved(Fact, tag="stand_in_moved", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        moves = table.stand_in_moves
        table.stand_in_moves = put(moves, self.seat, moves[self.seat] + 1)


class Hinted(Fact, tag="hinted", frozen=True):
    hint: Hint

    def apply(self, table: Table) -> None:
        table.hint = self.hint


class Scored(Fact, tag="scored", frozen=True):
    """A round has ended, and perhaps the match with it."""

    result: Result
    notes: tuple[Note, ...] = ()
    highlights: tuple[Note, ...] = ()

    def apply(self, table: Table) -> None:
        table.notes, table.deadline = self.notes, None
        table.match = scoring.added_to(table.match, self.result)
        _show_result(table, self.result, self.highlights)


class Finished(Fact, tag="finished", frozen=True):
    """Time ran out between two rounds, so the result on show becomes the match's."""

    result: Result
    highlights: tuple[Note, ...] = ()

    def apply(self, table: Table) -> None:
        _show_result(table, self.result, self.highlights)
        for seat in table.people:
            table.amend(seat, ready=False)


def _show_result(table: Table, result: Result, highlights: tuple[Note, ...]) -> None:
    table.phase = "match_over" if result.final else "round_over"
    table.result, table.highlights, table.since = result, highlights, table.at
    table.pause = None if result.final else table.pause
    table.scored = {str(number): seat.who for number, seat in table.occupied.items()}
    winners = (table.seat(seat).who for seat in result.match_winners)
    table.wins = table.wins | {id: table.wins.get(id, 0) + 1 for id in winners}


class LastMinute(Fact, tag="last_minute", frozen=True):
    deadline: int | None = None  # of the open turn

    def apply(self, table: Table) -> None:
        table.last_minute, table.deadline = True, self.deadline


class TakingTurns(Fact, tag="taking_turns", frozen=True):
    on: bool
    waiting_host: str | None = None

    def apply(self, table: Table) -> None:
        table.take_turns, table.waiting_host = self.on, self.waiting_host


class Ready(Fact, tag="ready", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, ready=True)


class OneMoreWanted(Fact, tag="one_more_wanted", frozen=True):
    seat: int
    on: bool

    def apply(self, table: Table) -> None:
        table.amend(self.seat, one_more=self.on)


class BackToLobby(Fact, tag="back_to_lobby", frozen=True):
    def apply(self, table: Table) -> None:
        table.phase, table.round = "lobby", None
        for seat in table.people:
            table.amend(seat, ready=False)


class InUse(Fact, tag="in_use", frozen=True):
    """Nothing has happened for a long time, but someone is here: keep the table."""

    def apply(self, table: Table) -> None:
        table.used = table.at


class Closed(Fact, tag="closed", frozen=True):
    by_operator: bool = False

    def apply(self, table: Table) -> None:
        table.closed, table.closed_by_operator = True, self.by_operator


def stamped(table: Table, at: int) -> Table:
    """A copy of the table, ready for the facts of the moment `at`."""
    table = table.copy()
    table.at = at
    if table.awake:
        table.used = at
    return table


def evolve_table(table: Table, at: int, facts: Iterable[Fact | RosterFact]) -> Table:
    """The table after one entry of its log."""
    table = stamped(table, at)
    for fact in facts:
        fact.apply(table)
    return table
