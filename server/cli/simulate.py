"""This is `four-colors simulate`, which plays bots against each other."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Final

from msgspec import structs

from engine import teams
from engine.bots.arena import tournament
from engine.rules import Rules
from server.cli import playing_off
from server.cli.bot_files import saved_faults
from server.cli.bot_files.bench import Bench, ask_again
from server.cli.bot_files.processes import Fault, Watch, on_all_cores
from server.cli.progress import bar

_SHARE: Final = 576  # rounds at a time: whole turns of every rotation


def add_flags(parser: ArgumentParser) -> None:
    about = f"2 to 4, with commas between them (default: hard,random). Each is {playing_off.BOTS}"
    parser.add_argument("--bots", type=_bots, default="hard,random", help=about)
    parser.add_argument(
        "--repeat",
        nargs=2,
        metavar=("FAULT", "BOT"),
        help="only give BOT the position in FAULT, a file from tournament --save-faults",
    )
    playing_off.add_shared_flags(parser, "how many rounds to play")


def run(flags: Namespace) -> None:
    if flags.repeat:
        _repeat(flags.repeat[0], flags.repeat[1], flags.move_seconds)
        return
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
    """Play all the rounds on every core, and add up their counts.

    The first fault ends the command.
    """
    rounds, bots, mixes = flags.rounds, flags.bots, playing_off.rules_named(flags.rules)
    if len(mixes) > 1 and len(bots) < 4:
        mixes = [structs.replace(rules, teams=False) for rules in mixes]
    teams.check_enough(mixes[0], len(bots))
    shares = [range(start, min(start + _SHARE, rounds)) for start in range(0, rounds, _SHARE)]
    jobs = [range(place, place + 1) for place in range(len(shares))]
    work = partial(_work, bots, mixes, flags.seed, shares)
    done, tally, place = dict[int, Counter[str] | Fault](), Counter[str](), 0
    with bar("Playing", len(jobs), log=not flags.json) as progress:
        for news in on_all_cores(work, jobs, flags.move_seconds):
            done.update(news)
            progress.update(len(news))
            while place in done:  # in order, so that every run stops at the same fault
                if isinstance(part := done[place], Fault):
                    rounds = part.doing.number + 1
                    sys.exit(
                        f"{part}\n{playing_off.how_to_repeat(flags, bots, flags.seed, rounds)}"
                    )
                tally, place = tally + part, place + 1
    return tally


def _work(
    bots: list[str], mixes: list[Rules], seed: int, shares: list[range], watch: Watch, job: range
) -> Iterator[Counter[str] | Fault]:
    """Play one share of the rounds, in a bot's process, and yield its counts or its fault."""
    try:
        yield tournament(bots, mixes, seed, shares[job[0]], Bench(watch).play)
    except Fault as fault:
        yield fault


def _repeat(file: str, bot: str, seconds: float) -> None:
    """Give a bot the position of a saved fault, and tell whether it fails again."""
    work = partial(ask_again, *saved_faults.read(Path(file), bot))
    for news in on_all_cores(work, [range(1)], seconds):
        if news and (fault := news[0][1]):
            sys.exit(str(fault))
    print(
        "No fault this time. It is mended, or depends on what the bot remembers of earlier moves."
    )


def _share(wins: int, games: int) -> str:
    return playing_off.share_text(wins / games, games) if games else "-"


def _bots(text: str) -> list[str]:
    names = [playing_off.bot_named(name) for name in text.split(",")]
    if not 2 <= len(names) <= 4:
        raise ArgumentTypeError("name 2 to 4 bots, with commas between them")
    return names
