"""This says why a move is good. Each reason is checked against what the seat can see."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias, get_args

from engine import facts as f
from engine.bots.hard import measures
from engine.bots.hard.foresight import (
    costs_a_turn,
    drew_on,
    giver_of,
    hits,
    outcome,
    runs_out,
    single_plays,
    stays_open,
)
from engine.cards import (
    COLOR,
    COLORS,
    DRAW_TWO,
    FACE,
    MATCHING,
    POINTS,
    WILD,
    WILD_FOUR,
    Card,
    is_number,
)
from engine.sight import Sight

# The most telling first.
Why: TypeAlias = Literal[
    "go_out", "all_out", "stuck", "challenge", "stack", "chain", "swap", "keep_hand", "attack",
    "several", "last_number", "save_wild", "wild_last", "wilds_last", "shed", "again",
    "shed_points", "they_lack", "leave_color", "only_card", "long_color", "save_action",
    "seek_attack", "keep_color", "dead_hand", "save_swap", "save_answer", "lose_turn", "know_hand",
    "keep_pair", "hard_to_follow", "high_points", "fit_more", "follow_color", "better",
]  # fmt: skip

_RANK: Final = get_args(Why)
_CLOSE: Final = 3  # cards in a hand that is close to going out
_LONGEST_RUN: Final = 6  # it bounds the search
# These say why one play is better than another, but not why to play at all.
_AMONG_PLAYS: Final = ("they_lack", "long_color", "know_hand")


class Reason(NamedTuple):
    why: Why
    card: Card | None = None
    seat: int | None = None


def for_hint(sight: Sight, move: f.Move) -> Reason:
    """Give a reason that sets the move apart from another play, or from playing nothing."""
    merits = list(_merits(sight, move))
    rivals = [play for play in single_plays(sight) if not _alike(play, move)]
    only = [Reason("only_card", _card(move))] if {*sight.playable} == {_card(move)} else []
    after = outcome(sight, move)
    if not rivals or not after.left:
        if (after.color, after.mover) == (sight.color, sight.next_seat):  # as after a draw
            merits = [reason for reason in merits if reason.why != "they_lack"]
        return _best(merits + only)
    may_pass = "draw" in sight.can or "keep" in sight.can
    found = [reason for reason in merits if may_pass and reason.why not in _AMONG_PLAYS]
    found += _contrasts(sight, move, merits, rivals)
    return _best(found or only)


def for_review(sight: Sight, better: f.Move, made: f.Move) -> Reason:
    """Give a reason that sets the better move apart from the one that was made."""
    return _best(_contrasts(sight, better, list(_merits(sight, better)), [made]))


def _contrasts(
    sight: Sight, move: f.Move, merits: list[Reason], rivals: Sequence[f.Move]
) -> list[Reason]:
    """List what speaks for the move. What is true of a rival too is no reason to prefer it.

    The slight edges of `measures` are counted only when there is nothing plainer to say.
    """
    found: list[Reason] = []
    for rival in rivals:
        shared = {reason.why for reason in _merits(sight, rival)} if merits else set()
        found += [reason for reason in merits if reason.why not in shared]
        found += _gains(sight, move, rival)
    if type(move) is not f.Play:
        found += _for_waiting(sight, move, [each for each in rivals if type(each) is f.Play])
    return found or [Reason(why) for why in measures.leads(sight, move, rivals)]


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
    card, color, left, mover = outcome(sight, move)
    if not left:
        yield Reason("all_out") if move.also else Reason("go_out", card)
        return
    if (giver := giver_of(sight, move)) is not None:
        yield from _for_trading(sight, move, giver)
        return
    if sight.penalty:
        yield Reason("stack", seat=sight.next_seat)
        return
    if move.also:
        yield Reason("several")
    if hits(sight, card) and sight.counts[sight.next_seat] <= _CLOSE:
        yield Reason("attack", card, sight.next_seat)
    elif costs_a_turn(sight, card):
        yield Reason("lose_turn", seat=sight.next_seat)
    if mover == sight.seat:
        yield Reason("again", card)
        if len(left) < _LONGEST_RUN and runs_out(sight, card, color, left):
            yield Reason("chain", card)
    elif (
        mover in sight.opponents and not stays_open(sight, card) and color in drew_on(sight, mover)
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
    if card == kept or giver_of(sight, move) is not None:
        return
    if not kept:
        yield Reason("shed", card)
        return
    if (giver := giver_of(sight, rival)) is not None:
        longer_by = sight.counts[giver] - len(outcome(sight, move).left)
        if longer_by > 0:
            yield Reason("keep_hand", kept, giver)
        elif longer_by == 0:
            yield Reason("save_swap", kept, giver)
        return
    if sight.rules.finish_on == "number" and [*filter(is_number, sight.hand)] == [kept]:
        yield Reason("last_number", kept)
    # "For when nothing else fits" is no reason to draw when nothing else does.
    if not COLOR[kept] and any(COLOR[each] for each in ([card] if card else sight.playable)):
        yield Reason("save_wild", kept)
    closest = min(sight.opponents, key=sight.counts.__getitem__)
    if sight.counts[closest] <= _CLOSE:
        if sight.rules.target and card and POINTS[card] >= POINTS[kept] + 10:
            yield Reason("shed_points", card, closest)
    elif _is_stronger(kept, card):
        yield Reason("save_action", kept)
    if sight.rules.stacking and FACE[kept] == DRAW_TWO and not _holds_draw_two(sight, rival):
        yield Reason("save_answer", kept)
    held = Counter(COLOR[each] for each in sight.hand)
    if card and COLOR[card] and COLOR[kept] and held[COLOR[kept]] == 1 < held[COLOR[card]]:
        yield Reason("keep_color", kept)


def _for_trading(sight: Sight, move: f.Play, giver: int) -> Iterator[Reason]:
    """Say what a 7 or a 0 gains by giving this hand away and taking that of `giver`."""
    top, color, given, mover = outcome(sight, move)
    taker = giver if move.card in sight.swaps else sight.next_seat
    if sight.counts[giver] < len(given) and giver in sight.opponents:
        yield Reason("swap", seat=giver)
    if taker not in sight.opponents:
        return
    if taker == mover and MATCHING[color, FACE[top]].isdisjoint(given):
        yield Reason("dead_hand", seat=taker)
    if sight.counts[giver] <= len(sight.hand):
        yield Reason("know_hand", seat=taker)


def _for_waiting(sight: Sight, move: f.Move, plays: list[f.Play]) -> Iterator[Reason]:
    """Say what drawing or keeping does that these plays do not."""
    wilds = [card for card in sight.hand if not COLOR[card]]
    spent = [play.card for play in plays if play.card in wilds]
    if spent and sight.rules.finish_on == "any":
        yield Reason("wild_last", spent[0]) if len(wilds) == 1 else Reason("wilds_last")
    mover = sight.next_seat
    changes_color = any(outcome(sight, play).color != sight.color for play in plays)
    if changes_color and sight.color in drew_on(sight, mover):
        yield Reason("leave_color", seat=mover)
    if type(move) is f.Draw and sight.counts[mover] <= _CLOSE and _may_draw_a_stop(sight):
        yield Reason("seek_attack", seat=mover)


def _may_draw_a_stop(sight: Sight) -> bool:
    """Tell whether only a card yet to be drawn could make the next player miss this turn."""
    if not (sight.rules.play_drawn and sight.pile) or any(hits(sight, c) for c in sight.playable):
        return False
    hopes = MATCHING[sight.color, FACE[sight.discards[-1]]].intersection(measures.unseen(sight))
    return any(COLOR[card] and costs_a_turn(sight, card) for card in hopes)


def _is_stronger(kept: Card, played: Card | None) -> bool:
    """Tell whether `kept` acts on an opponent, and what is played in its place does not."""
    if not COLOR[kept]:
        return (kept, played) == (WILD_FOUR, WILD)
    return not is_number(kept) and (not played or is_number(played))


def _holds_draw_two(sight: Sight, move: f.Move) -> bool:
    return any(FACE[card] == DRAW_TWO for card in outcome(sight, move).left)


def _alike(play: f.Play, move: f.Move) -> bool:
    return type(move) is f.Play and (play.cards, play.color) == (move.cards, move.color)


def _card(move: f.Move) -> Card | None:
    return move.card if type(move) is f.Play else None


def _along(move: f.Move) -> int:
    return len(move.also) if type(move) is f.Play else 0
