"""What each step of the ladder asks of its deal: how its idea comes up, and how hard it is."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Final, NamedTuple

from msgspec import structs

from engine import facts as f
from engine.bots.hard import best_move
from engine.cards import COLOR, DRAW_TWO, FACE, REVERSE, SKIP, WILD_FOUR, Card, Cards, is_number
from engine.round import Round
from engine.sight import Sight
from server.game.table.ladder import SEAT
from tools.ladder_players import HINTS, Player


class Lesson(NamedTuple):
    """`without` plays as the hints do, except that it has not understood the idea."""

    wins: tuple[int, int]  # the least and the most, in percent, of the panel's rounds
    least_goal: int  # a smaller number would not be worth a star
    comes_up: Callable[[Round], bool]
    without: Player | None  # none, where the idea is the way in which the round is won
    promising: Callable[[tuple[Cards, ...]], bool] = lambda _: True  # saves playing most deals
    by_step: int = 0  # if set, the idea must come up this early, which saves playing most out


def _held(hand: Cards, *faces: str) -> int:
    return sum(FACE[card] in faces for card in hand)


def _wilds(hands: tuple[Cards, ...]) -> bool:
    return not all(COLOR[card] for card in hands[SEAT])


def _twins(hands: tuple[Cards, ...]) -> int:
    others = sum(hands[SEAT + 1 :], ())
    return sum(card in others for card in hands[SEAT] if COLOR[card])


def _did(round: Round, kind: type[f.Called | f.Catch | f.JumpedIn | f.Swapped]) -> bool:
    return any(isinstance(fact, kind) and fact.seat == SEAT for fact in round.history)


def _played(round: Round, face: str) -> bool:
    plays = (fact for fact in round.history if type(fact) is f.Play and fact.seat == SEAT)
    return any(FACE[play.card] == face for play in plays)


def _stacked(round: Round) -> bool:
    facts = (fact for fact in round.history if isinstance(fact, f.Penalty | f.Move))
    return any(
        type(first) is f.Penalty and type(then) is f.Play and then.seat == SEAT
        for first, then in pairwise(facts)
    )


def _caught_a_bluff(round: Round) -> bool:
    return any(type(f_) is f.Challenged and f_.seat == SEAT and f_.guilty for f_ in round.history)


def _preferring(wanted: Callable[[Card], bool]) -> Player:
    """Make a player who plays only these cards, whenever one of them fits."""

    def choose(seen: Sight, _: Random) -> f.Move:
        cards = tuple(filter(wanted, seen.playable)) or seen.playable
        return best_move(structs.replace(seen, playable=cards))

    return Player(choose)


def _takes_every_penalty(seen: Sight, _: Random) -> f.Move:
    return f.Draw(SEAT) if seen.penalty else best_move(seen)


LESSONS: Final = {
    "first_cards": Lesson((75, 100), 1, lambda _: True, None, _wilds),
    "call": Lesson(
        (60, 80),
        1,
        lambda round: _did(round, f.Called),
        HINTS._replace(forgets=1, thinking_ms=4_000),
        _wilds,
    ),
    "stacking": Lesson(
        (45, 62),
        3,
        _stacked,
        Player(_takes_every_penalty),
        lambda hands: _held(hands[SEAT], DRAW_TWO) == 1 == _held(hands[1], DRAW_TWO),
        by_step=12,
    ),
    "reverse": Lesson(
        (40, 58),
        1,
        lambda round: _played(round, REVERSE) and _played(round, SKIP),
        _preferring(lambda card: FACE[card] not in (REVERSE, SKIP)),
        lambda hands: _held(hands[SEAT], REVERSE) > 0 and _held(hands[SEAT], SKIP) > 0,
    ),
    "teams": Lesson((35, 46), 30, lambda round: not round.hands[SEAT + 2], None),
    "challenge": Lesson(
        (28, 39),
        2,
        _caught_a_bluff,
        Player(_takes_every_penalty),
        lambda hands: WILD_FOUR in hands[2],
        by_step=15,
    ),
    "seven_zero": Lesson(
        (23, 34),
        3,
        lambda round: _did(round, f.Swapped),
        _preferring(lambda card: FACE[card] not in ("0", "7")),
        lambda hands: _held(hands[SEAT], "7") > 0,
    ),
    "catch": Lesson((20, 28), 1, lambda round: _did(round, f.Catch), HINTS._replace(catches=0)),
    "jump_in": Lesson(
        (14, 28),
        2,
        lambda round: _did(round, f.JumpedIn),
        HINTS._replace(jumps=0),
        lambda hands: _twins(hands) >= 3,
    ),
    "finish_on": Lesson((12, 21), 1, lambda _: True, _preferring(is_number), _wilds),
    "party": Lesson(
        (3, 14),
        2,
        lambda round: _did(round, f.Swapped) and (_stacked(round) or _did(round, f.JumpedIn)),
        Player(_takes_every_penalty, jumps=0),
        lambda hands: _held(hands[SEAT], "7") > 0 and _twins(hands) >= 3,
    ),
    "masters": Lesson(
        (2, 12), 2, lambda _: True, _preferring(lambda card: not COLOR[card]), _wilds
    ),
}
