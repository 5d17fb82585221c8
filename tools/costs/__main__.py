"""What does each command cost, at the largest size that the limits allow?

python -m tools.costs

It prints a table, and fails if a command is missing from its script. It
needs Linux.
"""

import asyncio
import tempfile
from typing import get_args

from protocol.commands import Command
from tools.costs.bench import Cost, bench
from tools.costs.script import Size, send_every_command


async def costs(size: Size, *, traced: bool) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        async with bench(f"{folder}/costs.db", traced=traced) as one:
            await send_every_command(one, size)
    commands = {command.__struct_config__.tag for command in get_args(Command)}
    if missing := commands - one.costs.keys():
        raise LookupError(f"add these commands to tools/costs/script.py: {sorted(missing)}")
    return one.costs


async def main() -> None:
    plain, traced = await costs(Size(), traced=False), await costs(Size(), traced=True)
    print("| command | charged, kB | written, kB | memory, kB | CPU, ms |\n|---|--:|--:|--:|--:|")
    for name, cost in sorted(plain.items(), key=lambda pair: pair[1], reverse=True):
        # A checkpoint of the store can fall within either run's measurement.
        sizes = (cost.charged, min(cost.written, traced[name].written), traced[name].held)
        figures = [*(size / 1000 for size in sizes), cost.cpu * 1000]
        print(f"| `{name}` | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")


if __name__ == "__main__":
    asyncio.run(main())
