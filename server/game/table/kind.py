"""All that a room needs in order to keep a table alive: the answers to `rooms/kind.py`."""

from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import asdict

from engine.facts import MOVES
from protocol import VERSION
from protocol.diff import Fields
from protocol.messages import Welcome
from protocol.view import OwnView, View
from server.formats.document import Change
from server.formats.entries import Mail
from server.game.notifications import Notification
from server.game.roster.facts import Forgotten
from server.game.table import (
    club_table,
    deadlines,
    holding,
    loans,
    move_views,
    play,
    presence,
    views,
    vouching,
)
from server.game.table.draft import Context, TableDraft
from server.game.table.events import public_events
from server.game.table.facts import Acted, Closed, Fact, Hinted
from server.game.table.log import TABLE_LOG
from server.game.table.record import records_of
from server.game.table.state import Table
from server.game.table.summary import TableSummary


class TableKind:
    """The kind of log that a table is, with the context that its decisions need."""

    name = "table"
    missing = "There is no table with that code. It may have closed."
    log = TABLE_LOG
    summary = TableSummary
    meet_deadline = staticmethod(deadlines.meet_next)
    restart_clocks = staticmethod(play.restart_clocks)
    allow_for_outage = staticmethod(holding.allow_for_outage)
    mark_here = staticmethod(presence.mark_here)
    mark_away = staticmethod(presence.mark_away)
    follow_player = staticmethod(loans.follow)
    vouch = staticmethod(vouching.vouch)

    def __init__(self, context: Context) -> None:
        self._context = context
        self.views = TableViews(context)

    def draft(self, table: Table, now: int) -> TableDraft:
        return TableDraft(table, now, self._context)

    def is_in_play(self, table: Table) -> bool:
        return table.in_match and table.awake

    def next_deadline(self, table: Table) -> int:
        return deadlines.next_due(table, self._context.timing)[0]

    def due(self, table: Table, now: int) -> int | None:
        return deadlines.due_with_no_socket(table, now, self._context.timing)

    def _summary(self, table: Table, now: int) -> TableSummary:
        timing = self._context.timing
        spared = deadlines.life(table, timing) - timing.unused
        return TableSummary.of(table, now, self.due(table, now), spared)

    def documents(self, draft: TableDraft, code: str) -> tuple[Change, ...]:
        """The summary, finished rounds and notification that must be stored with this entry."""
        changes = self._summary_and_record(draft, code)
        if self._context.push and (player := _turn_unseen_by(draft)):
            return (*changes, Notification("turn", code, (player,), draft.now).queued(""))
        return changes

    def _summary_and_record(self, draft: TableDraft, code: str) -> tuple[Change, ...]:
        if move_views.is_a_move(draft.facts):
            return ()
        before, table = draft.before, draft.table
        same_round = (
            before.deals == table.deals
            and before.phase == table.phase
            and before.split == table.split
            and (before.pause, before.stopped_at) == (table.pause, table.stopped_at)
        )
        forgot = type(draft.facts[0]) is Forgotten
        if (
            same_round
            and before.seats is table.seats
            and before.loans is table.loans
            and before.roster.has_same_people_as(table.roster)
            and not (table.closed or forgot or type(draft.facts[0]) is Hinted)
        ):
            return ()
        was = self._summary(before, draft.now) if before.at and not forgot else None
        changes = self._summary(table, draft.now).changes(code, was, closed=table.closed)
        return (*changes, *(record.saved_as(record.id) for record in records_of(draft)))

    def close(self, draft: TableDraft, by_operator: bool = False) -> None:
        draft.add(Closed(by_operator))

    def mail(self, draft: TableDraft) -> Mail | None:
        """The status that this entry sends to the table's club, if any."""
        link = draft.table.club_link
        status = link and club_table.status(draft)
        return Mail(link.club, msgspec.json.encode(status)) if link and status else None

    def say_goodbye(self, draft: TableDraft, player: str) -> None:
        """Nothing follows, because only `leave` gives up a place at a table."""

    def count_moves(self, draft: TableDraft) -> int:
        return sum([type(fact) is Acted and type(fact.facts[0]) in MOVES for fact in draft.facts])


def _turn_unseen_by(draft: TableDraft) -> str | None:
    """The person whose turn has just begun, if they are not looking and others are waiting."""
    table, was = draft.table, draft.before.round
    if table.phase != "playing" or not table.round or table.closed:
        return None
    seat = table.seats[table.round.turn]
    if not seat or seat.plays_itself:
        return None
    who = table.roster.people[seat.who]
    if (who.nodes and not who.hidden) or who.looking:
        return None
    is_new = not was or was.turn != table.round.turn or table.deals != draft.before.deals
    return who.player if is_new and not (who.expected or table.policy.waits) else None


class TableViews:
    """A table's views, in the form that an audience asks for them."""

    events = staticmethod(public_events)

    def __init__(self, context: Context) -> None:
        self._context = context

    def public(self, table: Table) -> View:
        return views.public_view(table, self._context.timing)

    def own(self, table: Table, player: str) -> OwnView:
        return views.own_view(table, player, self._context)

    def after(
        self, before: Table, after: Table, facts: Sequence[Fact], last: View
    ) -> tuple[Fields, Callable[[str, OwnView], Fields]]:
        if move_views.is_a_move(facts):
            move = move_views.Move(before, after, self._context)
            return move.public(last), move.own
        return asdict(self.public(after)), lambda player, _: asdict(self.own(after, player))

    def welcome(self, code: str, token: str, now: int, view: View, site: str | None) -> Welcome:
        return Welcome(VERSION, code, token, now, view, site and f"{site}?table={code}")
