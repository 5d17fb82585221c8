"""Reading a table's log of versions 1 to 3, in which seats and history held copies of names.

An older checkpoint is turned into today's table, and each older fact about people changes today's
table as it changed the older one. The other facts are stored as they always were. Nothing is
rewritten: the older entries go at the table's next checkpoint.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Final

from msgspec import Struct, structs

from engine.bots import Level
from engine.seats import put
from protocol.events import Why
from protocol.replay import Player
from protocol.view import Highlight, Line, Result, Time
from server.formats.entries import OlderFormat
from server.game.roster import facts as roster_facts
from server.game.roster import older
from server.game.roster.facts import MOST_REMOVED, PersonGone, PersonSet, without
from server.game.roster.identity import Out
from server.game.roster.state import Person, Remark
from server.game.table import facts
from server.game.table.state import CHOSEN_MOVES, MOST_DEPARTED, DealtIn, Note, Seat, Table, bot_id


class _Someone(Struct):
    """An older seat, or an older watcher."""

    name: str
    player: str | None = None
    bot: Level | None = None
    nodes: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    away_since: int = 0
    waited_since: int = 0
    rested_at: int = 0
    face: int | None = None
    grace: bool = False
    expected: bool = False
    time: Time = "usual"
    program: bool = False
    wins: int = 0
    time_outs: int = 0
    stand_in: bool = False
    ready: bool = False
    since_deal: int = 0
    queued: bool = False
    asks_for: int | None = None

    def enter(self, table: Table) -> Seat:
        """Put them in the roster, unless they are a bot, and give the seat that they would have."""
        id = table.id_for(self.player) if self.player else bot_id(self.name)
        if self.player:
            waited_at = self.waited_since if self.waited_since > self.away_since else 0
            who = older.same_fields(self, Person, seen=self.away_since, waited_at=waited_at)
            PersonSet(id, who).apply(table)
        table.wins = without(table.wins, id) | ({id: self.wins} if self.wins else {})
        return Seat(id, self.bot, self.time_outs, self.stand_in, self.ready, self.since_deal)

    def watch(self, table: Table) -> None:
        facts.GuestSet(self.enter(table).who, self.queued).apply(table)
        if self.asks_for is not None:
            SeatAsked(self.player or "", self.asks_for).apply(table)


class _OlderTable(older.OlderPlace):
    seats: tuple[_Someone | None, ...] = (None, None, None, None)
    watchers: tuple[_Someone, ...] = ()
    host: int = 0
    absent_host: int | None = None
    waiting_host: str | None = None
    dealt_in: tuple[Player | None, ...] = ()
    result: Result | None = None
    notes: tuple[Highlight, ...] = ()
    former: tuple[tuple[str, str], ...] = ()


def _table(checkpoint: Mapping[str, Any]) -> Table:
    old, table = older.split(checkpoint, _OlderTable, Table)
    table.seats = tuple(one.enter(table) if one else None for one in old.seats)
    for watcher in old.watchers:
        watcher.watch(table)
    if table.people:
        Hosting(old.host, old.absent_host).apply(table)
    table.waiting_host = old.waiting_host and table.id_for(old.waiting_host)
    Relabelled(old.chat, old.dealt_in, old.result, old.notes, old.former).apply(table)
    for fact in table.round.history if table.round and table.in_match else ():
        if isinstance(fact, CHOSEN_MOVES) and fact.seat in table.people:
            table.own_moves = put(table.own_moves, fact.seat, table.own_moves[fact.seat] + 1)
    by_seat = zip(table.own_moves, table.stand_in_moves, strict=True)
    table.own_moves = tuple(max(0, every - by_stand_in) for every, by_stand_in in by_seat)
    return table


def _id_called(table: Table, name: str, face: int | None = None) -> str:
    """The id behind a name in history. Names at one table differ."""
    bots = (one.who for one in (*table.seats, *table.dealt_in) if one and one.bot)
    known = (*table.roster.people, *bots, *reversed(table.roster.former))
    found = next((id for id in known if table.shown(id).name == name), None)
    return found or older.remember(table.roster, None, name, face)


def _notes(highlights: tuple[Highlight, ...], id_of: Callable[[str], str]) -> tuple[Note, ...]:
    """Today's notes, which hold an id wherever a highlight held a name."""
    return tuple(
        Note(n.kind, id_of(n.name), n.count, n.other and id_of(n.other)) for n in highlights
    )


def _nameless(result: Result) -> Result:
    return structs.replace(result, names={}, highlights=())


class OlderFact(Struct, frozen=True):
    def apply(self, table: Table) -> None:
        pass


class Sat(OlderFact, tag="sat", frozen=True):
    seat: int
    who: _Someone
    score: int = 0

    def apply(self, table: Table) -> None:
        facts.Sat(self.seat, self.who.enter(table), self.score).apply(table)


class Left(OlderFact, tag="left", frozen=True):
    seat: int
    player: str | None
    why: Why | Out
    unseen: bool = False
    forfeits: bool = False

    def apply(self, table: Table) -> None:
        id, departed = table.seat(self.seat).who, table.departed
        counts = table.in_match and not self.unseen and (self.forfeits or self.why != "removed")
        if self.player and counts:
            departed += ((self.player, table.match.scores[self.seat]),)
        facts.Left(self.seat, id, "left").apply(table)
        table.departed = departed[-MOST_DEPARTED:]
        if self.player:
            PersonGone(id, self.player, self.why).apply(table)


class Presence(OlderFact, tag="presence", frozen=True):
    seat: int
    nodes: tuple[str, ...]

    def apply(self, table: Table) -> None:
        id = table.seat(self.seat).who
        table.roster.amend(id, nodes=self.nodes, seen=table.at, waited_at=0)
        if self.nodes:
            table.used = table.at
            table.roster.amend(id, expected=False)


class Hidden(OlderFact, tag="hidden", frozen=True):
    seat: int
    nodes: tuple[str, ...]

    def apply(self, table: Table) -> None:
        table.roster.amend(table.seat(self.seat).who, hidden=self.nodes)


class MoveOffered(OlderFact, tag="move_offered", frozen=True):
    """This changed nothing that a table still keeps."""


class SeatMoved(OlderFact, tag="seat_moved", frozen=True):
    seat: int
    old_player: str
    player: str

    def apply(self, table: Table) -> None:
        old, new = table.seat(self.seat).who, table.id_for(self.player)
        who = structs.replace(table.who(self.seat), player=self.player, nodes=())
        PersonSet(new, who).apply(table)
        facts.PlaceMoved(old, new).apply(table)
        PersonGone(old, self.old_player).apply(table)
        table.hand_moved = False
        # The name went with the seat for good, and so does the round that holds it.
        table.scored = {seat: new if id == old else id for seat, id in table.scored.items()}
        table.dealt_in = tuple(
            structs.replace(one, who=new) if one and one.who == old else one
            for one in table.dealt_in
        )


class Said(OlderFact, tag="said", frozen=True):
    seat: int
    text: str
    reaction: bool
    rested_at: int
    kept: bool = False  # logs in version 1 kept no chat
    at: int = 0

    def apply(self, table: Table) -> None:
        id = table.seat(self.seat).who
        table.roster.amend(id, rested_at=self.rested_at)
        if self.kept:
            roster_facts.Said(Remark(id, self.text, self.reaction, self.at)).apply(table)


class WatcherSaid(OlderFact, tag="watcher_said", frozen=True):
    player: str
    text: str
    reaction: bool
    rested_at: int
    at: int = 0

    def apply(self, table: Table) -> None:
        line = Remark(table.id_for(self.player), self.text, self.reaction, self.at)
        roster_facts.Said(line, self.rested_at).apply(table)


class Restyled(OlderFact, tag="restyled", frozen=True):
    player: str
    name: str
    face: int | None
    grace: bool
    program: bool = False

    def apply(self, table: Table) -> None:
        table.roster.amend(table.id_for(self.player), **structs.asdict(self))


class TimeGiven(OlderFact, tag="time_given", frozen=True):
    player: str
    time: Time

    def apply(self, table: Table) -> None:
        table.roster.amend(table.id_for(self.player), time=self.time)


class Watching(OlderFact, tag="watching", frozen=True):
    watcher: _Someone

    def apply(self, table: Table) -> None:
        self.watcher.watch(table)
        if not self.watcher.nodes:
            StoppedWatching(self.watcher.player or "").apply(table)


class Awaited(OlderFact, tag="awaited", frozen=True):
    watcher: _Someone

    def apply(self, table: Table) -> None:
        self.watcher.watch(table)


class WatcherAway(OlderFact, tag="watcher_away", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        table.roster.amend(table.id_for(self.player), nodes=(), seen=table.at)


class StoppedWatching(OlderFact, tag="stopped_watching", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        if (id := table.id_for(self.player)) in table.guests:
            SeatAsked(self.player, None).apply(table)
            facts.GuestSet(id, None).apply(table)
            PersonGone(id, self.player).apply(table)


class WatcherRemoved(OlderFact, tag="watcher_removed", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        StoppedWatching(self.player).apply(table)
        table.roster.removed = (*table.roster.removed, self.player)[-MOST_REMOVED:]


class SeatAsked(OlderFact, tag="seat_asked", frozen=True):
    player: str
    seat: int | None

    def apply(self, table: Table) -> None:
        absent = None if self.seat is None else table.people.get(self.seat)
        request = {self.player: absent.player} if absent else {}
        table.roster.requests = without(table.roster.requests, self.player) | request


class Requested(OlderFact, tag="requested", frozen=True):
    """This replaces the requests of those outside. It never held those of guests."""

    requests: dict[str, str]

    def apply(self, table: Table) -> None:
        asked = table.roster.requests.items()
        of_guests = {asker: p for asker, p in asked if table.id_for(asker) in table.guests}
        table.roster.requests = of_guests | self.requests


class Remembered(OlderFact, tag="remembered", frozen=True):
    """This changes nothing, because everyone who goes keeps a row in the roster."""


class Relabelled(OlderFact, tag="relabelled", frozen=True):
    chat: dict[str, Line] | None
    dealt_in: tuple[Player | None, ...]
    result: Result | None
    notes: tuple[Highlight, ...]
    former: tuple[tuple[str, str], ...]  # players, with names that they no longer had here

    def apply(self, table: Table) -> None:
        roster = table.roster
        gone = {table.id_for(p): Person(p, name) for p, name in self.former if not table.person(p)}
        roster.former = gone
        earlier_names = {name: table.id_for(player) for player, name in self.former}

        def id_of(name: str, face: int | None = None) -> str:
            if name in table.names or name not in earlier_names:
                return _id_called(table, name, face)
            return older.remember(roster, earlier_names[name], name, face)

        older.take_chat(roster, self.chat)
        table.dealt_in = tuple(
            DealtIn(bot_id(one.name) if one.bot else id_of(one.name, one.face), one.score, one.bot)
            if one
            else None
            for one in self.dealt_in
        )
        table.notes = _notes(self.notes, id_of)
        table.result = self.result and _nameless(self.result)
        if self.result:
            table.scored = {seat: id_of(name) for seat, name in self.result.names.items()}
            table.highlights = _notes(self.result.highlights, id_of)


class Locked(OlderFact, tag="locked", frozen=True):
    locked: bool

    def apply(self, table: Table) -> None:
        table.roster.locked = self.locked


class Hosting(OlderFact, tag="hosting", frozen=True):
    seat: int
    absent_host: int | None = None

    def apply(self, table: Table) -> None:
        absent = () if self.absent_host is None else (table.seat(self.absent_host).who,)
        table.roster.host = table.seat(self.seat).who
        table.roster.absent_hosts = dict.fromkeys(absent, ())


class TakingTurns(OlderFact, tag="taking_turns", frozen=True):
    on: bool
    waiting_host: str | None = None

    def apply(self, table: Table) -> None:
        host = self.waiting_host and table.id_for(self.waiting_host)
        facts.TakingTurns(self.on, host).apply(table)


class Scored(OlderFact, tag="scored", frozen=True):
    result: Result
    notes: tuple[Highlight, ...] = ()

    def apply(self, table: Table) -> None:
        id_of = partial(_id_called, table)
        notes, highlights = _notes(self.notes, id_of), _notes(self.result.highlights, id_of)
        facts.Scored(_nameless(self.result), notes, highlights).apply(table)


class Finished(OlderFact, tag="finished", frozen=True):
    result: Result

    def apply(self, table: Table) -> None:
        highlights = _notes(self.result.highlights, partial(_id_called, table))
        facts.Finished(_nameless(self.result), highlights).apply(table)


class ScreenSet(OlderFact, tag="screen_set", frozen=True):
    screen: str
    node: str | None

    def apply(self, table: Table) -> None:
        older.set_screen(table.roster, self.screen, self.node)


class ScreenPass(OlderFact, tag="screen_pass", frozen=True):
    player: str

    def apply(self, table: Table) -> None:
        older.add_pass(table.roster, self.player)


FORMAT: Final = OlderFormat(OlderFact, _table)
