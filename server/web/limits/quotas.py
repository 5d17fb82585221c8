"""These are the limits that are kept for each address."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from engine.refusal import Refusal
from server.settings import Settings
from server.web.limits.account import Account
from server.web.limits.fair_queue import FairQueue, NoQueue
from server.web.limits.rates import DepositLimit, RateLimit

REMEMBERED_ADDRESSES: Final = 50_000
_WATCH_READS_AT_ONCE: Final = 8
_WRONG_CODE: Final = ("no_table", "no_club", "bad_move_code", "not_found")


class Quota:
    """This is what one address may still do. Each `spend_` method refuses if too little is left."""

    def __init__(self, settings: Settings, address: str) -> None:
        self.address = address
        lifted = 1e12 if settings.unlimited else 0
        self.requests = RateLimit(lifted or settings.requests_per_minute, 60)
        self.tables = RateLimit(lifted or settings.tables_per_hour, 3600)
        self.new_rows = RateLimit(lifted or settings.tables_per_hour, 3600)
        self.clubs = RateLimit(lifted or settings.clubs_per_hour, 3600)
        self.reports = RateLimit(lifted or 20, 3600)
        self.wrong_passwords = RateLimit(10, 600)  # no load test needs this lifted
        self.wrong_codes = DepositLimit(lifted or settings.wrong_codes_per_hour, 3600)
        queue = NoQueue if settings.unlimited else FairQueue
        self.reads, self.commands = queue(), queue()
        self.account = Account(settings, self.commands)
        self.costly_request = asyncio.Lock()
        self.watch_reads = asyncio.Semaphore(_WATCH_READS_AT_ONCE)

    def spend_tables(self, count: int = 1) -> None:
        if not self.tables.spend(count):
            raise Refusal("too_many_tables", "Your network has opened too many tables. Try later.")

    def spend_club(self) -> None:
        if not self.clubs.spend():
            raise Refusal("too_many_clubs", "Your network has opened too many clubs. Try later.")

    def spend_new_row(self) -> None:
        """Charge for a new stored document, so that made-up tokens cannot fill the store."""
        self.account.require_room()
        if not self.new_rows.spend():
            raise Refusal("too_many_requests", "Too many changes from your network. Try later.")

    @asynccontextmanager
    async def guess(self, *, or_return: bool = False) -> AsyncIterator[bool]:
        """Hold one guess while a code is looked up, and spend it if the code is refused as wrong.

        An address with no guess left is refused at once. With `or_return` it is told False
        instead, and the caller must then admit only someone who already has a place there.
        """
        message = "Your network has tried too many wrong codes. Wait a minute."
        async with self.wrong_codes.deposit(1) as granted:
            if not (granted or or_return):
                raise Refusal("too_many_guesses", message)
            try:
                yield granted
            except Refusal as refusal:
                if not granted:  # one answer for every code, or the guessing could go on
                    raise Refusal("too_many_guesses", message) from None
                if refusal.code in _WRONG_CODE:
                    self.wrong_codes.charge()
                raise

    async def spend_guess(self) -> None:
        """Spend one guess, whether or not the code turns out to be right."""
        async with self.guess():
            self.wrong_codes.charge()

    def spend_requests(self, cost: int) -> None:
        if not self.requests.spend(cost):
            message = "Too many requests from your network. Wait a little."
            raise Refusal("too_many_requests", message)


class Quotas:
    """This holds the quota of each recent address, and forgets the oldest when it is full."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._recent: OrderedDict[str, Quota] = OrderedDict()

    def __getitem__(self, address: str) -> Quota:
        if address not in self._recent:
            self._recent[address] = Quota(self._settings, address)
            if len(self._recent) > REMEMBERED_ADDRESSES:
                self._recent.popitem(last=False)
        self._recent.move_to_end(address)
        return self._recent[address]


class ConnectionCount:
    """This counts the connections that each address has open."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self._open: Counter[str] = Counter()

    def enter(self, address: str) -> bool:
        """Count one more, and say if that is within the limit. Either way it needs its `leave`."""
        self._open[address] += 1
        return self._limit is None or self._open[address] <= self._limit

    def leave(self, address: str) -> None:
        self._open[address] -= 1
        if not self._open[address]:
            del self._open[address]
