"""Rank bots and bot files, on the same deals with the seats rotated."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path
from typing import Final

from engine.refusal import Refusal
from server.cli import playing_off
from server.cli.output import with_progress
from server.settings.values import whole_number
from server.workshop.contest import LOSSES_KEPT, Contest, Outcome
from server.workshop.files import name_of
from server.workshop.workers import Fault, on_all_cores

_ROUNDS_A_JOB: Final = 200


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", type=playing_off.bot_named, help=playing_off.BOTS)
    parser.add_argument(
        "--players", type=whole_number(2, 4), default=2, help="at each table (default: 2)"
    )
    parser.add_argument(
        "--save-losses",
        type=Path,
        metavar="FOLDER",
        help=f"for replays of the first {LOSSES_KEPT} rounds that each file lost",
    )
    playing_off.add_shared_flags(parser, "for each bot, rounded up to whole deals")


def run(flags: Namespace) -> None:
    bots, faults = list(dict.fromkeys(flags.bots)), []
    rules, *more = playing_off.rules_named(flags.rules)
    if len(bots) < 2 or more:
        raise Refusal("bad_request", "a tournament needs two different bots, and one set of rules")
    if flags.save_losses:
        _save(flags.save_losses, {})
    while len(bots) > 1:
        contest = Contest(tuple(bots), flags.players, rules, flags.seed, bool(flags.save_losses))
        deals = -(-flags.rounds // contest.rounds_a_deal)
        try:
            wins, losses = _play(contest, deals, flags.move_seconds)
        except Fault as fault:
            doing = fault.doing
            report = f"{fault}\n{playing_off.how_to_repeat(flags, doing.seated, doing.seed, 1)}"
            print(f"{report}\nThe tournament goes on without it.\n", file=sys.stderr)
            faults.append({"bot": doing.bot, "report": report})
            bots.remove(doing.bot)
            continue
        if flags.save_losses:
            _save(flags.save_losses, losses)
        _show(flags, contest, deals, wins, faults)
        return
    if flags.json:
        print(json.dumps({"rows": [], "faults": faults}))
    sys.exit("four-colors: too few bots are left to play")


def _play(contest: Contest, deals: int, seconds: float) -> Outcome:
    size = max(1, _ROUNDS_A_JOB * contest.sides // contest.rounds_a_deal // len(contest.bots))
    jobs = [range(start, min(start + size, deals)) for start in range(0, deals, size)]
    wins, losses = Counter[str](), dict[str, list[bytes]]()
    for won, lost in with_progress(on_all_cores(contest.play, jobs, seconds), len(jobs)):
        wins += won
        losses = {bot: [*losses.get(bot, ()), *more][:LOSSES_KEPT] for bot, more in lost.items()}
    return wins, losses


def _show(
    flags: Namespace, contest: Contest, deals: int, wins: Counter[str], faults: list[dict[str, str]]
) -> None:
    rounds = deals * contest.rounds_a_deal
    hands = deals * contest.sides  # the same hand against other opponents is not fresh evidence
    shares = {bot: wins[bot] / rounds for bot in sorted(contest.bots, key=lambda bot: -wins[bot])}
    if flags.json:
        rows = [
            dict(
                zip(
                    ("bot", "share", "low", "high"),
                    (bot, share, *playing_off.interval(share, hands)),
                    strict=True,
                )
            )
            for bot, share in shares.items()
        ]
        print(json.dumps({"rows": rows, "rounds": rounds, "faults": faults}))
        return
    width = max(map(len, contest.bots)) + 2
    print(f"{rounds} rounds each, on {deals} deals. Ranges are 95% intervals.\n")
    print(f"{'bot':<{width}}rounds won")
    for bot, share in shares.items():
        print(f"{bot:<{width}}{playing_off.share_text(share, hands)}")
    if flags.save_losses:
        print(f"\nEach file's first lost rounds are saved in {flags.save_losses}.")


def _save(folder: Path, losses: dict[str, list[bytes]]) -> None:
    numbers = Counter[str]()  # files in two folders can have one name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, replay in ((name_of(bot), one) for bot, all in losses.items() for one in all):
            numbers[name] += 1
            (folder / f"{name}-{numbers[name]}.json").write_bytes(replay)
    except OSError as error:
        sys.exit(f"four-colors: cannot save in {folder}: {error.strerror}")
