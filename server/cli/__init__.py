"""The `four-colors` command. Each module here is one subcommand."""

import re
import sys
from argparse import Action, ArgumentParser
from typing import NoReturn

from engine.refusal import Refusal
from server.cli import (
    backup,
    board,
    bot,
    load,
    operating,
    restore,
    review,
    schema,
    serve,
    simulate,
    tournament,
    verify,
    version,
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


class _ShowVersion(Action):
    """Reads every file for the digest, so only when asked."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        print(f"{version.RELEASE} (build {version.build()})")
        parser.exit()


def command_line() -> ArgumentParser:
    parser = _Parser(prog="four-colors", description="The colour-matching card game.")
    parser.add_argument(
        "--version", action=_ShowVersion, nargs=0, help="show the release and build"
    )
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for_hosts = (serve, backup, restore, board)
    for module in (*for_hosts, verify, review, simulate, tournament, bot, load, schema):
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
