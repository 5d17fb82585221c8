"""Rounds among bots and bot files, inside one worker process."""

import random
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import structs

from engine.bots import STRATEGIES, arena
from engine.facts import Move
from engine.match import Match
from engine.refusal import Refusal
from engine.round import Round
from engine.rules import Rules
from engine.seats import SEATS
from protocol.replay import Player
from protocol.view import View
from server.table import record, views
from server.table.draft import Timing
from server.table.events import events_so_far, round_events
from server.table.state import Seat, Table
from server.workshop import files
from server.workshop.files import BadBot
from server.workshop.workers import LOADING_SECONDS, Doing, Watch

_TIMING = Timing()


class Bench:
    """It loads its files afresh, so what they remember does not depend on who got which job."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._loaded: dict[str, files.Choose] = {}

    def play(
        self, bots: Sequence[str], rules: Rules, seed: int, number: int, match: Match
    ) -> Round:
        def doing(bot: str) -> Doing:
            return Doing(bot, tuple(bots), seed, number)

        table = Table("", rules, phase="playing", seats=_seats(bots), match=match)
        players = [
            _FileSeat(self._load(doing(bot)), table, doing(bot), self._watch)
            if files.is_file(bot)
            else STRATEGIES[bot]
            for bot in bots
        ]
        random.seed(f"bots:{seed}:{number}")
        try:
            return arena.numbered_round(players, rules, seed, number, match)
        except Refusal as refusal:
            raise BadBot(f"made an illegal move: {refusal.message}") from None
        except arena.Stalled as stalled:
            if not files.is_file(bots[stalled.seat]):
                raise
            self._watch.begin(doing(bots[stalled.seat]))
            raise BadBot(f"hoarded cards, and nobody won in {arena.MOVE_LIMIT} moves") from None

    def _load(self, doing: Doing) -> files.Choose:
        if doing.bot not in self._loaded:
            self._watch.begin(doing, LOADING_SECONDS)
            random.seed(0)
            self._loaded[doing.bot] = files.load(doing.bot)
            self._watch.end()
        return self._loaded[doing.bot]


def replay_file(bots: Sequence[str], round: Round) -> bytes:
    players = tuple(Player(who.name, 0) if who else None for who in _seats(bots))
    table = Table("", round.rules, match=Match(rounds=1), dealt_in=players)
    return msgspec.json.encode(record.replay(table, round))


def _seats(bots: Sequence[str]) -> tuple[Seat | None, ...]:
    return tuple(
        Seat(files.name_of(bots[seat]), str(seat), nodes=("",)) if seat < len(bots) else None
        for seat in SEATS
    )


class _FileSeat(arena.Outsider):
    """The view and the events are made by the table's own code, so they are a live table's."""

    def __init__(self, choose: files.Choose, table: Table, doing: Doing, watch: Watch) -> None:
        self._choose, self._table, self._doing, self._watch = choose, table, doing, watch
        self._events: list[dict[str, Any]] = []
        self._heard = 0

    def move(self, round: Round) -> Move:
        view = self._view(round)
        if not self._events or round.history_cut:
            self._events = msgspec.to_builtins(events_so_far(round))
        else:
            self._events += msgspec.to_builtins(round_events(round.history[self._heard :]))
        self._heard = len(round.history)
        self._watch.begin(structs.replace(self._doing, view=view))
        move = files.ask(self._choose, view, list(self._events))
        self._watch.end()
        return move

    def _view(self, round: Round) -> View:
        table = self._table
        table.round, table.step = round, round.step
        own = structs.asdict(views.own_view(table, str(round.turn), _TIMING))
        return structs.replace(views.public_view(table, _TIMING), rules=round.rules, **own)
