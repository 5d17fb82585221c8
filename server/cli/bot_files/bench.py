"""A bench plays rounds among built-in bots and bot files, inside one process and with no server."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from time import perf_counter
from typing import TypeVar

import msgspec
from msgspec import structs

from engine.bots import STRATEGIES, arena
from engine.facts import Move
from engine.match import Match
from engine.refusal import Refusal
from engine.round import Round
from engine.rules import Rules
from protocol.events import events_so_far, round_events
from protocol.view import View
from server.cli.bot_files import files
from server.cli.bot_files.files import BadBot, Events
from server.cli.bot_files.processes import LOADING_SECONDS, Doing, Fault, Watch
from server.game.roster.facts import PersonSet
from server.game.roster.state import Person
from server.game.table import record, results, views
from server.game.table.draft import Context, TableDraft, Timing
from server.game.table.facts import Sat
from server.game.table.state import DealtIn, Seat, Table

T = TypeVar("T")

_CONTEXT = Context(Timing(), Random(), str)


class Bench:
    """This plays the rounds of one job, and counts each file's moves and thinking time.

    It loads its files afresh, so what they remember does not depend on which process got which job.
    """

    def __init__(self, watch: Watch, names: Mapping[str, str] | None = None) -> None:
        self.moves, self.nanoseconds = Counter[str](), Counter[str]()
        self._watch, self._names = watch, names or {}
        self._loaded: dict[tuple[str, int], files.Bot] = {}
        self._last: Move | None = None

    def play(
        self, bots: Sequence[str], rules: Rules, seed: int, number: int, match: Match
    ) -> Round:
        """Play one round with these bots in seat order, and give it as it ended.

        It raises `Fault` if a file fails, moves illegally, or keeps the round from ending.
        """
        table = self._table(bots, rules, match)
        seats = {}
        for seat, bot in enumerate(bots):
            if bot not in STRATEGIES:
                doing = Doing(bot, tuple(bots), seed, number)
                copy = self.load(doing, bots[:seat].count(bot))
                seats[seat] = _FileSeat(self, copy, table, seat, doing)
        players = [seats.get(seat) or STRATEGIES[bot] for seat, bot in enumerate(bots)]
        try:
            round = arena.numbered_round(players, rules, seed, number, match)
        except Refusal as refusal:
            if not seats:
                raise
            last = structs.replace(self._watch.doing(), answer=repr(self._last))
            raise Fault(last, f"made an illegal move: {refusal.message}") from None
        except arena.Stalled as stalled:
            if not (hoarder := seats.get(stalled.seat) or next(iter(seats.values()), None)):
                raise
            cause = f"hoarded cards, and nobody won in {arena.MOVE_LIMIT} moves"
            raise Fault(hoarder.doing, cause, costly=True) from None
        for player in seats.values():
            player.round_over(round)
        return round

    def load(self, doing: Doing, copy: int = 0) -> files.Bot:
        """Give a loaded bot file. One that has several seats gets a separate `copy` for each."""
        if (doing.bot, copy) not in self._loaded:
            self._watch.begin(doing, LOADING_SECONDS)
            random.seed(0)
            try:
                self._loaded[doing.bot, copy] = files.load(doing.bot)
            except BadBot as bad:
                raise Fault(doing, str(bad), costly=True) from None
            finally:
                self._watch.end()
        return self._loaded[doing.bot, copy]

    def choose(self, bot: files.Bot, doing: Doing) -> Move:
        self.moves[doing.bot] += 1
        self._last = self.ask(bot.choose, doing)
        return self._last

    def ask(self, function: Callable[[View, Events], T], doing: Doing) -> T:
        """Call a function of a bot, under the watch and with `random` seeded so that it repeats."""
        assert doing.view
        self._watch.begin(doing)
        random.seed(doing.chance)
        began = perf_counter()
        try:
            return function(doing.view, list(doing.events))
        except BadBot as bad:
            raise Fault(self._watch.doing(), str(bad)) from None
        finally:
            self.nanoseconds[doing.bot] += round((perf_counter() - began) * 1e9)
            self._watch.end()

    def replay_file(self, bots: Sequence[str], round: Round) -> bytes:
        """Encode a finished round as a replay, which `verify`, `review` and the page can read."""
        table = self._table(bots, round.rules, Match(rounds=1))
        return msgspec.json.encode(record.replay(table, round))

    def _table(self, bots: Sequence[str], rules: Rules, match: Match) -> Table:
        """A table in play, at which each bot is a person whose player is its seat's number."""
        table = Table("", rules, phase="playing")
        for seat, bot in enumerate(bots):
            id, name = table.id_for(str(seat)), self._names.get(bot) or files.name_of(bot)
            PersonSet(id, Person(str(seat), name, nodes=("",))).apply(table)
            Sat(seat, Seat(id)).apply(table)
        table.match = match
        table.dealt_in = tuple(DealtIn(one.who) if one else None for one in table.seats)
        return table


def ask_again(doing: Doing, cause: str, watch: Watch, _: range) -> Iterator[Fault | None]:
    """Put a saved fault's question to a fresh copy of the bot."""
    bench = Bench(watch)
    try:
        bot = bench.load(structs.replace(doing, view=None))
        if doing.view and doing.view.phase != "playing":
            bench.ask(bot.round_over, doing)
        elif doing.view and repr(bench.choose(bot, doing)) == doing.answer:
            raise Fault(doing, cause)
        yield None
    except Fault as fault:
        yield fault


class _FileSeat(arena.Outsider):
    """This is a bot file's seat in one round, as the engine's arena sees it.

    The view and the events are made by the table's own code, so they are the same as at a live
    table.
    """

    def __init__(self, bench: Bench, bot: files.Bot, table: Table, seat: int, doing: Doing) -> None:
        self._bench, self._bot, self._table, self._seat = bench, bot, table, seat
        self.doing = doing
        self._events: Events = []
        self._heard = 0

    def move(self, round: Round) -> Move:
        self._table.round, self._table.step = round, round.step
        return self._bench.choose(self._bot, self._question(self._table, round))

    def round_over(self, round: Round) -> None:
        if self._bot.hears_the_end:
            self._table.round, self._table.step = round, round.step
            draft = TableDraft(self._table, 0, _CONTEXT)
            results.score(draft)
            self._bench.ask(self._bot.round_over, self._question(draft.table, round))

    def _question(self, table: Table, round: Round) -> Doing:
        """Build what the bot is shown now: its view, and the round's events so far."""
        if not self._events or round.history_cut:
            self._events = msgspec.to_builtins(events_so_far(round))
        else:
            self._events += msgspec.to_builtins(round_events(round.history[self._heard :]))
        self._heard = len(round.history)
        own = structs.asdict(views.own_view(table, str(self._seat), _CONTEXT))
        view = structs.replace(views.public_view(table, _CONTEXT.timing), rules=round.rules, **own)
        chance = f"bots:{self.doing.seed}:{self.doing.number}:{round.step}"
        return structs.replace(self.doing, view=view, events=self._events, chance=chance)
