"""The time and the peak memory of `backup` and `restore`, on each store. Linux only.

python -m tools.backup_speed [PLAYERS…]
"""

import asyncio
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec
from msgspec import structs

from server import codes
from server.features.players.record import PlayerRecord
from server.features.players.results import Results
from server.game.table.record import Outcome, RoundRecord
from server.settings import Settings
from server.store import open_store
from tools.processes import FOUR_COLORS, Redis

AT_ONCE = 10_000


async def fill(where: str, players: int) -> None:
    """Each has played a round. Counting a million takes too long, so the first are repeated."""
    store, rng = await open_store(Settings(store=where)), Random(1)
    ids = [codes.hashed(f"{n:032}") for n in range(1000)]
    outcomes = (Outcome(id, id[:8], n % 2 > 0, rng.randrange(500)) for n, id in enumerate(ids))
    await store.documents.write(RoundRecord("", store.now(), tuple(outcomes)).saved_as("round"))
    await Results(store.documents).count()
    bodies = await store.documents.read(PlayerRecord.kind, ids)
    models = [
        msgspec.msgpack.decode(body or b"", type=PlayerRecord).saved_as("") for body in bodies
    ]
    more = sorted(codes.hashed(f"{n:032}") for n in range(len(ids), players))
    for start in range(0, len(more), AT_ONCE):
        some = more[start : start + AT_ONCE]
        await store.documents.write(*(structs.replace(rng.choice(models), id=id) for id in some))
    await store.close()


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measured(*arguments: object) -> str:
    began, cpu, peak = time.perf_counter(), _childrens_cpu(), 0
    command = [*FOUR_COLORS, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:  # a child's rusage would count this process's memory too
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(status.split("VmHWM:")[1].split()[0])
            time.sleep(0.02)
    assert not process.returncode
    seconds, cpu = time.perf_counter() - began, _childrens_cpu() - cpu
    return f"{seconds:.1f} s ({cpu:.1f} s of CPU), {peak / 1024:.0f} MiB"


async def row(players: int, folder: Path) -> str:
    store, copy = folder / "store.db", folder / "copy.db"
    await fill(str(store), players)
    async with Redis(folder) as redis:
        await redis.tell("CONFIG", "SET", "slowlog-log-slower-than", 1000)
        await redis.tell("CONFIG", "SET", "slowlog-max-len", 100_000)
        cells = [
            measured("backup", copy, "--store", store),
            measured("restore", copy, "--store", folder / "restored.db"),
            measured("restore", copy, "--store", redis.url),
        ]
        await redis.tell("SLOWLOG", "RESET")
        cells.append(measured("backup", copy, "--store", redis.url))
        slow = await redis.tell("SLOWLOG", "GET", 100_000)
    longest = max((one[2] for one in slow), default=1000) / 1000
    size = f"{copy.stat().st_size / 1e6:.0f} MB"
    return f"| {players:,} | {size} | {' | '.join(cells)} | {longest:.1f} ms |"


async def main() -> None:
    print(
        "| players | copy | SQLite backup | SQLite restore | Redis restore | Redis backup "
        "| its longest command |\n|---|---|---|---|---|---|---|"
    )
    for players in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            print(await row(players, Path(folder)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
