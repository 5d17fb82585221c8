"""This makes the views after a plain move from the last ones, which is quicker.

They must equal those that `views.py` would build afresh.
"""

from collections.abc import Iterable
from typing import Final

from msgspec.structs import asdict, replace

from protocol.diff import Fields
from protocol.round_view import SELDOM_SET, own_fields, public_fields
from protocol.view import OwnView, View
from server.game.table import views
from server.game.table.draft import Context
from server.game.table.facts import Acted, CallClock, Clock, Fact
from server.game.table.state import Table

_MOVE: Final = frozenset({Acted, Clock, CallClock})  # these change only the round and its clocks
_NO_SUSPECT: Final = {"suspect": None, "suspect_color": None, "wrong_challenge": 0}


def is_a_move(facts: Iterable[Fact]) -> bool:
    """Do these facts change nothing but the round and its clocks?"""
    return _MOVE.issuperset(map(type, facts))


class Move:
    """The fields of the views that one plain move can have changed."""

    __slots__ = ("_context", "_hints", "_round", "_table", "_touches_all", "_was")

    def __init__(self, before: Table, after: Table, context: Context) -> None:
        was, now = before.round, after.round
        assert was
        assert now
        self._table, self._was, self._round, self._context = after, was, now, context
        calls = was.owing or now.owing or was.exposed or now.exposed
        secrets = was.shown or now.shown or was.handed is not now.handed
        self._touches_all = calls or secrets or after.rules.jump_in
        self._hints = after.policy.hints  # `may` then changes with the turn

    def public(self, last: View) -> Fields:
        table, round, timing = self._table, self._round, self._context.timing
        was, seats = self._was, last.seats.copy()
        calls = was.called != round.called or was.exposed != round.exposed
        for seat in round.seats:
            if calls or was.hands[seat] is not round.hands[seat]:
                key = str(seat)
                seats[key] = replace(
                    seats[key],
                    cards=len(round.hands[seat]),
                    called=seat in round.called,
                    catchable=seat in round.exposed,
                )
        fields = public_fields(round, True)
        fields["step"], fields["seats"] = table.step, seats
        if not last.paused:
            fields["deadline"] = None if last.held else views.deadline(table, timing)
            waits = last.cut_off or last.held_until
            fields["idle_at"] = None if waits else views.idle_at(table, round.turn, timing)
        return _NO_SUSPECT | fields if last.suspect is not None else fields

    def own(self, player: str, last: OwnView) -> Fields:
        seat, was, now = last.you, self._was, self._round
        if seat is None:
            return {}
        on_turn = seat in (was.turn, now.turn)
        if not (on_turn or self._touches_all or was.hands[seat] is not now.hands[seat]):
            return {}
        if last.call_by or seat in now.owing or self._hints:
            return asdict(views.own_view(self._table, player, self._context))
        return SELDOM_SET | own_fields(now, seat)
