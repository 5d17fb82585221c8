"""The `four-colors` command. Each module here is one subcommand."""

import re
import sys
from argparse import ArgumentParser
from importlib.metadata import version
from typing import NoReturn

from engine.refusal import Refusal
from server.cli import (
    backup,
    board,
    bot,
    load,
    operating,
    review,
    schema,
    serve,
    simulate,
    tournament,
    verify,
)
from server.settings import BadSetting
from server.store.errors import CannotOpen


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # A mistyped flag may carry a password.
        message = re.sub(
            r"(unrecognized.*-pass\w*)\W.*", r"\1 …", re.sub(r"://.*@", "://…@", message)
        )
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def command_line() -> ArgumentParser:
    parser = _Parser(prog="four-colors", description="The colour-matching card game.")
    parser.add_argument("--version", action="version", version=version("four-colors"))
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (serve, backup, board, verify, review, simulate, tournament, bot, load, schema):
        name = module.__name__.rpartition(".")[2]
        subcommand = subcommands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_flags(subcommand)
        subcommand.set_defaults(run=module.run)
    operating.add_commands(subcommands.add_parser)
    return parser


def main(arguments: list[str] | None = None) -> None:
    flags = command_line().parse_args(arguments)
    try:
        flags.run(flags)
    except (BadSetting, CannotOpen, Refusal) as error:
        sys.exit(f"four-colors: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
