"""Why a move is good. Each reason is checked against what the seat can see."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, Literal, NamedTuple, TypeAlias, get_args

from engine import facts as f
from engine.bots import house
from engine.cards import (
    COLOR,
    COLORS,
    FACE,
    MATCHING,
    PENALTY,
    POINTS,
    REVERSE,
    SKIP,
    WILD_FOUR,
    Card,
    Cards,
    Color,
    in_order,
    is_number,
    without,
    without_all,
)
from engine.seats import next_seat
from engine.sight import Sight

# The most telling first.
Why: TypeAlias = Literal[
    "go_out", "all_out", "stuck", "challenge", "stack", "chain", "swap", "keep_hand", "attack",
    "several", "last_number", "save_wild", "shed", "again", "shed_points", "they_lack",
    "only_card", "long_color", "save_action", "keep_color", "better",
]  # fmt: skip

_RANK: Final = get_args(Why)
_CLOSE: Final = 3  # cards in a hand that is close to going out
_LONGEST_RUN: Final = 6  # it bounds the search


class Reason(NamedTuple):
    why: Why
    card: Card | None = None
    seat: int | None = None


def for_hint(sight: Sight, move: f.Move) -> Reason:
    found = list(_merits(sight, move))
    others = [card for card in in_order(tuple(set(sight.playable))) if card != _card(move)]
    if type(move) is f.Play and not others:
        found.append(Reason("only_card", move.card))
    for card in others:
        rival = f.Play(sight.seat, card, target=house.swap_target(sight, card))
        found += _gains(sight, move, rival)
    return _best(found)


def for_review(sight: Sight, better: f.Move, made: f.Move) -> Reason:
    """What is true of both moves is no reason to prefer one."""
    shared = {reason.why for reason in _merits(sight, made)}
    found = [reason for reason in _merits(sight, better) if reason.why not in shared]
    return _best([*found, *_gains(sight, better, made)])


def _best(found: list[Reason]) -> Reason:
    return min(found, key=lambda reason: _RANK.index(reason.why), default=Reason("better"))


def _merits(sight: Sight, move: f.Move) -> Iterator[Reason]:
    """What the move does, whatever else could be played."""
    if type(move) is f.Challenge:
        yield Reason("challenge", seat=sight.suspect)
    if type(move) is f.Draw and not sight.playable:
        yield Reason("stuck")
    if type(move) is not f.Play:
        return
    card, color = move.top, COLOR[move.top] or move.color
    left, mover = without_all(sight.hand, move.cards), _moves_next(sight, card)
    if not left:
        yield Reason("all_out") if move.also else Reason("go_out", card)
        return
    if (giver := _giver(sight, move)) is not None:
        if sight.counts[giver] < len(left) and giver in sight.opponents:
            yield Reason("swap", seat=giver)
        return
    if sight.penalty:
        yield Reason("stack", seat=sight.next_seat)
        return
    if move.also:
        yield Reason("several")
    if _hits(sight, card) and sight.counts[sight.next_seat] <= _CLOSE:
        yield Reason("attack", card, sight.next_seat)
    if mover == sight.seat:
        yield Reason("again", card)
        if len(left) < _LONGEST_RUN and _runs_out(sight, card, color, left):
            yield Reason("chain", card)
    elif (
        mover in sight.opponents
        and not _stays_open(sight, card)
        and color in _drew_on(sight, mover)
    ):
        yield Reason("they_lack", seat=mover)
    held = Counter(COLOR[each] for each in left)
    if held[color] > max(1, *(held[other] for other in COLORS if other != color)):
        yield Reason("long_color")


def _gains(sight: Sight, move: f.Move, rival: f.Move) -> Iterator[Reason]:
    """What the move keeps or sheds, and its rival does not."""
    if _along(move) or _along(rival):  # what follows compares one card with another
        if _along(move) > _along(rival):
            yield Reason("several")
        return
    card, kept = _card(move), _card(rival)
    if card == kept or _giver(sight, move) is not None:
        return
    if not kept:
        yield Reason("shed", card)
        return
    if (giver := _giver(sight, rival)) is not None:
        if sight.counts[giver] > len(sight.hand) - (card is not None):
            yield Reason("keep_hand", kept, giver)
        return
    if sight.rules.finish_on == "number" and [*filter(is_number, sight.hand)] == [kept]:
        yield Reason("last_number", kept)
    # "For when nothing else fits" is no reason to draw when nothing else does.
    if not COLOR[kept] and any(COLOR[each] for each in ([card] if card else sight.playable)):
        yield Reason("save_wild", kept)
    closest = min(sight.opponents, key=sight.counts.__getitem__)
    if sight.counts[closest] <= _CLOSE:
        if card and POINTS[card] >= POINTS[kept] + 10:
            yield Reason("shed_points", card, closest)
    elif COLOR[kept] and not is_number(kept) and (not card or is_number(card)):
        yield Reason("save_action", kept)
    held = Counter(COLOR[each] for each in sight.hand)
    if card and COLOR[card] and COLOR[kept] and held[COLOR[kept]] == 1 < held[COLOR[card]]:
        yield Reason("keep_color", kept)


def _card(move: f.Move) -> Card | None:
    return move.card if type(move) is f.Play else None


def _along(move: f.Move) -> int:
    return len(move.also) if type(move) is f.Play else 0


def _giver(sight: Sight, move: f.Move) -> int | None:
    """Whose hand this seat would get."""
    if type(move) is not f.Play or not sight.rules.seven_zero or len(sight.hand) == len(move.cards):
        return None
    if move.card in sight.swaps:
        return sight.next_seat if move.target is None else move.target
    if FACE[move.card] == "0":
        return next_seat(sight.seats, sight.seat, -sight.direction)
    return None


def _hits(sight: Sight, card: Card) -> bool:
    return FACE[card] in (SKIP, *PENALTY) or (FACE[card] == REVERSE and len(sight.seats) == 2)


def _stays_open(sight: Sight, card: Card) -> bool:
    """Whether the next player gets a turn in which to answer its penalty."""
    challenged = card == WILD_FOUR and sight.rules.wild_four == "challenge"
    return challenged or (sight.rules.stacking and FACE[card] in PENALTY)


def _moves_next(sight: Sight, card: Card) -> int:
    if _hits(sight, card) and not _stays_open(sight, card):
        return next_seat(sight.seats, sight.next_seat, sight.direction)
    turned = -1 if FACE[card] == REVERSE else 1
    return next_seat(sight.seats, sight.seat, sight.direction * turned)


def _runs_out(sight: Sight, top: Card, color: Color | None, hand: Cards) -> bool:
    """Whether the whole hand can follow `top` with no turn for anyone else."""
    for card in MATCHING[color, FACE[top]].intersection(hand):
        left = without(hand, card)
        if not left:
            return sight.rules.finish_on == "any" or is_number(card)
        barred = card == WILD_FOUR and sight.rules.wild_four != "free"
        if _moves_next(sight, card) == sight.seat and not barred:
            colors = [each for each in COLORS if COLOR[card] in (each, None)]
            if any(_runs_out(sight, card, each, left) for each in colors):
                return True
    return False


def _drew_on(sight: Sight, seat: int) -> set[Color]:
    """The colour on which `seat` last took cards by drawing, unless they have played it since."""
    color = COLOR[sight.opening] if sight.opening else None
    lacks: set[Color] = set()
    for before, fact in zip((None, *sight.history), sight.history, strict=False):
        if type(fact) is f.Play:
            color = COLOR[fact.top] or fact.color
            if fact.seat == seat:
                lacks -= {color, *(COLOR[card] for card in fact.cards)}
        elif type(fact) is f.Took and fact.seat == seat:
            drew = fact.why == "draw" and fact.count and before != f.TimeOut(seat)
            lacks = {color} if drew and color else set()
        elif isinstance(fact, f.Swapped | f.Rotated):
            lacks = set()
    return lacks
