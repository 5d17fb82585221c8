"""This sets up a table for the day's deal, or for a step of the ladder."""

import asyncio
import hmac
from itertools import count
from typing import Final

from msgspec import structs

from engine.facts import ACTIONS
from engine.refusal import Refusal
from protocol import commands as c
from protocol.view import Daily
from server import codes
from server.features.players import solo_progress
from server.features.players.record import PlayerRecord
from server.features.players.results import Results
from server.game.table import daily
from server.game.table.ladder import LADDER, seed_of
from server.game.table.state import Table
from server.rooms.viewer import Viewer
from server.store import site
from server.store.base import Store
from server.store.documents import Transaction

_DAYS_REMEMBERED: Final = 4


class SoloSetup:
    """This chooses a solo game's seed, rules and bots, and counts the player's tries."""

    def __init__(self, store: Store, results: Results) -> None:
        self._store, self._documents, self._results = store, store.documents, results
        self._seeds: dict[str, str] = {}
        self._choosing = asyncio.Lock()

    async def set_up(
        self, viewer: Viewer, command: c.Create, code: str | None
    ) -> tuple[Table, c.Create]:
        """Give the new table, and the command with its bots filled in.

        `code` is what `code_of_try` gave.
        """
        if command.rules or command.bots or (command.daily and command.challenge is not None):
            raise Refusal("bad_message", "A daily deal or a challenge has its own rules and bots.")
        await self._results.count()
        table = Table(codes.new_id(), daily.RULES, source=viewer.source)
        if command.challenge is None:
            day = solo_progress.checked_day(command.day, self._store.calendar_time())
            table.seed = await self._seed(day)
            table.daily = Daily(day, await self._count_a_try(viewer, day, command.try_id, code))
            return table, structs.replace(command, bots=daily.BOTS)
        record = await self._documents.get(PlayerRecord, viewer.player)
        highest = min(len(LADDER), (record.steps_won if record else 0) + 1)
        if not 1 <= command.challenge <= highest:
            raise Refusal("step_locked", f"This player can try steps 1 to {highest} of the ladder.")
        step = LADDER[command.challenge - 1]
        table.rules, table.challenge, table.seed = step.rules, command.challenge, seed_of(step)
        return table, structs.replace(command, bots=step.bots)

    async def code_of_try(self, viewer: Viewer, command: c.Create) -> str | None:
        """Give the code of the one table that a daily deal with this `try_id` may have."""
        if not (command.daily and command.try_id):
            return None
        day = solo_progress.checked_day(command.day, self._store.calendar_time())
        secret = await site.secret(self._documents)
        return codes.from_seed(f"{secret}:try:{viewer.player}:{day}:{command.try_id}")[1]

    async def note_dealt(self, viewer: Viewer, day: str, id: str) -> None:
        """Record that a try has its table, so that its id cannot be used for another."""

        async def work(transaction: Transaction) -> None:
            if record := await transaction.get(PlayerRecord, viewer.player):
                transaction.put(viewer.player, solo_progress.dealt(record, day, id))

        await self._documents.transact(work)

    async def _count_a_try(self, viewer: Viewer, day: str, id: str, code: str | None) -> int:
        """Count a try, and give its number.

        A request can be so slow that it is sent again. Once that copy has dealt, or the first
        one's socket has been closed, the first counts for nothing.
        """

        async def work(transaction: Transaction) -> int:
            record = await transaction.get(PlayerRecord, viewer.player)
            record = record or PlayerRecord(self._store.now(), viewer.source, uncharged=True)
            record.refuse_if("erased")
            if viewer.closing:
                raise Refusal("try_again", "That took too long. Ask for the deal again.")
            # The table is looked for after the record, which forgets the id once there is one.
            if not (code and day in record.dailies and await self._store.read(code)):
                record = solo_progress.trying(record, day, id)
                transaction.put(viewer.player, record)
            return record.dailies[day].tries

        return await self._documents.transact(work)

    async def _seed(self, day: str) -> str:
        """Give a day's seed. Every node finds the same one, and it tells nothing of other days."""
        async with self._choosing:
            if day not in self._seeds:
                secret = (await site.secret(self._documents)).encode()
                for number in count():
                    seed = hmac.digest(secret, f"daily:{day}:{number}".encode(), "sha256").hex()
                    if await _is_suitable(seed):
                        break
                self._seeds = dict([*self._seeds.items(), (day, seed)][-_DAYS_REMEMBERED:])
            return self._seeds[day]


def is_untouched(table: Table, player: str) -> bool:
    """Say whether this player is seated in a round in which they have yet to do anything."""
    seat = table.seat_of(player)
    if seat is None or table.phase != "playing" or not table.round:
        return False
    actions = (fact for fact in table.round.history if type(fact) in ACTIONS)
    return not any(getattr(action, "seat", None) == seat for action in actions)


async def _is_suitable(seed: str) -> bool:
    """Try out a seed for a daily deal, and let tables go on between its steps."""
    trial = daily.is_suitable(seed)
    try:
        while True:
            next(trial)
            await asyncio.sleep(0)
    except StopIteration as end:
        return bool(end.value)
