"""The load test plays at many tables of four, each of which moves at a steady pace."""

import asyncio
import gc
import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter
from typing import Any, Final, Self

from msgspec import Struct

from four_colors import Client, Gone, Refusal, Rules
from protocol import commands as c

SEATS: Final = 4
_RULES: Final = Rules(target=1000, turn_seconds=300)
_AT_ONCE: Final = 32  # tables being set up or cleared away
_PATIENCE_SECONDS: Final = 60


class Measurements(Struct):
    """This is what one run of the load test found."""

    tables: int
    sockets: int
    seconds: float
    moves: int
    moves_per_second: float
    latency_ms: dict[str, float]  # from sending a move until the last seat has it
    errors: dict[str, int]
    outage_seconds: float  # from the first dropped socket until all were seated again


class Load:
    """This is a set of tables on a server. `async with` seats them, and clears them away again.

    With several URLs, each table's seats are spread over them. `progress` is given a line of text
    now and then.
    """

    def __init__(
        self,
        urls: Sequence[str],
        tables: int,
        progress: Callable[[str], None],
        rules: Rules | None = None,
    ) -> None:
        self._rules = rules or _RULES
        self._urls, self._size, self._progress = urls, tables, progress
        self._tables: list[list[Client]] = []
        self._latencies: list[float] = []
        self._errors: Counter[str] = Counter()
        self._dropped_at = self._back_at = 0.0
        self._playing = False

    async def __aenter__(self) -> Self:
        try:
            await self._each(self._seat)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._size = len(self._tables)
        await self._each(self._clear)

    async def play(self, pace: float, seconds: float) -> Measurements:
        """Play at every table for so many seconds, with `pace` seconds between a table's moves."""
        self._latencies, self._errors, self._dropped_at = [], Counter(), 0.0
        started, self._playing = perf_counter(), True
        games = [asyncio.create_task(self._play(table, pace)) for table in self._tables]
        gc.disable()  # or this process's own pauses would be counted as the server's
        try:
            while (left := started + seconds - perf_counter()) > 0:
                moves, errors = len(self._latencies), self._errors.total()
                self._progress(f"{left:.0f} s left: {moves} moves, {errors} errors")
                await asyncio.sleep(min(left, 0.1))
                if not self._dropped_at and not all(table[0].connected for table in self._tables):
                    self._dropped_at = perf_counter()
        finally:
            gc.enable()
            self._playing, elapsed = False, perf_counter() - started
            for game in games:
                game.cancel()
            await asyncio.wait(games)
        return self._report(elapsed)

    def _report(self, seconds: float) -> Measurements:
        times = sorted(self._latencies)
        cuts = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1} if times else {}
        if missing := sum(not client.connected for table in self._tables for client in table):
            self._errors["not connected at the end"] = missing
        return Measurements(
            tables=self._size,
            sockets=self._size * SEATS,
            seconds=round(seconds, 1),
            moves=len(times),
            moves_per_second=round(len(times) / seconds, 1),
            latency_ms={
                name: round(times[int((len(times) - 1) * at)] * 1000, 2)
                for name, at in cuts.items()
            },
            errors=dict(self._errors),
            outage_seconds=round(max(0, self._back_at - self._dropped_at), 1)
            if self._dropped_at
            else 0,
        )

    async def _each(self, work: Callable[[int], Any]) -> None:
        """Do some work for the number of every table, a few tables at a time."""
        numbers = iter(range(self._size))

        async def worker() -> None:
            for number in numbers:
                await work(number)

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(_AT_ONCE):
                    group.create_task(worker())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _seat(self, number: int) -> None:
        self._progress(f"Seating table {number + 1} of {self._size}")
        table: list[Client] = []
        self._tables.append(table)
        for seat in range(SEATS):
            url = self._urls[seat % len(self._urls)].partition("?")[0]
            link = f"{url}?table={table[0].table}" if table else url
            client = Client(
                link,
                "Load test",
                rules=self._rules,
                on_message=self._heard,
                timeout=_PATIENCE_SECONDS,
            )
            table.append(await client.__aenter__())
        await table[0].start()

    async def _clear(self, number: int) -> None:
        """Leave one table, and take its players off the leaderboard."""
        self._progress(f"Clearing table {number + 1} of {self._size}")
        for client in self._tables[number]:
            if client.connected:
                with suppress(TimeoutError, Gone, Refusal):
                    async with asyncio.timeout(5):
                        await client.send(c.Listing(client.token, listed=False))
                        await client.leave()
            await client.__aexit__()

    def _heard(self, message: dict[str, Any]) -> None:
        """Count the errors and the reconnections among the messages that any seat gets."""
        if self._playing and message["type"] == "error" and message["code"] != "no_result":
            self._errors[message["code"]] += 1
        elif self._playing and message["type"] == "welcome":
            self._errors["reconnected"] += 1
            self._back_at = perf_counter()

    async def _play(self, table: list[Client], pace: float) -> None:
        due = perf_counter() + random.uniform(0, pace)
        try:
            while True:
                await asyncio.sleep(due - perf_counter())
                with suppress(Refusal):  # `_heard` has counted it
                    await self._move(table)
                due = max(due + pace, perf_counter())
        except Gone as gone:
            self._errors[f"seat lost: {gone}"] += 1

    async def _move(self, table: list[Client]) -> None:
        """Make one move, and time it until every seat has seen it."""
        host = table[0]
        while (view := await host.until(lambda _: True)).turn is None:
            await self._next_round(table)
        mover = table[view.turn]
        playable = (await mover.until(lambda seen: seen.step >= view.step)).playable
        started = perf_counter()
        await (mover.play(playable[0], "g") if playable else mover.draw())
        if (step := mover.view.step) > view.step:
            for client in table:
                await client.until(lambda seen: seen.step >= step)
            self._latencies.append(perf_counter() - started)

    async def _next_round(self, table: list[Client]) -> None:
        host, step = table[0], table[0].view.step
        if "start" in host.view.may:
            await host.start()
            return
        for client in table:
            if "ready" in client.view.may and client.view.step == step:
                await self._ready(client)
        await host.until(lambda seen: seen.step > step or "ready" in seen.may)

    async def _ready(self, client: Client) -> None:
        """Say that a seat is ready for the next round.

        The server deals by itself when a result's time is up, maybe before this arrives. That is no
        error.
        """
        step = client.view.step
        try:
            await client.send(c.Ready())
        except Refusal as refusal:
            if refusal.code != "no_result":
                raise
            if client.view.step == step:
                self._errors[refusal.code] += 1
