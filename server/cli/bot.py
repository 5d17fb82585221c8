"""This is `four-colors bot`, which seats bots at a live table or in a club."""

import asyncio
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from typing import Final

from engine.rules import Rules
from engine.seats import SEATS
from four_colors.member import club_in
from server.cli import playing_off
from server.cli.bot_files.files import names_of
from server.cli.bot_files.live import USUAL_DELAY, LiveBot, opens_a_table, seat_all
from server.game.roster.names import NAME_LIMIT

_LONGEST_DELAY: Final = 60


def add_flags(parser: ArgumentParser) -> None:
    about = f"{playing_off.BOTS}. Each takes a seat"
    parser.add_argument("files", metavar="BOT", nargs="+", type=playing_off.bot_named, help=about)
    about = "a table's or a club's link, in quotes. The server's own address opens a new table"
    parser.add_argument("link", metavar="LINK", type=_link, help=about)
    about = f"the shortest time that a move takes, thinking included (default: {USUAL_DELAY:g})"
    parser.add_argument("--delay", metavar="SECONDS", type=_delay, default=USUAL_DELAY, help=about)
    parser.add_argument("--name", help="for one bot: as the others see it (default: its own)")
    parser.add_argument("--token", help="for one bot: to come back as the same player")
    about = f"for a new table: {playing_off.RULES}"
    parser.add_argument("--rules", type=_rules, help=about)
    playing_off.add_patience(parser)


def run(flags: Namespace) -> None:
    if len(flags.files) > 1 and (flags.name or flags.token):
        sys.exit("four-colors: --name and --token are for one bot. Give each its own command.")
    if len(flags.files) > len(SEATS) and not club_in(flags.link):
        sys.exit(f"four-colors: a table has {len(SEATS)} seats. For more bots, give a club's link.")
    if flags.rules and not opens_a_table(flags.link):
        sys.exit(
            "four-colors: --rules is for a new table, which the server's own address opens. "
            "This link's rules are its host's to choose."
        )
    names = [flags.name] if flags.name else map(_shortened, names_of(flags.files))
    bots = [
        LiveBot(file, name, flags.token, flags.move_seconds, flags.delay)
        for file, name in zip(flags.files, names, strict=True)
    ]
    if not asyncio.run(seat_all(bots, flags.link, flags.rules)):
        sys.exit(1)


def _shortened(name: str) -> str:
    """Fit a name to the limit by cutting out its middle, as names can differ at either end."""
    half = NAME_LIMIT // 2
    return name if len(name) <= NAME_LIMIT else f"{name[:half]}…{name[1 - half :]}"


def _rules(text: str) -> Rules:
    rules, *more = playing_off.rules_named(text)
    if more:
        raise ArgumentTypeError("a table has one set of rules, so it cannot play all")
    return rules


def _link(text: str) -> str:
    if not text.strip().lower().startswith(("http://", "https://")):
        raise ArgumentTypeError(f"a link starts with http:// or https://, unlike {text!r}")
    return text


def _delay(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= _LONGEST_DELAY:
            return float(text)
    raise ArgumentTypeError(f"give a number of seconds from 0 to {_LONGEST_DELAY}")
