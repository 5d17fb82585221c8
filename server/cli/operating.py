"""This is `four-colors ban`, `unban`, `close` and `notice`, which are safe while the server runs.

`board` and `vouch` open the store in the same way, with `with_store`.
"""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import Final

from server.admin.backup import starting
from server.features.operator import actions
from server.features.players.results import Results
from server.settings import Settings
from server.store import share_store
from server.store.base import Store
from server.store.errors import StoreDown

# Each may be the first to open an older store, and then backs it up and migrates it.
STORE_FLAGS: Final = ("store", "redis_prefix", "backup_dir", "backups_kept")
_SUBJECTS: Final = {"ban": "ID", "unban": "ID", "close": "LINK", "notice": "TEXT"}


def add_flags(parser: ArgumentParser) -> None:
    action = parser.prog.split()[-1]
    parser.add_argument("subject", metavar=_SUBJECTS[action])
    Settings.add_flags(parser, *STORE_FLAGS)
    parser.set_defaults(action=action)


def with_store(flags: Namespace, work: Callable[[Store], Awaitable[str]]) -> None:
    """Open the store beside its server, run `work` on it, and print the text that it gives.

    An old store is upgraded first, and finished rounds that still wait are counted.
    """

    async def opened() -> str:
        settings = Settings.read(flags, os.environ)
        with starting.naming_the_way_back(settings):
            await starting.prepare(settings)
            store = await share_store(settings)
        try:
            await Results(store.documents).count()
            return await work(store)
        finally:
            await store.close()

    try:
        print(asyncio.run(opened()))
    except StoreDown as error:
        sys.exit(f"four-colors: the store failed: {error}")


def run(flags: Namespace) -> None:
    with_store(flags, lambda store: actions.act(store, flags.action, flags.subject))
