"""python -m tools.faults --store redis --faults 100 --tables 20 --seed 1"""

import asyncio
import json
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
from server.table.log import TABLE_LOG
from server.table.state import Table
from tools.faults.clubs import ClubEvening
from tools.faults.games import play_round
from tools.faults.ledger import Ledger
from tools.faults.sites import OnRedis, OnSqlite

ROUND_SECONDS = 600
FROZEN_SECONDS = 60


class Run:
    def __init__(self, folder: Path, seed: int) -> None:
        self.counts: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.problems: list[str] = []
        self._folder, self._seed = folder, seed
        self._store: Store | None = None
        self._earned: dict[str, tuple[int, int, int]] = {}
        self._in_play: set[Ledger] = set()
        self._urls: list[str] = []
        self._breaking = True

    async def go(self, store: str, faults: int, tables: int) -> None:
        async with AsyncExitStack() as stack:
            site = await (OnRedis if store == "redis" else OnSqlite)(self._folder).start(stack)
            if store == "redis":
                self._store = await open_store(Settings(store=site.store))
                stack.push_async_callback(self._store.close)
            self._urls = [node.url for node in site.nodes]
            async with asyncio.TaskGroup() as group:
                for number in range(tables):
                    group.create_task(self._keep_playing(Random(f"{self._seed}:{number}")))
                rng, club = (
                    Random(self._seed),
                    ClubEvening(self._urls, Random(f"{self._seed}:club")),
                )
                group.create_task(club.run(lambda: self._breaking))
                for fault in rng.sample((site.faults * faults)[:faults], faults):
                    await self._every_table_moves(rng)
                    await fault(rng)
                    self.faults[fault.__name__] += 1
                await self._every_table_moves(rng)
                self._breaking = False
            self.problems += club.problems
            self.counts["club_matches"] = len(club.matches)
            await self._check_the_board(Settings(store=site.store))

    async def _every_table_moves(self, rng: Random) -> None:
        """A fault must strike tables in play, and the next must not thaw one that it froze."""
        await asyncio.sleep(rng.uniform(0.2, 1))
        before = {ledger: ledger.latest for ledger in self._in_play}
        try:
            async with asyncio.timeout(FROZEN_SECONDS):
                while any(one.latest <= before[one] + 3 for one in self._in_play & set(before)):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
        except TimeoutError:
            self.problems.append(f"a table froze after {dict(self.faults)}")

    async def _keep_playing(self, rng: Random) -> None:
        while self._breaking:
            ledger = Ledger()
            self._in_play.add(ledger)
            self.counts["rounds_begun"] += 1
            async with asyncio.timeout(ROUND_SECONDS):
                code = await play_round(self._urls, ledger, rng)
                self._in_play.remove(ledger)
                table = TABLE_LOG.load(
                    [TABLE_LOG.decode(entry) for entry in await self._read(code)]
                )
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
