"""This is `four-colors verify`, which checks a replay file."""

import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine import scoring
from engine.refusal import Refusal
from engine.round import Round
from protocol.replay import Replay
from server.features.replays.checking import check
from server.features.replays.reading import LARGEST_FILE, read_replay
from server.game.roster.names import NAME_LIMIT, tidy


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a replay, as downloaded from the page")
    about = "the commitment that the table showed at the deal, or its beginning"
    parser.add_argument("--commitment", default="", help=about)


def _digits(pasted: str) -> str:
    """Pick the commitment out of pasted text. Any words that came along are passed over."""
    digits = max(re.findall(r"\b[0-9a-f]+\b", pasted.lower()), key=len, default="")
    if pasted and not digits:
        sys.exit("four-colors: --commitment must hold the digits 0-9 and a-f that the page showed")
    return str(digits)


def read_and_check(path: Path) -> tuple[Replay, Round]:
    """Give a replay and its round as it ended, or end the command with what is wrong."""
    try:
        with path.open("rb") as file:
            replay = read_replay(file.read(LARGEST_FILE + 1))
    except (OSError, Refusal) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        sys.exit(f"four-colors: cannot read {path}: {cause}")
    try:
        return replay, check(replay)
    except Refusal as refusal:
        sys.exit(f"This replay does not agree: {refusal.message.rstrip('.')}.")


def run(flags: Namespace) -> None:
    replay, round = read_and_check(flags.file)
    if not replay.commitment.startswith(_digits(flags.commitment)):
        sys.exit(f"This replay does not agree: its commitment is {replay.commitment}, not yours.")
    assert round.end
    winners = filter(None, (replay.players[seat] for seat in scoring.winners(round.end)))
    names = " and ".join(tidy(winner.name, NAME_LIMIT + 3) for winner in winners)
    report = (
        f"All agrees: the deal and every reshuffle ({round.reshuffles}) follow from the seed, "
        f"and all {len(replay.moves)} moves follow the rules.\n"
        f"{names} won {round.end.points} points.\n"
        f"Commitment: {replay.commitment}"
    )
    if not flags.commitment:
        report += "\nIt should be the one that the table showed at the deal."
    print(report)
