"""What can happen at a table. Like the engine's facts, these are stored and check no rule."""

from typing import Final, TypeAlias

from msgspec import Struct, structs

from engine import facts as round_facts
from engine import scoring
from engine.round import Round, evolve
from engine.rules import Rules
from engine.seats import put
from protocol.events import Why
from protocol.replay import Player
from protocol.view import Highlight, Hint, Line, Pace, Result
from server.people.chat import with_line
from server.people.ids import person_id
from server.table.state import ClubTie, Seat, Table, Watcher

REMEMBERED_PEOPLE: Final = 64
CHAT_LINES: Final = 30


class _Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Sat(_Fact, tag="sat", frozen=True):
    seat: int
    who: Seat
    score: int = 0

    def apply(self, table: Table) -> None:
        table.seats = put(table.seats, self.seat, self.who)
        table.match = table.match.with_score(self.seat, self.score)
        table.watchers = tuple(w for w in table.watchers if w.player != self.who.player)
        table.departed = tuple(d for d in table.departed if d[0] != self.who.player)


class Left(_Fact, tag="left", frozen=True):
    seat: int
    name: str
    player: str | None
    why: Why

    def apply(self, table: Table) -> None:
        if self.player and self.why == "removed":
            table.banned = (*table.banned, self.player)[-REMEMBERED_PEOPLE:]
        elif self.player and table.in_match:
            kept = (self.player, table.match.scores[self.seat])
            table.departed = (*table.departed, kept)[-REMEMBERED_PEOPLE:]
        table.seats = put(table.seats, self.seat, None)
        table.match = table.match.with_score(self.seat, 0)
        if table.absent_host == self.seat:
            table.absent_host = None


class Presence(_Fact, tag="presence", frozen=True):
    seat: int
    nodes: tuple[str, ...]

    def apply(self, table: Table) -> None:
        table.amend(self.seat, nodes=self.nodes, away_since=table.at, waited_since=table.at)
        if self.nodes:
            table.used = table.at
            table.amend(self.seat, expected=False)


class WaitedFor(_Fact, tag="waited_for", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, waited_since=table.at)


class MoveOffered(_Fact, tag="move_offered", frozen=True):
    seat: int
    code: str
    until: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, move_code=self.code, move_code_until=self.until)


class SeatMoved(_Fact, tag="seat_moved", frozen=True):
    seat: int
    old_player: str
    player: str

    def apply(self, table: Table) -> None:
        table.amend(self.seat, player=self.player, nodes=(), move_code=None)
        StoppedWatching(self.player).apply(table)


class Said(_Fact, tag="said", frozen=True):
    seat: int
    text: str
    reaction: bool
    rested_at: int
    kept: bool = False  # version 1.0 kept no chat

    def apply(self, table: Table) -> None:
        table.amend(self.seat, rested_at=self.rested_at)
        if self.kept:
            _keep_line(table, table.who(self.seat), self.text, self.reaction)


class WatcherSaid(_Fact, tag="watcher_said", frozen=True):
    player: str
    text: str
    reaction: bool
    rested_at: int

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, rested_at=self.rested_at)
        _keep_line(table, table.watcher(self.player), self.text, self.reaction)


def _keep_line(table: Table, who: Seat | Watcher | None, text: str, reaction: bool) -> None:
    assert who
    line = Line(person_id(table.id, who.player), who.name, text, who.face, reaction)
    table.chat = with_line(table.chat, line, CHAT_LINES)


class Restyled(_Fact, tag="restyled", frozen=True):
    """A person has a new name, face or kind of client."""

    player: str
    name: str
    face: int | None
    grace: bool

    def apply(self, table: Table) -> None:
        seat = table.seat_of(self.player)
        was = None if seat is None else table.dealt_in and table.dealt_in[seat]
        if seat is not None and was and was.name == table.who(seat).name:
            table.dealt_in = put(table.dealt_in, seat, structs.replace(was, name=self.name))
            if table.result:
                names = table.result.names | {str(seat): self.name}
                table.result = structs.replace(table.result, names=names)
        table.amend_person(self.player, name=self.name, face=self.face, grace=self.grace)


class Watching(_Fact, tag="watching", frozen=True):
    """A watcher came or changed. One with no nodes has gone."""

    watcher: Watcher

    def apply(self, table: Table) -> None:
        by_player = {w.player: w for w in (*table.watchers, self.watcher)}
        table.watchers = tuple(w for w in by_player.values() if w.nodes or w is not self.watcher)


class WatcherAway(_Fact, tag="watcher_away", frozen=True):
    """A watcher has lost their connection, and keeps their place for a while."""

    player: str

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, nodes=(), away_since=table.at)


class WatcherRemoved(_Fact, tag="watcher_removed", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        StoppedWatching(self.player).apply(table)
        table.banned = (*table.banned, self.player)[-REMEMBERED_PEOPLE:]


class SeatAsked(_Fact, tag="seat_asked", frozen=True):
    player: str
    seat: int | None

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, asks_for=self.seat)


class Locked(_Fact, tag="locked", frozen=True):
    locked: bool

    def apply(self, table: Table) -> None:
        table.locked = self.locked


class Rearranged(_Fact, tag="rearranged", frozen=True):
    order: tuple[int, ...]  # by seat: where its new occupant sat before

    def apply(self, table: Table) -> None:
        table.seats = tuple(table.seats[seat] for seat in self.order)
        scores = tuple(table.match.scores[seat] for seat in self.order)
        table.match = structs.replace(table.match, scores=scores)
        table.host = self.order.index(table.host)
        if table.absent_host is not None:
            table.absent_host = self.order.index(table.absent_host)
        for watcher in table.watchers:
            if watcher.asks_for is not None:
                table.amend_person(watcher.player, asks_for=self.order.index(watcher.asks_for))


class Tied(_Fact, tag="tied", frozen=True):
    tie: ClubTie

    def apply(self, table: Table) -> None:
        table.tie, table.used = self.tie, table.at


class Awaited(_Fact, tag="awaited", frozen=True):
    """A member has claimed a seat through their club, and is on the way."""

    watcher: Watcher

    def apply(self, table: Table) -> None:
        table.watchers = (*table.watchers, self.watcher)


class ClubFounded(_Fact, tag="club_founded", frozen=True):
    code: str

    def apply(self, table: Table) -> None:
        table.new_club = self.code


class SoloSet(_Fact, tag="solo_set", frozen=True):
    hold: bool
    pace: Pace

    def apply(self, table: Table) -> None:
        table.hold, table.pace = self.hold, self.pace


class StoppedWatching(_Fact, tag="stopped_watching", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        table.watchers = tuple(w for w in table.watchers if w.player != self.player)


class Hosting(_Fact, tag="hosting", frozen=True):
    seat: int
    absent_host: int | None = None

    def apply(self, table: Table) -> None:
        table.host, table.absent_host = self.seat, self.absent_host


class RulesSet(_Fact, tag="rules_set", frozen=True):
    rules: Rules

    def apply(self, table: Table) -> None:
        table.rules = self.rules


class MatchBegan(_Fact, tag="match_began", frozen=True):
    def apply(self, table: Table) -> None:
        table.match = table.match.rematch()
        table.departed = table.notes = ()
        table.unranked = False


class Unranked(_Fact, tag="unranked", frozen=True):
    def apply(self, table: Table) -> None:
        table.unranked = True


class Dealt(_Fact, tag="dealt", frozen=True):
    deal: round_facts.Deal
    at: int = 0  # its own, so that a version 1.0 deal gives the table that its checkpoint holds

    def apply(self, table: Table) -> None:
        table.phase, table.result, table.hint = "playing", None, None
        table.match = table.match.dealt(self.deal.lead)
        table.dealt_in = tuple(
            Player(who.name, score, who.bot, who.face) if who else None
            for who, score in zip(table.seats, table.match.scores, strict=True)
        )
        table.stand_in_moves = (0,) * len(table.seats)
        table.dealt_at = self.at
        table.deals += 1
        table.step += 1
        table.round = Round.dealt(self.deal)
        table.round.step = table.step
        for seat in table.people:
            table.amend(seat, ready=False)


class Acted(_Fact, tag="acted", frozen=True):
    """One action in the round, with its effects."""

    facts: tuple[round_facts.Fact, ...]

    def apply(self, table: Table) -> None:
        assert table.round
        table.round = evolve(table.round, self.facts)
        table.step = table.round.step


class Clock(_Fact, tag="clock", frozen=True):
    """A decision opened, and must be made by `deadline`."""

    deadline: int | None = None

    def apply(self, table: Table) -> None:
        table.since, table.deadline = table.at, self.deadline


class CallClock(_Fact, tag="call_clock", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.calls_since = put(table.calls_since, self.seat, table.at)


class ClocksRestarted(_Fact, tag="clocks_restarted", frozen=True):
    deadline: int | None = None

    def apply(self, table: Table) -> None:
        table.since, table.deadline = table.at, self.deadline
        table.calls_since = (table.at,) * len(table.seats)
        for seat in table.people:
            table.amend(seat, away_since=table.at, waited_since=table.at)
        for watcher in table.watchers:
            if not watcher.nodes:
                table.amend_person(watcher.player, away_since=table.at)


class TimeOuts(_Fact, tag="time_outs", frozen=True):
    seat: int
    count: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, time_outs=self.count)


class StandIn(_Fact, tag="stand_in", frozen=True):
    seat: int
    on: bool

    def apply(self, table: Table) -> None:
        table.amend(self.seat, stand_in=self.on)


class StandInMoved(_Fact, tag="stand_in_moved", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        moves = table.stand_in_moves
        table.stand_in_moves = put(moves, self.seat, moves[self.seat] + 1)


class Hinted(_Fact, tag="hinted", frozen=True):
    hint: Hint

    def apply(self, table: Table) -> None:
        table.hint = self.hint


class Scored(_Fact, tag="scored", frozen=True):
    result: Result
    notes: tuple[Highlight, ...] = ()

    def apply(self, table: Table) -> None:
        result = self.result
        table.phase = "match_over" if result.final else "round_over"
        table.result, table.since, table.deadline = result, table.at, None
        table.notes = self.notes
        table.match = scoring.added_to(table.match, result)
        for seat in scoring.winners(result):
            table.amend(seat, wins=table.who(seat).wins + result.final)


class Ready(_Fact, tag="ready", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, ready=True)


class BackToLobby(_Fact, tag="back_to_lobby", frozen=True):
    def apply(self, table: Table) -> None:
        table.phase, table.round = "lobby", None
        for seat in table.people:
            table.amend(seat, ready=False)


class InUse(_Fact, tag="in_use", frozen=True):
    """Nothing has happened for a long time, but someone is here: keep the table."""

    def apply(self, table: Table) -> None:
        table.used = table.at


class Closed(_Fact, tag="closed", frozen=True):
    def apply(self, table: Table) -> None:
        table.closed = True


# Version 1.0 cannot read these.
LaterFact: TypeAlias = (
    WatcherSaid
    | WatcherAway
    | WatcherRemoved
    | SeatAsked
    | Restyled
    | Locked
    | Rearranged
    | SoloSet
    | Tied
    | Awaited
    | ClubFounded
)
Fact: TypeAlias = (
    Sat
    | Left
    | Presence
    | WaitedFor
    | MoveOffered
    | SeatMoved
    | Said
    | Watching
    | StoppedWatching
    | Hosting
    | RulesSet
    | MatchBegan
    | Unranked
    | Dealt
    | Acted
    | Clock
    | CallClock
    | ClocksRestarted
    | TimeOuts
    | StandIn
    | StandInMoved
    | Hinted
    | Scored
    | Ready
    | BackToLobby
    | InUse
    | Closed
    | LaterFact
)


def stamped(table: Table, at: int) -> Table:
    """A copy of the table, ready for the facts of the moment `at`."""
    table = table.copy()
    table.at = at
    if table.awake:
        table.used = at
    return table


def evolve_table(table: Table, at: int, facts: tuple[Fact, ...]) -> Table:
    table = stamped(table, at)
    for fact in facts:
        fact.apply(table)
    return table
