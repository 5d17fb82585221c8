"""All that a room needs in order to keep a table alive: the answers to `rooms/kind.py`."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec import structs

from engine.facts import MOVES
from protocol import VERSION
from protocol.messages import Farewell, Welcome
from protocol.view import OwnView, View
from server.entries import Letter
from server.table import deadlines, for_a_club, play, presence, views
from server.table.draft import Context, TableDraft, Timing
from server.table.events import public_events
from server.table.facts import Acted, Fact, Left, Scored, SeatMoved, StoppedWatching
from server.table.log import TABLE_LOG
from server.table.record import RoundRecord, giving_up, round_record
from server.table.state import Table


class TableKind:
    name = "table"
    log = TABLE_LOG
    meet_deadline = staticmethod(deadlines.meet_next)
    restart_clocks = staticmethod(play.restart_clocks)
    mark_here = staticmethod(presence.mark_here)
    mark_away = staticmethod(presence.mark_away)

    def __init__(self, context: Context) -> None:
        self._context = context
        self.views = TableViews(context.timing)

    def draft(self, table: Table, now: int) -> TableDraft:
        return TableDraft(table, now, self._context)

    def next_deadline(self, table: Table) -> int:
        return deadlines.next_due(table, self._context.timing)[0]

    def record(self, draft: TableDraft) -> RoundRecord | None:
        before, table = draft.before, draft.table
        if before.phase != "playing" or (
            table.match is before.match and table.result is before.result
        ):
            return None
        record = giving_up(before, draft.facts)
        if not record and Scored in map(type, draft.facts):
            record = round_record(table, self._context.timing.replay)
        return (
            structs.replace(record, credits=())
            if record and not self._context.leaderboard
            else record
        )

    def letter(self, draft: TableDraft) -> Letter | None:
        tie = draft.table.tie
        report = tie and for_a_club.report(draft)
        return Letter(tie.club, msgspec.json.encode(report)) if tie and report else None

    def count_moves(self, draft: TableDraft) -> int:
        return sum([type(fact) is Acted and type(fact.facts[0]) in MOVES for fact in draft.facts])


class TableViews:
    events = staticmethod(public_events)
    unaffected = staticmethod(views.onlookers)

    def __init__(self, timing: Timing) -> None:
        self._timing = timing

    def public(self, table: Table) -> View:
        return views.public_view(table, self._timing)

    def own(self, table: Table, player: str) -> OwnView:
        return views.own_view(table, player, self._timing)

    def welcome(self, code: str, token: str, now: int, view: View, site: str | None) -> Welcome:
        return Welcome(VERSION, code, token, now, view, site and f"{site}?table={code}")

    def same_people(self, before: Table, after: Table) -> bool:
        return before.seats is after.seats and before.watchers is after.watchers

    def shown_as_away(self, table: Table, players: Collection[str], node: str) -> bool:
        return any(who.player in players and node not in who.nodes for who in table.everyone)

    def farewell(self, table: Table, facts: Sequence[Fact], player: str) -> Farewell | None:
        for fact in reversed(facts):
            if type(fact) is SeatMoved and fact.old_player == player:
                return "moved"
            if type(fact) is StoppedWatching and fact.player == player:
                return "left"
            if type(fact) is Left and fact.player == player:
                return fact.why
        return "removed" if player in table.banned else None
