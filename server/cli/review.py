"""Show the moves of a replay that had a clearly better choice."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Final

import msgspec

from protocol.review import Choice, Lesson
from server.cli.output import print_names
from server.cli.verify import read_and_check
from server.people.names import NAME_LIMIT, tidy
from server.replays.reviewing import review

WHY: Final = {
    "go_out": "it wins the round",
    "shed": "a card that fits is usually better played than held back",
    "hold_on": "that card is worth more later",
    "swap": "it brings a shorter hand",
    "keep_hand": "it does not trade for a longer hand",
    "save_wild": "it saves the wild for when nothing else fits",
    "chain": "it starts a run of cards that could go out",
    "attack": "the next player is close to going out",
    "shed_points": "someone is close to going out, and would score the costly card",
    "save_action": "the action card does more later",
    "again": "it gives another turn at once",
    "they_lack": "the next player probably lacks that colour",
    "long_color": "the hand holds most of that colour",
    "shape": "the cards that are left fit more colours and numbers",
}


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a replay, from the page or from a tournament")
    parser.add_argument("--seat", type=int, choices=range(4), help="only this seat's moves")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(flags: Namespace) -> None:
    replay, _ = read_and_check(flags.file)
    seats = [seat for seat, who in enumerate(replay.players) if who and flags.seat in (None, seat)]
    if not seats:
        sys.exit(f"four-colors: nobody sat in seat {flags.seat}")
    reviews = {seat: asyncio.run(review(replay, seat)) for seat in seats}
    if flags.json:
        moves = sorted((m for one in reviews.values() for m in one.moves), key=lambda m: m.move)
        print(msgspec.json.encode({"moves": moves}).decode())
        return
    for seat, one in reviews.items():
        name = tidy(one.names[str(seat)], NAME_LIMIT + 3)
        verdict = "" if one.moves else " Well played: none had a clearly better choice."
        print_names(f"{name}, in seat {seat}. Moves with a choice: {one.judged}.{verdict}")
        for lesson in one.moves:
            print(_told(lesson))


def _told(lesson: Lesson) -> str:
    held = ", ".join(f"seat {seat} held {count}" for seat, count in lesson.counts.items())
    return (
        f"  Move {lesson.move}: top card {lesson.top}, colour {lesson.color or 'any'}; {held}\n"
        f"    hand:   {' '.join(lesson.hand)}\n"
        f"    played: {_move(lesson.played)}\n"
        f"    better: {_move(lesson.better)}, because {WHY[lesson.why]}"
    )


def _move(choice: Choice) -> str:
    color = f" in {choice.color}" if choice.color else ""
    swap = "" if choice.target is None else f" to swap with seat {choice.target}"
    return f"{choice.card or choice.move}{color}{swap}"
