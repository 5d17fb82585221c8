"""An account bounds what one address may make the store write and keep, and the process hold."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Final

from engine.refusal import Refusal
from server.settings import Settings
from server.web.limits.fair_queue import FairQueue
from server.web.limits.rates import DepositLimit, RateLimit

MEGABYTE: Final = 1_000_000
MOST_UPLOADING_BYTES: Final = 3 * MEGABYTE
MOST_UNSENT_BYTES: Final = 16 * MEGABYTE

_LIFTED: Final = 10**18
_DEPOSITS: Final = 32  # one is this part of the allowance, which is about the largest write
_KEPT_FOR_PLAY: Final = 4  # only games under way may spend this last part of the allowance
_PLAY_STOPS_AT: Final = 1.25  # times the bound on what is stored
_WEIGHINGS: Final = 8  # how often an address is weighed while it writes as much as it may keep
_BOTS_DEBT_SECONDS: Final = 1


class Account:
    """This is the `meter.Payer` of one address.

    Games under way suffer last. Other commands are refused while some of the allowance is left,
    and a move that finds none left only waits.
    """

    def __init__(self, settings: Settings, turns: FairQueue) -> None:
        self._limited, self.turn = not settings.unlimited, turns.turn
        a_minute = settings.write_mb_per_minute * MEGABYTE if self._limited else _LIFTED
        self.writes = DepositLimit(a_minute, 60)
        self._deposit, self._reserve = a_minute // _DEPOSITS, a_minute // _KEPT_FOR_PLAY
        self._moves = asyncio.Lock()  # those that wait for the allowance go in order
        self.written = 0
        self.stored = 0  # as last weighed
        self.most_stored = settings.stored_mb_per_address * MEGABYTE if self._limited else _LIFTED
        self.ask_to_be_weighed: Callable[[Account], None] = lambda _: None
        # The first weighing comes early, because a restart forgets what the last one found.
        self._weigh_at = self.most_stored // _WEIGHINGS**2
        self._second_looks = RateLimit(1, 60)
        self._uploading = 0
        self._backed_up: list[asyncio.Transport] = []

    def wrote(self, size: int) -> None:
        """Charge for a write, and now and then have what the address has stored weighed."""
        self.writes.charge(size)
        self.written += size
        if self.written >= self._weigh_at:  # nothing can grow by more than was written
            self._weigh_at = self.written + self.most_stored // _WEIGHINGS
            self.ask_to_be_weighed(self)

    def has_room(self, *, for_play: bool = False) -> bool:
        """Say whether what it has stored is within its bound."""
        if self.stored <= self.most_stored * (_PLAY_STOPS_AT if for_play else 1):
            return True
        if self._second_looks.spend():  # something may have been deleted, or have expired
            self.ask_to_be_weighed(self)
        return False

    def require_room(self, *, for_play: bool = False) -> None:
        if not self.has_room(for_play=for_play):
            message = "Your network has stored as much on this server as one network may."
            raise Refusal("too_much_stored", message)

    @property
    def may_play_on(self) -> bool:
        return self.writes.seconds_until(0) < _BOTS_DEBT_SECONDS and self.has_room(for_play=True)

    async def wait_to_play(self) -> None:
        """Wait until the allowance is out of debt. A move is delayed, and never refused."""
        if self._moves.locked() or not self.writes.has(0):
            async with self._moves:
                await asyncio.sleep(self.writes.seconds_until(0))

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Let a command that is not part of a game under way begin, or refuse it."""
        async with self.writes.deposit(self._deposit, leaving=self._reserve) as granted:
            if not granted:
                message = "Too many changes from your network. Wait a little."
                raise Refusal("too_many_requests", message)
            yield

    async def pace(self) -> None:
        while not self.writes.has(self._reserve):  # noqa: ASYNC110 - only time refills it
            await asyncio.sleep(self.writes.seconds_until(self._reserve))
        await self.turn()

    def hold_upload(self, size: int) -> None:
        """Count bytes that the process keeps for a command whose parts are still coming."""
        if self._limited and self._uploading + size > MOST_UPLOADING_BYTES:
            message = "Your network is sending too many files at once. Wait a little."
            raise Refusal("too_many_requests", message)
        self._uploading += size

    def release_upload(self, size: int) -> None:
        self._uploading -= size

    def may_queue(self, transport: asyncio.Transport) -> bool:
        """Say whether one more of its sockets may keep a large message that has not been read."""
        others = (one for one in self._backed_up if one is not transport and not one.is_closing())
        self._backed_up = [transport, *(one for one in others if one.get_write_buffer_size())]
        unsent = sum(one.get_write_buffer_size() for one in self._backed_up)
        return not self._limited or unsent <= MOST_UNSENT_BYTES
