"""These are the flags and the statistics that `simulate`, `tournament` and `bot` share."""

import math
import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Final, get_args

import msgspec

from engine.bots import STRATEGIES
from engine.refusal import Refusal
from engine.rules import PRESETS, RANGES, Rules, combinations
from server.cli.bot_files.files import is_file
from server.settings.values import timeout, whole_number

BOTS: Final = f"{', '.join(STRATEGIES)}, a file that ends in .py, or a bot's folder"
RULES: Final = f"a preset ({', '.join(PRESETS)}), or changes such as party,wild_four=strict"
_MOVE_SECONDS: Final = 10.0
_Z: Final = 1.96


def add_patience(parser: ArgumentParser) -> None:
    """Add the flag that bounds how long a bot file may think."""
    about = "how long a bot file may think (default: 10)"
    parser.add_argument(
        "--move-seconds", metavar="SECONDS", type=timeout, default=_MOVE_SECONDS, help=about
    )


def add_shared_flags(parser: ArgumentParser, rounds: str) -> None:
    """Add the flags of `simulate` and `tournament`. `rounds` is the help for `--rounds`."""
    parser.add_argument(
        "--rounds", type=whole_number(1), default=2000, help=f"{rounds} (default: 2000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed plays the same rounds")
    parser.add_argument(
        "--rules",
        type=_checked_rules,
        default="classic",
        help=f"{RULES} (default: classic)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_patience(parser)


def bot_named(text: str) -> str:
    """Read a bot from the command line: a built-in one's name, or a path that exists."""
    name = text.strip()
    if is_file(name):
        if not Path(name).exists():
            raise ArgumentTypeError(f"there is no file {name}")
        return name
    if name.lower() not in STRATEGIES:
        raise ArgumentTypeError(f"no bot is called {name!r}; try {BOTS}")
    return name.lower()


def how_to_repeat(flags: Namespace, bots: Sequence[str], seed: int, rounds: int) -> str:
    """Give the line that tells an author which command plays these rounds again."""
    words = [
        "--bots",
        ",".join(bots),
        "--rules",
        flags.rules,
        f"--seed={seed}",
        "--rounds",
        str(rounds),
    ]
    if flags.move_seconds != _MOVE_SECONDS:
        words += ["--move-seconds", f"{flags.move_seconds:g}"]
    program = sys.argv[0] if Path(sys.argv[0]).stem == "four-colors" else "four-colors"
    return f"To repeat it: {shlex.join([program, 'simulate', *words])}"


def interval(share: float, games: int) -> tuple[float, float]:
    """Give the 95% confidence interval for a share of games won.

    It is Wilson's, which stays sensible for few games.
    """
    middle = (share * games + _Z**2 / 2) / (games + _Z**2)
    reach = _Z * math.sqrt(games * share * (1 - share) + _Z**2 / 4) / (games + _Z**2)
    return max(0.0, min(share, middle - reach)), min(1.0, max(share, middle + reach))


def share_text(share: float, games: int) -> str:
    """Write a share as a percentage, with its interval in brackets."""
    low, high = interval(share, games)
    return f"{share:6.1%} ({100 * low:.1f}-{100 * high:.1f})"


def _checked_rules(text: str) -> str:
    """Check the text of `--rules`, and keep it as text, for `how_to_repeat` to print."""
    rules_named(text)
    return text


def rules_named(text: str) -> list[Rules]:
    """Read `--rules`: presets and single rules, of which the later win.

    That gives one set of rules. The word `all` gives every combination.
    """
    if text == "all":
        return [Rules(**chosen) for chosen in combinations()]
    chosen: dict[str, object] = {}
    for part in text.lower().replace(",", " ").split():
        chosen |= msgspec.structs.asdict(PRESETS[part]) if part in PRESETS else _one_rule(part)
    rules = msgspec.convert(chosen, Rules)
    try:
        rules.check()
    except Refusal as error:
        raise ArgumentTypeError(str(error)) from None
    return [rules]


def _one_rule(text: str) -> dict[str, object]:
    """Read `name=value`, or a bare name, which turns that rule on."""
    name, equals, value = text.partition("=")
    types = {field.name: field.type for field in msgspec.structs.fields(Rules)}
    if name not in types:
        known = f"the presets are {', '.join(PRESETS)}, and the rules are {', '.join(types)}"
        raise ArgumentTypeError(f"no preset or rule is called {name!r}; {known}")
    try:
        return {name: msgspec.convert(value if equals else True, types[name], strict=False)}
    except msgspec.ValidationError:
        values = get_args(types[name]) or ("true", "false")
        takes = "a whole number" if name in RANGES else " or ".join(values)
        raise ArgumentTypeError(f"write {name}= and then {takes}") from None
