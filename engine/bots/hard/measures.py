"""These are the counts by which one move has a slight edge over others that look much alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Final, Literal, TypeAlias

from engine import facts as f
from engine.bots.hard.foresight import Outcome, giver_of, outcome, stays_open
from engine.cards import COLOR, DECK, FACE, MATCHING, Card, is_number, points
from engine.sight import Sight

Measure: TypeAlias = Literal[
    "follow_color", "keep_pair", "fit_more", "hard_to_follow", "high_points"
]

_WHOLE_DECK: Final = Counter(DECK)


def unseen(sight: Sight) -> Counter[Card]:
    """Count the cards that are in the pile or in the other hands."""
    return _WHOLE_DECK - Counter(sight.hand + sight.discards)


def leads(sight: Sight, move: f.Move, rivals: Sequence[f.Move]) -> Iterator[Measure]:
    """Name each count by which the move beats a rival, and is beaten by none.

    Among many rivals, nearly any move beats one at something, so that alone would say nothing.
    A move that gives the hand away cannot be compared by these counts.
    """
    if giver_of(sight, move) is not None:
        return
    mine, hidden = outcome(sight, move), unseen(sight)
    others = [outcome(sight, rival) for rival in rivals if giver_of(sight, rival) is None]

    def ahead(count: Callable[[Outcome], int]) -> bool:
        margins = [count(mine) - count(other) for other in others]
        return any(margins) and min(margins) >= 0

    if type(move) is f.Play:  # playing nothing always keeps more cards
        if ahead(lambda after: sum(COLOR[card] == after.color for card in after.left)):
            yield "follow_color"
        if ahead(_pairs):
            yield "keep_pair"
        if ahead(lambda after: _answerable(after, hidden)):
            yield "fit_more"
        if sight.rules.target and ahead(lambda after: -points(after.left)):
            yield "high_points"
    # A player who faces a penalty cannot play just any card that matches.
    facing_penalty = type(move) is f.Play and stays_open(sight, move.top)
    must_follow = mine.mover in sight.opponents and not facing_penalty
    if must_follow and ahead(lambda after: -_answers(after, hidden)):
        yield "hard_to_follow"


def _pairs(after: Outcome) -> int:
    """Count the numbers that the hand holds in more than one colour."""
    faces = Counter(FACE[card] for card in set(after.left) if is_number(card))
    return sum(colors > 1 for colors in faces.values())


def _answerable(after: Outcome, hidden: Counter[Card]) -> int:
    """Count the unseen cards that the hand matches by colour or face, with wilds left out."""
    held = [card for card in after.left if COLOR[card]]
    reach = {card for own in held for card in MATCHING[COLOR[own], FACE[own]] if COLOR[card]}
    return sum(hidden[card] for card in reach)


def _answers(after: Outcome, hidden: Counter[Card]) -> int:
    """Count the unseen cards that could be played next."""
    return sum(hidden[card] for card in MATCHING[after.color, FACE[after.top]])
