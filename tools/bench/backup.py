"""The time and the peak memory of `backup` and `restore`, on each store.

Each player has played one round, and Redis keeps no append-only file.
"""

from pathlib import Path

from tools.bench.support.costs import command_cost
from tools.bench.support.figures import Row, Rows
from tools.bench.support.stock import add_players
from tools.processes import Redis

COLUMNS = ("", "copy, MB", "seconds", "CPU seconds", "peak MiB")


async def rows(folder: Path, *, players: int = 100_000) -> Rows:
    store, copy = folder / "store.db", folder / "copy.db"

    async def row(command: str, name: str, where: object) -> Row:
        seconds, cpu, peak = await command_cost(command, copy, "--store", where)
        size = f"{copy.stat().st_size / 1e6:.0f}"
        return f"`{command}`, {name}", size, f"{seconds:.1f}", f"{cpu:.1f}", f"{peak:.0f}"

    await add_players(store, players)
    async with Redis(folder) as redis:
        yield await row("backup", "SQLite", store)
        yield await row("restore", "SQLite", folder / "restored.db")
        yield await row("restore", "Redis", redis.url)
        await redis.tell("CONFIG", "SET", "slowlog-log-slower-than", 1000)
        await redis.tell("CONFIG", "SET", "slowlog-max-len", 100_000)
        await redis.tell("SLOWLOG", "RESET")
        what, *figures = await row("backup", "Redis", redis.url)
        slow = await redis.tell("SLOWLOG", "GET", 100_000)
    longest = max((one[2] for one in slow), default=1000) / 1000
    yield f"{what}, with no command over {longest:.1f} ms", *figures
