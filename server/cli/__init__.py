"""This is the `four-colors` command.

Each subcommand is listed in `_HELP`, and is a module with the functions `add_flags` and `run`. Only
the one that is asked for is imported, so that a small command does not wait for the whole server.
"""

import re
import sys
from argparse import SUPPRESS, Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from importlib import import_module
from io import TextIOWrapper
from typing import Final, NoReturn

from engine.refusal import Refusal
from server.cli import version
from server.errors import UserError

# The list of commands shows the first sentence of each.
_HELP: Final = {
    "playing": {
        "review": "Show the moves of a replay that had a clearly better choice.",
        "verify": "Check a replay file against its seed and the rules.",
    },
    "hosting": {
        "serve": "Run the server. It needs no flag. "
        "Each is also a variable: --port is FOUR_COLORS_PORT.",
        "backup": "Copy any store to a file, or into a folder. It is safe while the server runs.",
        "restore": "Fill any store from a back-up. Stop its servers first.",
        "load": "Report how your own server copes with many tables. Start it with --unlimited.",
    },
    "operating": {
        "board": "List or change the leaderboard. It is safe while the server runs.",
        "ban": "Ban a player. `board list` and the operator's page show their id.",
        "unban": "Let a banned player back in.",
        "close": "Close a table or delete a club, by its link or code.",
        "notice": "Send a line to everyone who is connected.",
        "vouch": "Let in someone who says that they are an absent person. "
        "It answers their waiting request.",
    },
    "writing bots": {
        "simulate": "Play bots against each other, with no server.",
        "tournament": "Rank bots and bot files. They play the same deals, with the seats rotated.",
        "bot": "Seat bots at a live table, or in a club. "
        "A bot file runs with your rights, like any program.",
        "schema": "Print the JSON Schema of the socket's messages.",
    },
}
# These share one module. Every other subcommand has a module of its own name.
_MODULES: Final = dict.fromkeys(("ban", "unban", "close", "notice"), "operating")


class _Parser(ArgumentParser):
    """This parser reports a mistake in one line, and leaves any password out of it."""

    def error(self, message: str) -> NoReturn:
        # A mistyped flag may carry a password.
        message = re.sub(
            r"(unrecognized.*-pass\w*)\W.*", r"\1 …", re.sub(r"://.*@", "://…@", message)
        )
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class _ShowVersion(Action):
    """This prints the version. It reads every file for the digest, so it waits to be asked."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        print(f"{version.RELEASE} (build {version.build()})")
        parser.exit()


def parse(arguments: list[str]) -> Namespace:
    """Read a command line, or end the process with its help or with what is wrong."""
    parser = _Parser(
        prog="four-colors",
        usage="%(prog)s COMMAND ...",
        formatter_class=RawDescriptionHelpFormatter,
        epilog="For more on one command: four-colors COMMAND --help",
    )
    parser.add_argument(
        "--version", action=_ShowVersion, nargs=0, help="show the release and build"
    )
    subcommands = parser.add_subparsers(
        prog=parser.prog, required=True, metavar="COMMAND", help=SUPPRESS
    )
    lines = ["The colour-matching card game. To play it, run: four-colors serve"]
    for group, commands in _HELP.items():
        lines += ["", f"{group}:"]
        for name, about in commands.items():
            lines.append(f"  {name:12}{about.partition('. ')[0].removesuffix('.')}")
            subcommand = subcommands.add_parser(name, description=about)
            if name in arguments:
                module = import_module(f"{__name__}.{_MODULES.get(name, name)}")
                module.add_flags(subcommand)
                subcommand.set_defaults(run=module.run)
    parser.description = "\n".join(lines)
    if not arguments:
        parser.exit(2, parser.format_help())
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> None:
    """Run one subcommand.

    A failure that the user can mend ends it with a message, not a traceback.
    """
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows a pipe or a file takes one code page, which lacks most of the world's letters.
        sys.stdout.reconfigure(errors="replace")
    flags = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        flags.run(flags)
    except (UserError, Refusal) as error:
        sys.exit(f"four-colors: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
