"""Play bots against each other, with no server."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from functools import partial
from typing import Final

from msgspec import structs

from engine import teams
from engine.bots.arena import tournament
from engine.rules import Rules
from server.cli import playing_off
from server.cli.output import with_progress
from server.workshop.bench import Bench
from server.workshop.workers import Fault, Watch, on_all_cores

_SHARE: Final = 576  # rounds at a time: whole turns of every rotation


def add_flags(parser: ArgumentParser) -> None:
    about = f"2 to 4 of {playing_off.BOTS}"
    parser.add_argument("--bots", type=_bots, default="hard,random", help=about)
    playing_off.add_shared_flags(parser, "how many")


def run(flags: Namespace) -> None:
    rounds, bots = flags.rounds, flags.bots
    tally = _play(flags)
    round_wins = [tally[f"round {bot}"] for bot in range(len(bots))]
    match_wins = [tally[f"match {bot}"] for bot in range(len(bots))]
    means = {f"mean_{name}": tally[name] / rounds for name in ("plays", "draws", "points")}
    if flags.json:
        wins = {"round_wins": round_wins, "match_wins": match_wins, "lead_wins": tally["lead"]}
        print(json.dumps({"rounds": rounds} | wins | means))
        return
    matches, width = tally["matches"], max(8, *map(len, bots)) + 2
    print(f"{rounds} rounds, making {matches} matches. Ranges are 95% intervals.\n")
    print(f"{'bot':<{width}}{'rounds won':<24}matches won")
    for bot, won, matches_won in zip(bots, round_wins, match_wins, strict=True):
        print(f"{bot:<{width}}{_share(won, rounds):<24}{_share(matches_won, matches)}")
    print(
        "\nA round averaged {:.1f} cards played, {:.1f} drawn and {:.1f} points.".format(
            *means.values()
        )
    )


def _play(flags: Namespace) -> Counter[str]:
    rounds, bots, mixes = flags.rounds, flags.bots, playing_off.rules_named(flags.rules)
    if len(mixes) > 1 and len(bots) < 4:
        mixes = [structs.replace(rules, teams=False) for rules in mixes]
    teams.check_enough(mixes[0], len(bots))
    shares = [range(start, min(start + _SHARE, rounds)) for start in range(0, rounds, _SHARE)]
    parts = on_all_cores(partial(_work, bots, mixes, flags.seed), shares, flags.move_seconds)
    try:
        return sum(with_progress(parts, len(shares)), Counter())
    except Fault as fault:
        again = playing_off.how_to_repeat(flags, bots, flags.seed, fault.doing.number + 1)
        sys.exit(f"{fault}\n{again}")


def _work(bots: list[str], mixes: list[Rules], seed: int, watch: Watch, job: range) -> Counter[str]:
    return tournament(bots, mixes, seed, job, Bench(watch).play)


def _share(wins: int, games: int) -> str:
    return playing_off.share_text(wins / games, games) if games else "-"


def _bots(text: str) -> list[str]:
    names = [playing_off.bot_named(name) for name in text.split(",")]
    if not 2 <= len(names) <= 4:
        raise ArgumentTypeError("name 2 to 4 bots, with commas between them")
    return names
