"""One decision at a table while it is being made, and what it needs from outside."""

from collections.abc import Callable
from random import Random

from msgspec import Struct

from engine import facts as round_facts
from engine.round import Round
from server.people import requests, screens
from server.table.facts import (
    Acted,
    AgreementsSet,
    Fact,
    LoansSet,
    Remembered,
    Requested,
    ScreensClosed,
    stamped,
)
from server.table.state import Table


class Timing(Struct, frozen=True):
    """The server's delays and time limits, in milliseconds."""

    bot_delay: int = 900
    call: int = 3_000
    result: int = 6_000
    away: int = 300_000
    unused: int = 24 * 3_600_000
    catch: int = 2_000
    replay: int = 7 * 86_400_000
    after_draw: int = 5_000
    host_away: int = 60_000
    idle: int = 60_000
    move_code: int = 300_000
    gathering: int = 15_000  # at an open table, before bots fill it
    arrival: int = 20_000  # at a table that a club has opened
    grace: int = 1_200  # what a round trip of up to a second needs
    interruption: int = 600_000  # the longest wait for people whom a failed link has cut off
    last_minute: int = 60_000
    hurried_turn: int = 10_000  # in the last minute
    between_lines: int = 2_000  # of chat, on average


class Context(Struct, frozen=True):
    """What a decision needs from outside the table."""

    timing: Timing
    rng: Random  # for bots
    new_seed: Callable[[], str]
    max_watchers: int = 20
    leaderboard: bool = True
    chat: bool = True
    reports: bool = False
    push: bool = False
    started_at: int = 0  # when this node did
    quickest_card_ms: int = 0  # on average; people who play faster are taken for programs


class TableDraft:
    """A copy of the table, and the facts that have changed it so far."""

    __slots__ = ("before", "context", "facts", "now", "table")

    def __init__(self, table: Table, now: int, context: Context) -> None:
        self.now = now
        self.before = table
        self.table = stamped(table, self.now)
        self.context = context
        self.facts: list[Fact] = []

    @property
    def state(self) -> Table:
        return self.table

    def add(self, fact: Fact) -> None:
        self.facts.append(fact)
        fact.apply(self.table)

    def acted(self, round: Round, facts: tuple[round_facts.Fact, ...]) -> None:
        """Adds `Acted`, without working out again the position that `decide` gave."""
        self.facts.append(Acted(facts))
        self.table.round, self.table.step = round, round.step

    def close_screens_of(self, player: str) -> None:
        table = self.table
        theirs = (*table.screens, *table.screen_passes)
        if any(screens.sponsor(table.screen_sponsors, one) == player for one in theirs):
            self.add(ScreensClosed(player))

    def drop_lapsed_agreements(self) -> None:
        table = self.table
        standing = requests.standing_agreements(table.agreements, table.all_requests)
        if standing != table.agreements:
            self.add(AgreementsSet(standing))

    def finish(self) -> None:
        """However people came or went, note the names that went and the requests that lapsed."""
        before, table = self.before, self.table
        if before.seats is table.seats and before.watchers is table.watchers:
            return
        for player in (player for player in table.removed if player not in before.removed):
            self.close_screens_of(player)
        here = table.named
        if gone := tuple(pair for pair in before.named if pair not in here):
            self.add(Remembered(gone))
        if (standing := requests.standing(table.requests, table.away)) != table.requests:
            self.add(Requested(standing))
        if table.agreements:
            self.drop_lapsed_agreements()
        held = tuple(loan for loan in table.loans if table.person(loan.holder))
        if held != table.loans:
            self.add(LoansSet(held))
