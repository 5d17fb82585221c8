"""What can happen at a table. Like the engine's facts, these are stored and check no rule."""

from typing import Final, Literal

from msgspec import Struct, field, structs

from engine import facts as round_facts
from engine import scoring
from engine.round import Round, evolve
from engine.rules import Rules
from engine.seats import put
from protocol.events import Why
from protocol.replay import Player
from protocol.view import Highlight, Hint, Line, Pace, Result, Time
from server.people import screens
from server.people.chat import with_line
from server.people.identity import Out
from server.people.ids import person_id
from server.people.requests import Agreement
from server.table.state import ClubLink, Loan, Seat, Table, Watcher

REMEMBERED_PEOPLE: Final = 64
REMEMBERED_NAMES: Final = 320  # more than can go between two checkpoints
CHAT_LINES: Final = 30


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    def apply(self, table: Table) -> None:
        pass


class Sat(Fact, tag="sat", frozen=True):
    seat: int
    who: Seat
    score: int = 0

    def apply(self, table: Table) -> None:
        table.seats = put(table.seats, self.seat, self.who)
        table.match = table.match.with_score(self.seat, self.score)
        table.watchers = tuple(w for w in table.watchers if w.player != self.who.player)
        table.departed = tuple(d for d in table.departed if d[0] != self.who.player)


class Left(Fact, tag="left", frozen=True):
    seat: int
    name: str
    player: str | None
    why: Why | Out
    unseen: bool = False  # they never came to this match
    forfeits: bool = False  # though removed, they have a place in its result: the last

    def apply(self, table: Table) -> None:
        if self.player and self.why == "removed":
            table.removed = (*table.removed, self.player)[-REMEMBERED_PEOPLE:]
        counts = self.forfeits or self.why != "removed"
        if self.player and table.in_match and counts and not self.unseen:
            kept = (self.player, table.match.scores[self.seat])
            table.departed = (*table.departed, kept)[-REMEMBERED_PEOPLE:]
        table.seats = put(table.seats, self.seat, None)
        table.match = table.match.with_score(self.seat, 0)
        if table.absent_host == self.seat:
            table.absent_host = None


class Presence(Fact, tag="presence", frozen=True):
    seat: int
    nodes: tuple[str, ...]

    def apply(self, table: Table) -> None:
        table.amend(self.seat, nodes=self.nodes, away_since=table.at, waited_since=table.at)
        if self.nodes:
            table.used = table.at
            table.amend(self.seat, expected=False)


class WaitedFor(Fact, tag="waited_for", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, waited_since=table.at)


class MoveOffered(Fact, tag="move_offered", frozen=True):
    """Only logs before version 3 hold it."""


class PlaceMoved(Fact, tag="place_moved", frozen=True):
    """A seat, or a place among the guests, goes to another player."""

    old_player: str
    player: str
    why: Why | Out | Literal["moved"] = "moved"  # the old player is no longer there

    def apply(self, table: Table) -> None:
        StoppedWatching(self.player).apply(table)
        table.amend_person(self.old_player, player=self.player, nodes=(), away_since=table.at)
        if table.waiting_host == self.old_player:
            table.waiting_host = self.player
        if table.phase == "playing" and table.seat_of(self.player) is not None:
            table.hand_moved = True


class TakenBack(Fact, tag="taken_back", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, taken_back_at=table.at)


class Interrupted(Fact, tag="interrupted", frozen=True):
    until: int  # 0 ends the wait

    def apply(self, table: Table) -> None:
        table.interrupted_until = self.until


class GenerationsSet(Fact, tag="generations_set", frozen=True):
    generations: dict[str, int]

    def apply(self, table: Table) -> None:
        table.generations = self.generations


class LoansSet(Fact, tag="loans_set", frozen=True):
    loans: tuple[Loan, ...]

    def apply(self, table: Table) -> None:
        table.loans = self.loans


class AgreementsSet(Fact, tag="agreements_set", frozen=True):
    agreements: tuple[Agreement, ...]

    def apply(self, table: Table) -> None:
        table.agreements = self.agreements


class SeatMoved(Fact, tag="seat_moved", frozen=True):
    """Only logs before version 4 hold it."""

    seat: int
    old_player: str
    player: str

    def apply(self, table: Table) -> None:
        table.amend(self.seat, player=self.player, nodes=())
        StoppedWatching(self.player).apply(table)


class Said(Fact, tag="said", frozen=True):
    seat: int
    text: str
    reaction: bool
    rested_at: int
    kept: bool = False  # logs in version 1 kept no chat
    at: int = 0

    def apply(self, table: Table) -> None:
        table.amend(self.seat, rested_at=self.rested_at)
        if self.kept:
            _keep_line(table, table.who(self.seat), self)


class WatcherSaid(Fact, tag="watcher_said", frozen=True):
    player: str
    text: str
    reaction: bool
    rested_at: int
    at: int = 0

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, rested_at=self.rested_at)
        _keep_line(table, table.watcher(self.player), self)


def _keep_line(table: Table, who: Seat | Watcher | None, said: Said | WatcherSaid) -> None:
    assert who
    line = Line(
        person_id(table.id, who.player), who.name, said.text, who.face, said.reaction, said.at
    )
    table.chat = with_line(table.chat, line, CHAT_LINES)


class Restyled(Fact, tag="restyled", frozen=True):
    """A person has a new name, face or kind of client."""

    player: str
    name: str
    face: int | None
    grace: bool
    program: bool = False

    def apply(self, table: Table) -> None:
        seat = table.seat_of(self.player)
        was = None if seat is None else table.dealt_in and table.dealt_in[seat]
        if seat is not None and was and was.name == table.who(seat).name:
            table.dealt_in = put(table.dealt_in, seat, structs.replace(was, name=self.name))
            if table.result:
                names = table.result.names | {str(seat): self.name}
                table.result = structs.replace(table.result, names=names)
        table.amend_person(
            self.player, name=self.name, face=self.face, grace=self.grace, program=self.program
        )


class Watching(Fact, tag="watching", frozen=True):
    """A watcher came or changed. One with no nodes has gone."""

    watcher: Watcher

    def apply(self, table: Table) -> None:
        by_player = {w.player: w for w in (*table.watchers, self.watcher)}
        table.watchers = tuple(w for w in by_player.values() if w.nodes or w is not self.watcher)


class WatcherAway(Fact, tag="watcher_away", frozen=True):
    """A watcher has lost their connection, and keeps their place for a while."""

    player: str

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, nodes=(), away_since=table.at)


class WatcherRemoved(Fact, tag="watcher_removed", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        StoppedWatching(self.player).apply(table)
        table.removed = (*table.removed, self.player)[-REMEMBERED_PEOPLE:]


class SeatAsked(Fact, tag="seat_asked", frozen=True):
    player: str
    seat: int | None

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, asks_for=self.seat)


class Requested(Fact, tag="requested", frozen=True):
    requests: dict[str, str]

    def apply(self, table: Table) -> None:
        table.requests = self.requests


class Remembered(Fact, tag="remembered", frozen=True):
    """These names have gone from the seats, but the chat, a result or the log may hold them."""

    names: tuple[tuple[str, str], ...]  # each with its player

    def apply(self, table: Table) -> None:
        others = (pair for pair in table.former if pair not in self.names)
        table.former = (*others, *self.names)[-REMEMBERED_NAMES:]


class Relabelled(Fact, tag="relabelled", frozen=True):
    """All that remembers names, after one of them has changed or has been erased."""

    chat: dict[str, Line] | None
    dealt_in: tuple[Player | None, ...]
    result: Result | None
    notes: tuple[Highlight, ...]
    former: tuple[tuple[str, str], ...]

    def apply(self, table: Table) -> None:
        for name, value in structs.asdict(self).items():
            setattr(table, name, value)


class Locked(Fact, tag="locked", frozen=True):
    locked: bool

    def apply(self, table: Table) -> None:
        table.locked = self.locked


class Rearranged(Fact, tag="rearranged", frozen=True):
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


class ClubLinked(Fact, tag="tied", frozen=True):
    club_link: ClubLink = field(name="tie")

    def apply(self, table: Table) -> None:
        table.club_link, table.used = self.club_link, table.at


class Awaited(Fact, tag="awaited", frozen=True):
    """Someone who is not connected has a place kept for them."""

    watcher: Watcher

    def apply(self, table: Table) -> None:
        table.watchers = (*table.watchers, self.watcher)


class ClubFounded(Fact, tag="club_founded", frozen=True):
    code: str
    split: bool = False

    def apply(self, table: Table) -> None:
        table.new_club, table.split = self.code, self.split


class SoloSet(Fact, tag="solo_set", frozen=True):
    hold: bool
    pace: Pace
    hurried: bool = False

    def apply(self, table: Table) -> None:
        table.hold, table.pace, table.hurried = self.hold, self.pace, self.hurried


class StoppedWatching(Fact, tag="stopped_watching", frozen=True):
    player: str
    why: Why | Out = "left"

    def apply(self, table: Table) -> None:
        table.watchers = tuple(w for w in table.watchers if w.player != self.player)


class Hosting(Fact, tag="hosting", frozen=True):
    seat: int
    absent_host: int | None = None

    def apply(self, table: Table) -> None:
        table.host, table.absent_host = self.seat, self.absent_host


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
        table.unranked = False


class Unranked(Fact, tag="unranked", frozen=True):
    def apply(self, table: Table) -> None:
        table.unranked = True


class Dealt(Fact, tag="dealt", frozen=True):
    deal: round_facts.Deal
    at: int = 0  # its own, so that a deal in version 1 gives the table that its checkpoint holds

    def apply(self, table: Table) -> None:
        table.phase, table.result, table.hint = "playing", None, None
        table.match = table.match.dealt(self.deal.lead)
        table.dealt_in = tuple(
            Player(who.name, score, who.bot, who.face, who.program) if who else None
            for who, score in zip(table.seats, table.match.scores, strict=True)
        )
        table.stand_in_moves = (0,) * len(table.seats)
        table.dealt_at, table.hurried, table.hand_moved = self.at, False, False
        table.deals += 1
        table.step += 1
        table.round = Round.dealt(self.deal)
        table.round.step = table.step
        for seat in table.people:
            table.amend(seat, ready=False)


class Acted(Fact, tag="acted", frozen=True):
    """One action in the round, with its effects."""

    facts: tuple[round_facts.Fact, ...]

    def apply(self, table: Table) -> None:
        assert table.round
        table.round = evolve(table.round, self.facts)
        table.step = table.round.step


class Clock(Fact, tag="clock", frozen=True):
    """A decision opened, and must be made by `deadline`."""

    deadline: int | None = None

    def apply(self, table: Table) -> None:
        table.since, table.deadline = table.at, self.deadline
        if table.hurried and table.round and not table.who(table.round.turn).bot:
            table.hurried = False


class CallClock(Fact, tag="call_clock", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.calls_since = put(table.calls_since, self.seat, table.at)


class ClocksRestarted(Fact, tag="clocks_restarted", frozen=True):
    deadline: int | None = None
    set_back: int = 0  # how far the clock has been, since the last entry

    def apply(self, table: Table) -> None:
        table.ends_at = table.ends_at and table.ends_at - self.set_back
        table.since, table.deadline = table.at, self.deadline
        table.calls_since = (table.at,) * len(table.seats)
        for seat in table.people:
            table.amend(seat, away_since=table.at, waited_since=table.at)
        for watcher in table.watchers:
            if not watcher.nodes:
                table.amend_person(watcher.player, away_since=table.at)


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
    result: Result
    notes: tuple[Highlight, ...] = ()

    def apply(self, table: Table) -> None:
        result = self.result
        table.phase = "match_over" if result.final else "round_over"
        table.result, table.since, table.deadline = result, table.at, None
        table.notes = self.notes
        table.match = scoring.added_to(table.match, result)
        _count_wins(table, result)


class Finished(Fact, tag="finished", frozen=True):
    """Time ran out between two rounds, so the result on show becomes the match's."""

    result: Result

    def apply(self, table: Table) -> None:
        table.phase, table.result, table.since = "match_over", self.result, table.at
        _count_wins(table, self.result)
        for seat in table.people:
            table.amend(seat, ready=False)


def _count_wins(table: Table, result: Result) -> None:
    for seat in result.match_winners:
        table.amend(seat, wins=table.who(seat).wins + 1)


class LastMinute(Fact, tag="last_minute", frozen=True):
    deadline: int | None = None  # of the open turn

    def apply(self, table: Table) -> None:
        table.last_minute, table.deadline = True, self.deadline


class Hidden(Fact, tag="hidden", frozen=True):
    seat: int
    nodes: tuple[str, ...]

    def apply(self, table: Table) -> None:
        table.amend(self.seat, hidden=self.nodes)


class TimeGiven(Fact, tag="time_given", frozen=True):
    player: str
    time: Time

    def apply(self, table: Table) -> None:
        table.amend_person(self.player, time=self.time)


class TakingTurns(Fact, tag="taking_turns", frozen=True):
    on: bool
    waiting_host: str | None = None

    def apply(self, table: Table) -> None:
        table.take_turns, table.waiting_host = self.on, self.waiting_host


class ScreenSet(Fact, tag="screen_set", frozen=True):
    screen: str
    node: str | None

    def apply(self, table: Table) -> None:
        table.screens = screens.with_screen(table.screens, self.screen, self.node)


class ScreenPass(Fact, tag="screen_pass", frozen=True):
    player: str
    sponsor: str | None = None

    def apply(self, table: Table) -> None:
        table.screen_passes = screens.with_pass(table.screen_passes, self.player)
        if self.sponsor:
            table.screen_sponsors = screens.with_sponsor(
                table.screen_sponsors, table.screens, self.player, self.sponsor
            )


class ScreensClosed(Fact, tag="screens_closed", frozen=True):
    """Someone has been put out, so their screens and televisions go, with their passes."""

    sponsor: str

    def apply(self, table: Table) -> None:
        def stays(screen: str) -> bool:
            return screens.sponsor(table.screen_sponsors, screen) != self.sponsor

        table.screens = {screen: node for screen, node in table.screens.items() if stays(screen)}
        table.screen_passes = tuple(filter(stays, table.screen_passes))


class Ready(Fact, tag="ready", frozen=True):
    seat: int

    def apply(self, table: Table) -> None:
        table.amend(self.seat, ready=True)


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
        table.closed = True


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
