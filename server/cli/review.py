"""This is `four-colors review`, which prints the hard bot's opinion of a replay's moves."""

import asyncio
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Final

import msgspec

from protocol.review import Choice, Lesson
from server.cli.verify import read_and_check
from server.features.replays.reviewing import review
from server.game.roster.names import NAME_LIMIT, tidy

WHY: Final = {
    "go_out": "it wins the round",
    "all_out": "they win the round",
    "several": "it gets rid of more cards in one turn",
    "chain": "it starts a run of cards that could go out",
    "swap": "it brings seat {seat}'s shorter hand",
    "keep_hand": "{card} would bring seat {seat}'s longer hand",
    "attack": "seat {seat} is close to going out, and {card} gets in their way",
    "last_number": "only a number can go out, and {card} is the only one in hand",
    "save_wild": "it saves {card} for when nothing else fits",
    "shed": "playing {card} leaves fewer cards",
    "again": "it gives another turn at once",
    "shed_points": "seat {seat} is close to going out, and would score {card}",
    "they_lack": "seat {seat} plays next, and last drew on that colour",
    "long_color": "more of the cards left are of that colour than of any other",
    "save_action": "it saves {card} for when an opponent is close to going out",
    "keep_color": "it keeps {card}, the only card of its colour in hand",
    "wild_last": "it saves {card}, which fits any colour, to go out on",
    "wilds_last": "it saves all the wilds, which fit any colour, for the last turns",
    "leave_color": "it leaves the colour on which seat {seat}, who plays next, last drew",
    "seek_attack": "seat {seat} is close to going out, and only a new card could cost them a turn",
    "dead_hand": "seat {seat} plays next, and gets a hand in which nothing fits",
    "know_hand": "the hand gets no longer, and all of seat {seat}'s cards will be known",
    "save_swap": "{card} would only bring seat {seat}'s equally long hand",
    "save_answer": "it saves {card} to answer a Draw Two with",
    "lose_turn": "it makes seat {seat} miss a turn",
    "keep_pair": "it keeps a number in two colours, which is a way to change colour",
    "hard_to_follow": "fewer of the unseen cards can be played after it",
    "high_points": "it leaves fewer points in hand",
    "follow_color": "it leaves more cards of the colour in play to follow with",
    "fit_more": "the cards left match more of the unseen cards",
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
        print(f"{name}, in seat {seat}. Moves with a choice: {one.judged}.{verdict}")
        for lesson in one.moves:
            print(_told(lesson))


def _told(lesson: Lesson) -> str:
    """Describe one position, the move that was played, and the better one."""
    held = ", ".join(
        f"seat {seat}{' (partner)' if seat == lesson.partner else ''}"
        f" held {lesson.counts[str(seat)]}"
        for seat in lesson.order
    )
    way = "clockwise" if lesson.direction > 0 else "anticlockwise"
    why = WHY.get(lesson.why, "").format(card=lesson.about_card, seat=lesson.about_seat)
    return (
        f"  Move {lesson.move}: top card {lesson.top}, colour {lesson.color or 'any'}\n"
        f"    others: {held}; play went {way}\n"
        f"    hand:   {' '.join(lesson.hand)}\n"
        f"    played: {_move(lesson.played)}\n"
        f"    better: {_move(lesson.better)}{why and ', because '}{why}"
    )


def _move(choice: Choice) -> str:
    color = f" in {choice.color}" if choice.color else ""
    swap = "" if choice.target is None else f" to swap with seat {choice.target}"
    return f"{' '.join([choice.card or choice.move, *choice.also])}{color}{swap}"
