"""Play bots against each other, with no server."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace

import msgspec

from engine.bots import STRATEGIES
from engine.bots.arena import tournament
from engine.refusal import Refusal
from engine.rules import PRESETS, Rules, combinations
from server.values import whole_number


def add_flags(parser: ArgumentParser) -> None:
    names = ", ".join(STRATEGIES)
    parser.add_argument("--bots", type=_bots, default="normal,random", help=f"2 to 4 of {names}")
    parser.add_argument("--rounds", type=whole_number(1), default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--rules",
        type=_rules,
        default="classic",
        help=f"a preset ({', '.join(PRESETS)}), changes such as party,wild_four=strict, or all",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(flags: Namespace) -> None:
    tally = tournament(flags.bots, flags.rules, flags.seed, range(flags.rounds))
    figures = {
        "rounds": tally.rounds,
        "round_wins": tally.wins,
        "lead_wins": tally.lead_wins,
        "mean_plays": tally.plays / tally.rounds,
        "mean_draws": tally.draws / tally.rounds,
        "mean_points": tally.points / tally.rounds,
    }
    if flags.json:
        print(json.dumps(figures))
    else:
        for name, figure in figures.items():
            print(f"{name:12} {figure}")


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
