"""This is `four-colors board`, which lists or changes the leaderboard."""

import json
from argparse import ArgumentParser, Namespace
from functools import partial

import msgspec

from engine.refusal import Refusal
from server.cli.operating import STORE_FLAGS, with_store
from server.features.leaderboard import standings
from server.features.operator import actions
from server.settings import Settings
from server.store.base import Store


def add_flags(parser: ArgumentParser) -> None:
    choices = parser.add_subparsers(required=True, dest="action")
    listing = choices.add_parser("list", help="the best players, with their ids and their pace")
    listing.add_argument("--json", action="store_true", help="print one JSON object")
    remove = choices.add_parser("remove", help="take everyone of this name off the board for good")
    remove.add_argument("name", metavar="NAME")
    season = choices.add_parser("new-season", help="start empty boards")
    for choice in (listing, remove, season):
        Settings.add_flags(choice, *STORE_FLAGS)


def run(flags: Namespace) -> None:
    with_store(flags, partial(_do, flags))


async def _do(flags: Namespace, store: Store) -> str:
    """Carry out the action that was chosen, and give the text to print."""
    if flags.action == "new-season":
        return await actions.act(store, "new_season", "")
    if flags.action == "remove":
        if removed := await standings.remove(store.documents, flags.name):
            return f"Removed {removed} player{'s' * (removed > 1)}."
        raise Refusal("not_here", f"nobody on the board is called {flags.name!r}")
    rows = await standings.for_the_operator(store.documents)
    if flags.json:
        return json.dumps({"rows": msgspec.to_builtins(rows)})
    line = "{:32} {:>6} {:>6} {:>8} {:>9}  {}".format
    lines = (line(r.id, r.wins, r.losses, r.points, r.seconds_a_round or "-", r.name) for r in rows)
    return "\n".join([line("id", "won", "lost", "points", "s a round", "name"), *lines])
