"""This is the `four-colors` command.

Each subcommand is a module with the functions `add_flags` and `run`, and is listed in `_GROUPS`.
That module's docstring is the subcommand's help, so it is written for the user.
"""

import re
import sys
from argparse import SUPPRESS, Action, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from types import ModuleType
from typing import Final, NoReturn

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
    vouch,
)
from server.settings import BadSetting
from server.store.errors import CannotOpen

_GROUPS: Final = {
    "playing": (review, verify),
    "hosting": (serve, backup, restore, load),
    "operating": (board, operating, vouch),
    "writing bots": (simulate, tournament, bot, schema),
}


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


def command_line() -> ArgumentParser:
    """Build the parser for every subcommand, with a help that lists them in groups."""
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
    for group, modules in _GROUPS.items():
        lines += ["", f"{group}:"]
        for name, about, module in _commands(modules):
            subcommand = subcommands.add_parser(name, description=about)
            module.add_flags(subcommand)
            subcommand.set_defaults(run=module.run)
            lines.append(f"  {name:12}{about.partition('. ')[0].removesuffix('.')}")
    parser.description = "\n".join(lines)
    return parser


def _commands(modules: Iterable[ModuleType]) -> Iterator[tuple[str, str, ModuleType]]:
    """Yield each subcommand's name, help and module.

    A module is one subcommand, unless it lists several in `COMMANDS`.
    """
    for module in modules:
        own = {module.__name__.rpartition(".")[2]: module.__doc__}
        for name, about in getattr(module, "COMMANDS", own).items():
            yield name, about, module


def main(arguments: list[str] | None = None) -> None:
    """Run one subcommand.

    A failure that the user can mend ends it with a message, not a traceback.
    """
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows a pipe or a file takes one code page, which lacks most of the world's letters.
        sys.stdout.reconfigure(errors="replace")
    parser, arguments = command_line(), sys.argv[1:] if arguments is None else arguments
    if not arguments:
        parser.exit(2, parser.format_help())
    flags = parser.parse_args(arguments)
    try:
        flags.run(flags)
    except (BadSetting, CannotOpen, Refusal) as error:
        sys.exit(f"four-colors: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
