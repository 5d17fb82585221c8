"""What the operator's subcommands share. They are safe while the server runs."""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import Final

from server.cli.output import print_names
from server.migration import migrate
from server.operator import actions
from server.players.results import Results
from server.settings import Settings
from server.store import share_store
from server.store.base import Store
from server.store.errors import StoreDown

_COMMANDS: Final = {
    "ban": ("ID", "Ban a player, by the id that `board list` or the operator's page shows."),
    "unban": ("ID", "Let a banned player back in."),
    "close": ("LINK", "Close a table or delete a club, by its link or code."),
    "notice": ("TEXT", "Send a line to everyone who is connected."),
}


def add_commands(add: Callable[..., ArgumentParser]) -> None:
    for name, (subject, help) in _COMMANDS.items():
        parser = add(name, help=help, description=help)
        parser.add_argument("subject", metavar=subject)
        Settings.add_flags(parser, "store", "redis_prefix")
        parser.set_defaults(run=_run, action=name)


def with_store(flags: Namespace, work: Callable[[Store], Awaitable[str]]) -> None:
    async def run() -> str:
        settings = Settings.read(flags, os.environ)
        await migrate(settings)
        store = await share_store(settings)
        try:
            await Results(store.documents).count()
            return await work(store)
        finally:
            await store.close()

    try:
        print_names(asyncio.run(run()))
    except StoreDown as error:
        sys.exit(f"four-colors: the store failed: {error}")


def _run(flags: Namespace) -> None:
    with_store(flags, lambda store: actions.act(store, flags.action, flags.subject))
