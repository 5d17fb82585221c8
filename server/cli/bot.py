"""Seat a bot file at a live table, or in a club. It runs with your rights, like any program."""

import asyncio
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from server.cli import playing_off
from server.workshop.files import BadBot, is_file, name_of
from server.workshop.live import LiveBot


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=_file, help="a file with a function choose(view, events)")
    parser.add_argument("link", help="a table's or a club's, in quotes")
    parser.add_argument("--name", help="as the others see it (default: the file's)")
    parser.add_argument("--token", help="to come back as the same player")
    playing_off.add_patience(parser)


def run(flags: Namespace) -> None:
    try:
        bot = LiveBot(
            flags.file, flags.name or name_of(flags.file), flags.token, flags.move_seconds
        )
    except BadBot as bad:
        sys.exit(f"{flags.file} {bad}")
    try:
        asyncio.run(bot.go_to(flags.link))
    except (BadBot, ConnectionError, ValueError) as error:
        sys.exit(f"four-colors: {error}")


def _file(text: str) -> str:
    if not is_file(text):
        raise ArgumentTypeError("a bot file's name ends in .py")
    return playing_off.bot_named(text)
