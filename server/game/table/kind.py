"""All that a room needs in order to keep a table alive: the answers to `rooms/kind.py`."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal

import msgspec
from msgspec.structs import asdict

from engine.facts import MOVES
from protocol import VERSION
from protocol.diff import Fields
from protocol.messages import Farewell, Welcome
from protocol.view import OwnView, View
from server.formats.document import Change
from server.formats.entries import Mail
from server.game.notifications import Notification
from server.game.roster import screens
from server.game.roster.identity import Out
from server.game.table import (
    club_table,
    deadlines,
    identity,
    move_views,
    play,
    presence,
    seat_requests,
    views,
)
from server.game.table.draft import Context, TableDraft
from server.game.table.events import public_events
from server.game.table.facts import (
    Acted,
    Closed,
    Fact,
    Hinted,
    Left,
    PlaceMoved,
    Relabelled,
    ScreenPass,
    ScreensClosed,
    StoppedWatching,
)
from server.game.table.log import TABLE_LOG
from server.game.table.record import records_of
from server.game.table.state import Table
from server.game.table.summary import TableSummary


class TableKind:
    name = "table"
    missing = "There is no table with that code. It may have closed."
    log = TABLE_LOG
    summary = TableSummary
    meet_deadline = staticmethod(deadlines.meet_next)
    restart_clocks = staticmethod(play.restart_clocks)
    mark_here = staticmethod(presence.mark_here)
    mark_away = staticmethod(presence.mark_away)
    mark_looking = staticmethod(presence.mark_looking)
    update_place = staticmethod(identity.update_place)
    update_history = staticmethod(identity.update_history)
    ask_to_be_vouched_for = staticmethod(seat_requests.ask_from_outside)
    vouch = staticmethod(seat_requests.vouch)
    withdraw_request = staticmethod(seat_requests.withdraw)

    def __init__(self, context: Context) -> None:
        self._context = context
        self.views = TableViews(context)

    def draft(self, table: Table, now: int) -> TableDraft:
        return TableDraft(table, now, self._context)

    def next_deadline(self, table: Table) -> int:
        return deadlines.next_due(table, self._context.timing)[0]

    def due(self, table: Table, now: int) -> int | None:
        return deadlines.due_with_no_socket(table, now, self._context.timing)

    def give_screen_pass(self, draft: TableDraft, player: str, sponsor: str) -> None:
        draft.add(ScreenPass(player, sponsor))

    def _summary(self, table: Table, now: int) -> TableSummary:
        return TableSummary.of(table, now, self.due(table, now))

    def documents(self, draft: TableDraft, code: str) -> tuple[Change, ...]:
        changes = self._summary_and_record(draft, code)
        if self._context.push and (player := _turn_unseen_by(draft)):
            return (*changes, Notification("turn", code, (player,), draft.now).queued(""))
        return changes

    def _summary_and_record(self, draft: TableDraft, code: str) -> tuple[Change, ...]:
        before, table = draft.before, draft.table
        same_round = (
            before.deals == table.deals
            and before.phase == table.phase
            and before.split == table.split
        )
        relabelled = type(draft.facts[0]) is Relabelled
        if (
            same_round
            and self.views.same_people(before, table)
            and not (table.closed or relabelled or type(draft.facts[0]) is Hinted)
        ):
            return ()  # as for nearly every move
        was = self._summary(before, draft.now) if before.at and not relabelled else None
        changes = self._summary(table, draft.now).changes(code, was, closed=table.closed)
        return (*changes, *(record.saved_as(record.id) for record in records_of(draft)))

    def close(self, draft: TableDraft, by_operator: bool = False) -> None:
        draft.add(Closed(by_operator))

    def mail(self, draft: TableDraft) -> Mail | None:
        link = draft.table.club_link
        status = link and club_table.status(draft)
        return Mail(link.club, msgspec.json.encode(status)) if link and status else None

    def count_moves(self, draft: TableDraft) -> int:
        return sum([type(fact) is Acted and type(fact.facts[0]) in MOVES for fact in draft.facts])


def _turn_unseen_by(draft: TableDraft) -> str | None:
    """The person whose turn has just begun, if they are not looking and others are waiting."""
    table, was = draft.table, draft.before.round
    if table.phase != "playing" or not table.round or table.closed:
        return None
    who = table.seats[table.round.turn]
    if not who or not who.player or (who.nodes and not who.hidden) or who.looking:
        return None
    is_new = not was or was.turn != table.round.turn or table.deals != draft.before.deals
    return (
        who.player if is_new and not (who.stand_in or who.expected or table.policy.waits) else None
    )


class TableViews:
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

    def same_people(self, before: Table, after: Table) -> bool:
        return (
            before.seats is after.seats
            and before.watchers is after.watchers
            and before.screens is after.screens
            and before.requests is after.requests
            and before.loans is after.loans
            and before.generations is after.generations
        )

    def shown_as_away(self, table: Table, players: Collection[str], node: str) -> bool:
        return any(who.player in players and node not in who.nodes for who in table.everyone)

    def farewell(
        self, table: Table, facts: Sequence[Fact], player: str
    ) -> Farewell | Out | Literal["operator"] | None:
        for fact in reversed(facts):
            if type(fact) is PlaceMoved and fact.old_player == player:
                return fact.why
            if type(fact) is ScreensClosed and screens.is_screen(player):
                return "removed"
            if type(fact) is Closed and fact.by_operator:
                return "operator"
            if isinstance(fact, Left | StoppedWatching) and fact.player == player:
                return fact.why
        return "removed" if screens.owner(player) in table.removed else None
