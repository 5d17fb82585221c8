"""Play bots against each other, with no server."""

import json
import math
import os
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from functools import partial
from multiprocessing import Pool
from typing import Final

import msgspec

from engine.bots import STRATEGIES
from engine.bots.arena import tournament
from engine.refusal import Refusal
from engine.rules import PRESETS, Rules, combinations
from server.cli.progress import show_progress
from server.settings.values import whole_number

_SHARE: Final = 576  # rounds at a time: whole turns of every rotation
_Z: Final = 1.96


def add_flags(parser: ArgumentParser) -> None:
    names = ", ".join(STRATEGIES)
    parser.add_argument("--bots", type=_bots, default="hard,random", help=f"2 to 4 of {names}")
    parser.add_argument(
        "--rounds", type=whole_number(1), default=2000, help="how many (default: 2000)"
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed plays the same rounds")
    parser.add_argument(
        "--rules",
        type=_rules,
        default="classic",
        help=f"a preset ({', '.join(PRESETS)}), changes such as party,wild_four=strict, or all",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(flags: Namespace) -> None:
    rounds, bots = flags.rounds, flags.bots
    tally = _play(bots, flags.rules, flags.seed, rounds)
    round_wins = [tally[f"round {bot}"] for bot in range(len(bots))]
    match_wins = [tally[f"match {bot}"] for bot in range(len(bots))]
    means = {f"mean_{name}": tally[name] / rounds for name in ("plays", "draws", "points")}
    if flags.json:
        wins = {"round_wins": round_wins, "match_wins": match_wins, "lead_wins": tally["lead"]}
        print(json.dumps({"rounds": rounds} | wins | means))
        return
    print(f"{rounds} rounds, making {sum(match_wins)} matches. Ranges are 95% intervals.\n")
    print(f"{'bot':<10}{'rounds won':<24}matches won")
    for bot, won, matches in zip(bots, round_wins, match_wins, strict=True):
        print(f"{bot:<10}{_share(won, rounds):<24}{_share(matches, sum(match_wins))}")
    print(
        "\nA round averaged {:.1f} cards played, {:.1f} drawn and {:.1f} points.".format(
            *means.values()
        )
    )


def _play(bots: list[str], rules: list[Rules], seed: int, rounds: int) -> Counter[str]:
    shares = [range(start, min(start + _SHARE, rounds)) for start in range(0, rounds, _SHARE)]
    tally: Counter[str] = Counter()
    # Workers ignore Ctrl-C, and leaving the block ends them.
    with Pool(
        min(len(shares), os.cpu_count() or 1), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        for share, part in zip(
            shares, pool.imap(partial(tournament, bots, rules, seed), shares), strict=True
        ):
            tally.update(part)
            show_progress(f"{share.stop} of {rounds} rounds")
    show_progress("")
    return tally


def _share(wins: int, games: int) -> str:
    """With Wilson's interval, which stays sensible for few games."""
    if not games:
        return "-"
    middle = (wins + _Z**2 / 2) / (games + _Z**2)
    reach = _Z * math.sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return f"{wins / games:6.1%} ({100 * (middle - reach):.1f}-{100 * (middle + reach):.1f})"


def _bots(text: str) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in STRATEGIES]:
        raise ArgumentTypeError(f"no bot is called {unknown[0]!r}; try {', '.join(STRATEGIES)}")
    if not 2 <= len(names) <= 4:
        raise ArgumentTypeError("name 2 to 4 bots, with commas between them")
    return names


def _rules(text: str) -> list[Rules]:
    if text == "all":
        return [Rules(**chosen) for chosen in combinations()]
    chosen: dict[str, object] = {}
    for part in text.lower().replace(",", " ").split():
        name, equals, value = part.partition("=")
        chosen |= (
            msgspec.structs.asdict(PRESETS[part])
            if part in PRESETS
            else {name: value if equals else True}
        )
    try:
        rules = msgspec.convert(chosen, Rules, strict=False)
        rules.check()
    except (msgspec.ValidationError, Refusal) as error:
        raise ArgumentTypeError(str(error)) from None
    return [rules]
