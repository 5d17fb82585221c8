"""python -m tools.faults --store redis --faults 100 --tables 20 --seed 1"""

import asyncio
import json
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from random import Random

from server.features.leaderboard import standings
from server.features.players.results import Results
from server.game.table.state import Table
from server.rooms.due import LEASE_MS
from server.settings import Settings
from server.store import open_store, share_store
from server.store.base import Store
from tools.faults.club_ledger import ClubLedger
from tools.faults.clubs import ClubEvening
from tools.faults.errands import Errands, PushService
from tools.faults.games import PATIENCE_SECONDS, RULES, TIMED, play_round
from tools.faults.ledger import Ledger
from tools.faults.logs import Logs
from tools.faults.sites import OnRedis, OnSqlite

Job = Callable[[Random], Coroutine[None, None, None]]

FROZEN_SECONDS = 180
FAULTS_BEFORE_THE_CLOCK_IS_PUT_RIGHT = 10


class Run:
    def __init__(self, folder: Path, seed: int) -> None:
        self.counts: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.problems: list[str] = []
        self._folder, self._seed = folder, seed
        self._logs: Logs
        self._earned: dict[str, tuple[int, int, int]] = {}
        self._in_play: set[Ledger] = set()
        self._urls: list[str] = []
        self._breaking = True

    async def go(self, store: str, faults: int, tables: int) -> None:
        async with AsyncExitStack() as stack:
            site = await (OnRedis if store == "redis" else OnSqlite)(self._folder).start(stack)
            self._logs = Logs(site.store, site.losses)
            if store == "redis":
                redis = await open_store(Settings(store=site.store))
                stack.push_async_callback(redis.close)
                self._logs = Logs(redis, site.losses)
            self._urls = [node.url for node in site.nodes]
            await stack.enter_async_context(await (pushes := PushService()).start())
            errands = Errands(self._urls, self._logs, pushes)
            async with asyncio.TaskGroup() as group:
                jobs: list[Job] = [self._keep_playing] * tables
                jobs += [self._keep_abandoning, self._keep_seating, self._keep_holding_tournaments]
                jobs += [partial(self._keep_running, errand) for errand in errands.all]
                for number, job in enumerate(jobs):
                    group.create_task(job(Random(f"{self._seed}:{number}")))
                rng = Random(self._seed)
                for done, fault in enumerate(
                    rng.sample((site.faults * faults)[:faults], faults), 1
                ):
                    await self._every_table_moves(rng)
                    await fault(rng)
                    self.faults[fault.__name__] += 1
                    if done % FAULTS_BEFORE_THE_CLOCK_IS_PUT_RIGHT == 0 or done == faults:
                        await self._every_table_moves(rng)
                        await site.put_clock_right()
                        print(
                            f"{done} faults, problems: {self.problems + errands.problems}",
                            file=sys.stderr,
                        )
                self._breaking = False
            shared = await share_store(Settings(store=site.store))
            stack.push_async_callback(shared.close)
            await self._check_the_board(shared)
            await errands.check_at_the_end(shared)
            self.problems += errands.problems
            self.counts.update(errands.counts, steps_the_replica_never_got=site.losses.steps)

    async def _keep_running(self, errand: Job, rng: Random) -> None:
        while self._breaking:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await errand(rng)
            await asyncio.sleep(rng.uniform(0, 2))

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
            async with asyncio.timeout(PATIENCE_SECONDS):
                self.counts["rounds_begun"] += 1
                code = await play_round(
                    self._urls, self._logs, ledger, rng, rng.choice((RULES, RULES, TIMED))
                )
                self._in_play.remove(ledger)
                await self._audit(code, ledger, watched=True)

    async def _keep_abandoning(self, rng: Random) -> None:
        """With no socket at the table, only the sweeper can end its match."""
        while self._breaking:
            ledger = Ledger()
            async with asyncio.timeout(PATIENCE_SECONDS):
                self.counts["rounds_begun"] += 1
                code = await play_round(self._urls, self._logs, ledger, rng, TIMED, abandon=True)
                while not await self._logs.endings(code):  # noqa: ASYNC110
                    await asyncio.sleep(0.5)
                await asyncio.sleep(LEASE_MS / 1000 + 1)  # for another node to take it too
                await self._audit(code, ledger, watched=False)
            self.counts["rounds_abandoned"] += 1

    async def _keep_seating(self, rng: Random) -> None:
        club = ClubEvening(self._urls, self._logs, rng)
        self._note_club(await club.seat_again_and_again(lambda: self._breaking))

    async def _keep_holding_tournaments(self, rng: Random) -> None:
        while self._breaking:
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                self._note_club(await ClubEvening(self._urls, self._logs, rng).hold_a_tournament())

    def _note_club(self, ledger: ClubLedger) -> None:
        self.problems += ledger.problems
        self.counts.update(ledger.counts)

    async def _audit(self, code: str, ledger: Ledger, *, watched: bool) -> None:
        endings = await self._logs.endings(code)
        if len(endings) != 1:
            self.problems.append(f"the table {code} ended {len(endings)} times")
            return
        table = endings[0]
        assert table.result
        moves = ledger.audit(table, watched=watched)
        self._note_earnings(table, {m["seat"] for m in moves if m["type"] != "time_out"})
        self.problems += ledger.problems
        self.counts.update(rounds_finished=1, rounds_out_of_time=table.result.time_up)
        self.counts.update(moves=len(moves), time_outs=sum(m["type"] == "time_out" for m in moves))

    def _note_earnings(self, table: Table, moved: set[int]) -> None:
        """Each person plays one round only. What they did not play may rightly earn nothing."""
        assert table.result
        for seat, who in table.people.items():
            if who.player and seat in moved and not table.stand_in_moves[seat]:
                won = seat == table.result.winner
                lost = not won and table.result.winner is not None
                self._earned[who.player] = (won, lost, won * table.result.points)

    async def _check_the_board(self, store: Store) -> None:
        await Results(store.documents).count()
        for player, earned in self._earned.items():
            row = (await standings.standings(store.documents, player, "wins", with_bots=True)).you
            self.counts["credits"] += 1
            if ((row.wins, row.losses, row.points) if row else (0, 0, 0)) != earned:
                self.problems.append(f"the board has {row} for a player who earned {earned}")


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
