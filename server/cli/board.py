"""Change the leaderboard. It is safe while the server runs."""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace

from server.settings import Settings
from server.store import open_records
from server.store.errors import StoreDown


def add_flags(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, dest="action")
    remove = actions.add_parser("remove", help="take everyone of this name off the board for good")
    remove.add_argument("name")
    season = actions.add_parser("new-season", help="start empty boards")
    for action in (remove, season):
        Settings.add_flags(action, "store", "redis_prefix")


def run(flags: Namespace) -> None:
    try:
        print(asyncio.run(_change(flags)))
    except StoreDown as error:
        sys.exit(f"four-colors: the store failed: {error}")


async def _change(flags: Namespace) -> str:
    async with open_records(Settings.read(flags, os.environ)) as records:
        if flags.action == "new-season":
            return f"Season {await records.new_season()} has begun."
        removed = await records.remove(flags.name)
    if not removed:
        sys.exit(f"four-colors: nobody on the board is called {flags.name!r}")
    return f"Removed {removed} player{'s' * (removed > 1)}."
