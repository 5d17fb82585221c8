"""Three people and a bot play one round, each through whichever node answers."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from random import Random
from typing import Any

from msgspec import structs
from websockets.asyncio.client import connect

from four_colors import Client, Refusal, Rules
from protocol import commands as c
from protocol.view import Result
from tools.faults.ledger import Ledger
from tools.faults.logs import Logs

RULES = Rules(target=0, turn_seconds=5, last_call="off")  # with no call, only moves move cards
DAWDLES = 0.004  # the share of turns on which a player lets the clock run out
TIMED = structs.replace(RULES, match_seconds=5)
PATIENCE_SECONDS = 600  # it ends a run that hangs, and must never end one that is only slow


class Witness(Client):
    def __init__(
        self,
        urls: Sequence[str],
        table: str,
        ledger: Ledger,
        rng: Random,
        rules: Rules = RULES,
        dawdles: float = DAWDLES,
    ) -> None:
        link = urls[0] + (table and f"?table={table}")
        super().__init__(
            link,
            "P",
            token=f"{rng.getrandbits(128):032x}",
            rules=rules,
            on_message=self._note,
            timeout=120,
        )
        self._urls, self._ledger, self._rng = urls, ledger, rng
        self._dawdles = dawdles
        self._last_step = self._latest_at_dial = 0
        self._rewinds = len(ledger.rewinds)  # those that the view has allowed for

    def _dial(self) -> connect:
        self.server, self._latest_at_dial = self._rng.choice(self._urls), self._ledger.latest
        return super()._dial()

    def _note(self, message: dict[str, Any]) -> None:
        if message["type"] in ("welcome", "patch"):
            ledger = self._ledger
            if message["type"] == "patch" and self.shows_lost_moves:
                ledger.problems.append(f"step {self._last_step} was lost, and then patched")
            self._latest_at_dial = min([self._latest_at_dial, *ledger.rewinds[self._rewinds :]])
            ledger.saw(self.view, message, self._last_step, self._latest_at_dial)
            self._last_step, self._rewinds = self.view.step, len(ledger.rewinds)

    @property
    def shows_lost_moves(self) -> bool:
        return any(step < self._last_step for step in self._ledger.rewinds[self._rewinds :])

    async def play_on(self) -> None:
        async for view in self.turns():
            assert view.you is not None
            if self._rng.random() < self._dawdles:
                continue
            rewinds = self._rewinds
            await asyncio.sleep(self._rng.uniform(0, 0.1))
            card = self._rng.choice(view.playable) if view.playable else None
            self._ledger.sent(view.step, view.you, card or "draw")
            try:
                await self.send(c.Play(view.step, card, "g") if card else c.Draw(view.step))
            except Refusal:
                if all(step >= view.step for step in self._ledger.rewinds[rewinds:]):
                    raise


async def play_round(
    urls: Sequence[str],
    logs: Logs,
    ledger: Ledger,
    rng: Random,
    rules: Rules,
    *,
    abandon: bool = False,
) -> str:
    """Returns the table's code. To abandon it, everyone disconnects after a few moves."""
    async with AsyncExitStack() as stack:
        async with logs.losses.spared():
            host = await stack.enter_async_context(Witness(urls, "", ledger, rng, rules))
            players = [host]
            for _ in range(2):
                players.append(
                    await stack.enter_async_context(Witness(urls, host.table, ledger, rng))
                )
            # Only a fresh view will do: a short match can be over when the server is back.
            while (await host.until(lambda _: True)).phase == "lobby":
                await _try(host, c.Start(fill=True))
            await stack.enter_async_context(logs.losses.following(host.table, ledger))
        with suppress(TimeoutError):
            async with asyncio.timeout(rng.uniform(0, 1) if abandon else None):
                result = await play_out(players, logs)
                if any(player.view.result != result for player in players):
                    ledger.problems.append("viewers disagree about the result")
    return host.table


async def play_out(players: Sequence[Witness], logs: Logs) -> Result:
    async with asyncio.TaskGroup() as group:
        turns = [group.create_task(player.play_on()) for player in players]
        while True:
            for player in players:
                await player.until(lambda view: view.result)
            await logs.losses.settled.wait()
            if all(player.view.result and not player.shows_lost_moves for player in players):
                break
            await asyncio.sleep(0.05)
        for task in turns:
            task.cancel()
        result = players[0].view.result
    assert result
    return result


async def _try(client: Client, command: c.TableCommand) -> None:
    try:
        await client.send(command)
    except Refusal as refusal:
        if refusal.code not in ("store_down", "locked"):
            raise
        await asyncio.sleep(0.2)
