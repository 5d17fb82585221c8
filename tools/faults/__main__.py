"""python -m tools.faults --store redis --faults 100 --tables 20 --seed 1"""

import asyncio
import json
import signal
import sqlite3
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from contextlib import AsyncExitStack, closing
from pathlib import Path
from random import Random

from server.settings import Settings
from server.store import open_records, open_store
from server.store.base import Store
from server.store.errors import StoreDown
from server.store.records import ALL_TIME, Board
from server.table import log
from server.table.state import Table
from tools.faults.games import play_round
from tools.faults.ledger import Ledger
from tools.processes import Node, Redis
from tools.relay import Relay

FLAGS = ("--unlimited", "--bot-delay", 0.05, "--result-seconds", 3600, "--node-seconds", 1.5)
ROUND_SECONDS = 600


class Run:
    def __init__(self, folder: Path, seed: int) -> None:
        self.counts: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.problems: list[str] = []
        self._folder, self._seed = folder, seed
        self._store: Store | None = None
        self._earned: dict[str, tuple[int, int, int]] = {}
        self._ledgers: list[Ledger] = []
        self._breaking = True

    async def go(self, store: str, faults: int, tables: int) -> None:
        async with AsyncExitStack() as stack:
            where, kinds = str(self._folder / "tables.db"), [self.kill_node]
            if store == "redis":
                self.redis = await stack.enter_async_context(Redis(self._folder, *Redis.DURABLE))
                self.relay = await stack.enter_async_context(Relay(self.redis.port))
                self._store = await open_store(Settings(store=self.redis.url))
                stack.push_async_callback(self._store.close)
                where = f"redis://127.0.0.1:{self.relay.port}"
                kinds += [self.freeze_node, self.restart_redis, self.lose_replies]
            count = 3 if self._store else 1
            self.nodes = [
                await stack.enter_async_context(Node(where, *FLAGS)) for _ in range(count)
            ]
            async with asyncio.TaskGroup() as group:
                for number in range(tables):
                    group.create_task(self._keep_playing(Random(f"{self._seed}:{number}")))
                rng = Random(self._seed)
                for fault in rng.sample((kinds * faults)[:faults], faults):
                    await self._moves_were_made(rng)
                    await fault(rng)
                    self.faults[fault.__name__] += 1
                self._breaking = False
            await self._check_the_board(Settings(store=self.redis.url if self._store else where))

    async def kill_node(self, rng: Random) -> None:
        node = rng.choice(self.nodes)
        await node.kill()
        await node.start()

    async def freeze_node(self, rng: Random) -> None:
        node = rng.choice(self.nodes)
        node.process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(rng.uniform(0.5, 3.5))  # some outlast --node-seconds
        node.process.send_signal(signal.SIGCONT)

    async def restart_redis(self, rng: Random) -> None:
        await self.redis.kill()
        await asyncio.sleep(rng.uniform(0, 0.5))
        await self.redis.start()

    async def lose_replies(self, rng: Random) -> None:
        """Several in a row outlast an append's retries, so that its outcome stays unknown."""
        self.relay.lose_reply_to, self.relay.replies_to_lose = b"EVALSHA", rng.randint(1, 9)
        async with asyncio.timeout(60):
            while self.relay.replies_to_lose:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _moves_were_made(self, rng: Random) -> None:
        """A fault proves nothing unless it strikes tables in play."""
        before = sum(ledger.latest for ledger in self._ledgers)
        await asyncio.sleep(rng.uniform(0.2, 1))
        async with asyncio.timeout(60):
            while sum(ledger.latest for ledger in self._ledgers) < before + 20:  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    async def _keep_playing(self, rng: Random) -> None:
        while self._breaking:
            ledger = Ledger()
            self._ledgers.append(ledger)
            self.counts["rounds_begun"] += 1
            async with asyncio.timeout(ROUND_SECONDS):
                code = await play_round([node.url for node in self.nodes], ledger, rng)
                table = log.load([log.decode(entry) for entry in await self._read(code)])
            moves = ledger.audit(table)
            self._note_earnings(table)
            self.problems += ledger.problems
            self.counts.update(rounds_finished=1, moves=len(moves))
            self.counts.update(time_outs=sum(move["type"] == "time_out" for move in moves))

    def _note_earnings(self, table: Table) -> None:
        """Each person plays one round only. What a stand-in played may rightly earn nothing."""
        assert table.result
        for seat, who in table.people.items():
            if who.player and not table.stand_in_moves[seat]:
                won = seat == table.result.winner
                self._earned[who.player] = (won, not won, won * table.result.points)

    async def _check_the_board(self, settings: Settings) -> None:
        async with open_records(settings) as records:
            for player, earned in self._earned.items():
                row = (await records.standings(Board(ALL_TIME, with_bots=True), "wins", player)).you
                self.counts["credits"] += 1
                if (row and (row.wins, row.losses, row.points)) != earned:
                    self.problems.append(f"the board has {row} for a player who earned {earned}")

    async def _read(self, code: str) -> list[bytes]:
        while True:
            try:
                if self._store:
                    return await self._store.read(code)
                with closing(sqlite3.connect(self._folder / "tables.db")) as db:
                    rows = db.execute("SELECT entry FROM log WHERE code = ? ORDER BY seq", (code,))
                    return [entry for (entry,) in rows]
            except StoreDown:
                await asyncio.sleep(0.2)


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--store", choices=["redis", "sqlite"], default="redis")
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder), flags.seed)
        asyncio.run(run.go(flags.store, flags.faults, flags.tables))
    print(json.dumps({"faults": run.faults, **run.counts, "problems": run.problems}))
    sys.exit(bool(run.problems))


main()
