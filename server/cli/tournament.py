"""This is `four-colors tournament`, which ranks bots, and saves their results."""

import csv
import io
import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeAlias

from engine.refusal import Refusal
from engine.rules import Rules
from server.cli import playing_off
from server.cli.bot_files import files, saved_faults
from server.cli.bot_files.contest import LOSSES_KEPT, Contest, try_loading
from server.cli.bot_files.printouts import Printouts, printouts_of
from server.cli.bot_files.processes import Fault, on_all_cores
from server.cli.bot_files.tallies import FAULTS_KEPT, Tallies
from server.cli.progress import bar
from server.settings.values import whole_number

Row: TypeAlias = dict[str, Any]

_COLUMNS: Final = "rank name bot share low high rounds faults forfeits move_ms note"
_STOPPED: Final = "stopped for hanging or crashing too often"
_UNMEASURED: Final = "no round counts, as other bots forfeited them all"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", type=playing_off.bot_named, help=playing_off.BOTS)
    parser.add_argument(
        "--players", type=whole_number(2, 4), default=2, help="bots at each table (default: 2)"
    )
    parser.add_argument(
        "--save-losses",
        type=Path,
        metavar="FOLDER",
        help=f"save replays of the first {LOSSES_KEPT} rounds that each file lost",
    )
    parser.add_argument(
        "--save-faults",
        type=Path,
        metavar="FOLDER",
        help=f"save each file's first {FAULTS_KEPT} faults, which its author can repeat alone, "
        "and what it printed",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also save the ranking here")
    playing_off.add_shared_flags(parser, "rounds for each bot, rounded up to whole deals")


def run(flags: Namespace) -> None:
    entered = list(dict.fromkeys(flags.bots))
    rules, *more = playing_off.rules_named(flags.rules)
    if len(entered) < 2 or more:
        raise Refusal("bad_request", "a tournament needs two different bots, and one set of rules")
    _check_places(flags)
    with printouts_of(entered) as printouts:
        _hold(flags, entered, rules, printouts)


def _hold(flags: Namespace, entered: list[str], rules: Rules, printouts: Printouts) -> None:
    """Play the tournament among the bots that load, and show and save its results."""
    names = dict(zip(entered, files.names_of(entered), strict=True))
    left_out = _cannot_load(entered, flags.move_seconds, printouts)
    faults = {bot: [fault] for bot, fault in left_out.items()}
    for fault in left_out.values():
        print(f"{fault}\nIt is left out.\n", file=sys.stderr)
    bots = tuple(bot for bot in entered if bot not in left_out)
    rows, deals, rounds = list[Row](), 0, 0
    if len(bots) > 1:
        keep = bool(flags.save_losses)
        contest = Contest(bots, flags.players, rules, flags.seed, keep, names, set())
        deals = -(-flags.rounds // contest.rounds_a_deal)
        tallies, rounds = _play(contest, deals, flags, printouts), deals * contest.rounds_a_deal
        rows = _rows(tallies, deals)
        for bot, tally in tallies.of.items():
            if first := list(tally.first_faults.values()):
                faults[bot] = first
                count = f"Its faults: {tally.faults}. Each forfeits that round."
                print(f"{_report(flags, first[0])}\n{count}\n", file=sys.stderr)
            for number, replay in enumerate(tally.first_losses.values(), 1):
                _save(flags.save_losses / f"{names[bot]}-{number}.json", replay)
    absent = [
        {"name": names[bot], "bot": bot, "faults": 1, "note": f"left out: {_in_short(fault)}"}
        for bot, fault in left_out.items()
    ]
    if flags.json:
        reports = [{"bot": bot, "report": _report(flags, one[0])} for bot, one in faults.items()]
        # Times stay out of the rows, which are the same for the same seed.
        ranking = [{key: row[key] for key in row if key != "move_ms"} for row in rows]
        times = {row["bot"]: row["move_ms"] for row in rows}
        result = {"rows": ranking, "rounds": rounds, "faults": reports}
        print(json.dumps(result | {"left_out": absent, "move_ms": times}))
    elif rows:
        print(f"{rounds} rounds each, on {deals} deals. Ranges are 95% intervals.\n")
        _show(flags, rows, absent)
    if flags.csv:
        _save(flags.csv, _as_csv(rows + absent))
    if flags.save_faults:
        _save_faults(flags, faults, names)
    _hand_back(flags, printouts.read(), names)
    if not rows:
        sys.exit("four-colors: too few bots are left to play")


def _cannot_load(entered: list[str], seconds: float, printouts: Printouts) -> dict[str, Fault]:
    """Try to load each bot file, and give the fault of each that fails."""
    bots, found = [bot for bot in entered if files.is_file(bot)], dict[int, Fault | None]()
    jobs = [range(place, place + 1) for place in range(len(bots))]
    with bar("Loading the bots", len(bots), log=False) as progress:
        for news in on_all_cores(partial(try_loading, bots), jobs, seconds, printouts):
            found.update(news)
            progress.update(len(news))
    for place, bot in enumerate(bots):
        if not found[place] and Path(bot).is_dir():
            print(f"{bot} plays with {files.main_file(bot)}", file=sys.stderr)
    return {bot: fault for place, bot in enumerate(bots) if (fault := found[place])}


def _play(contest: Contest, deals: int, flags: Namespace, printouts: Printouts) -> Tallies:
    tallies = Tallies(contest)
    with bar("A first guess", deals * contest.tables_a_deal, log=not flags.json) as progress:
        for news in on_all_cores(contest.play, contest.jobs(deals), flags.move_seconds, printouts):
            for number, played in news:
                tallies.add(number, played)
            if all(tally.seated for tally in tallies.of.values()):  # every bot has been timed
                progress.set_description_str("Playing", refresh=False)
            progress.update(len(news))
    return tallies


def _rows(tallies: Tallies, deals: int) -> list[Row]:
    """Rank the bots by their shares of rounds won, and then by fewest forfeits."""
    contest, rows = tallies.contest, list[Row]()
    hands = deals * contest.sides  # the same hand against other opponents is not fresh evidence
    merits = {bot: (tally.share, -tally.forfeits) for bot, tally in tallies.of.items()}
    for bot in sorted(merits, key=merits.__getitem__, reverse=True):
        tally = tallies.of[bot]
        low, high = playing_off.interval(tally.share, min(hands, tally.rounds))
        note = _STOPPED if tally.forfeits > tally.faults else ""
        rows.append(
            {
                "rank": 1 + sum(other > merits[bot] for other in merits.values()),
                "name": contest.names[bot],
                "bot": bot,
                "share": tally.share,
                "low": low,
                "high": high,
                "rounds": tally.rounds,
                "faults": tally.faults,
                "forfeits": tally.forfeits,
                "move_ms": tally.move_ms,
                "note": note if tally.rounds else _UNMEASURED,
            }
        )
    return rows


def _show(flags: Namespace, rows: list[Row], absent: list[Row]) -> None:
    """Print the ranking, with the bots that were left out at its end."""
    width = max(len(row["bot"]) for row in rows + absent) + 2
    print(f"{'':4}{'bot':<{width}}{'rounds won':<21}rounds  faults  forfeits  ms a move")
    for row in rows:
        won = f"{row['share']:6.1%} ({100 * row['low']:.1f}-{100 * row['high']:.1f})"
        won = won if row["rounds"] else f"{'-':>6}"
        time = "-" if row["move_ms"] is None else f"{row['move_ms']:.2f}"
        counts = (
            f"{row['rounds']:>6}{row['faults']:>8}{row['forfeits']:>10}{time:>11}  {row['note']}"
        )
        print(f"{row['rank']:>2}  {row['bot']:<{width}}{won:<21}{counts}".rstrip())
    for row in absent:
        print(f" -  {row['bot']:<{width}}{row['note']}")
    if any(row["forfeits"] for row in rows):
        print("\nA forfeited round is a loss for its bot, and is left out of the others' shares.")
    if flags.save_losses:
        print(f"\nEach file's first lost rounds are saved in {flags.save_losses}.")
    if absent or any(row["faults"] for row in rows):
        print(
            f"\nWhat each author needs to repeat a fault is saved in {flags.save_faults}."
            if flags.save_faults
            else "\n--save-faults FOLDER saves what each author needs to repeat a fault."
        )


def _as_csv(rows: list[Row]) -> bytes:
    """Encode the ranking as CSV, with the mark by which a spreadsheet knows that it is UTF-8."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS.split())
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")


def _cell(value: object) -> object:
    """Make a value safe for a spreadsheet.

    One would take =ana for a formula, and 007 or 1-2 for a number or a date.
    """
    if isinstance(value, str) and value and not value[0].isalpha():
        return f"'{value}"
    return round(value, 4) if isinstance(value, float) else value


def _report(flags: Namespace, fault: Fault) -> str:
    """Describe a fault, with the command that plays its round again."""
    doing = fault.doing
    return f"{fault}\n{playing_off.how_to_repeat(flags, doing.seated, doing.seed, 1)}"


def _in_short(fault: Fault) -> str:
    return fault.cause.splitlines()[-1].strip()


def _save_faults(flags: Namespace, faults: dict[str, list[Fault]], names: dict[str, str]) -> None:
    """Give each author a folder with their bot's first faults, and how to repeat them."""
    for bot, first in faults.items():
        folder, texts = flags.save_faults / names[bot], []
        for number, fault in enumerate(first, 1):
            if fault.doing.view:
                file = f"fault-{number}.json"
                _save(folder / file, saved_faults.encode(fault))
                words = ["--repeat", file, Path(bot).absolute().name]
                words += ["--move-seconds", f"{flags.move_seconds:g}"]
                again = (
                    f"To repeat it with your bot alone: four-colors simulate {shlex.join(words)}"
                )
                texts.append(f"{fault}\n{again}\n")
            else:
                texts.append(f"{_report(flags, fault)}\n")
        _save(folder / "faults.txt", "\n".join(texts).encode(errors="replace"))


def _hand_back(flags: Namespace, printed: dict[str, bytes], names: dict[str, str]) -> None:
    """Save what each bot printed beside its faults, and say in one line who printed."""
    if not printed:
        return
    where = "--save-faults FOLDER saves it, and simulate shows it"
    if flags.save_faults:
        where = f"It is in each author's printed.txt, in {flags.save_faults}"
        for bot, text in printed.items():
            _save(flags.save_faults / names[bot] / "printed.txt", text)
    print(f"\nWhat {', '.join(printed)} printed is not shown. {where}.", file=sys.stderr)


def _check_places(flags: Namespace) -> None:
    """Make sure that the results can be saved, before the long run and not after it."""
    for folder in filter(None, (flags.save_losses, flags.save_faults)):
        with _saving(folder):
            folder.mkdir(parents=True, exist_ok=True)
    if flags.csv:
        with _saving(flags.csv):
            flags.csv.open("ab").close()


def _save(file: Path, content: bytes) -> None:
    with _saving(file):
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)


@contextmanager
def _saving(place: Path) -> Iterator[None]:
    """End the command with a plain message if a file or a folder cannot be written."""
    try:
        yield
    except OSError as error:
        sys.exit(f"four-colors: cannot save in {place}: {error.strerror}")
