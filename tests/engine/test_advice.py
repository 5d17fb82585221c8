"""Every reason is true. Each claim is stated here anew, and tried on the real engine."""

from collections import Counter
from random import Random
from typing import get_args

import pytest

from engine import facts as f
from engine import options
from engine.bots import STRATEGIES, hard
from engine.bots.hard.judging import judge
from engine.bots.hard.reasons import Why, for_hint, for_review
from engine.cards import points
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import PRESETS, Rules, combinations
from engine.sight import sight
from tests.support.positions import Game
from tests.support.random_play import rearranged


def plays(round):
    me = round.turn
    others = [seat for seat in round.seats if seat != me]
    return [
        f.Play(me, card, color, target, call=True)
        for card in sorted(set(options.playable(round, me)))
        for color in ("rygb" if card[0] == "W" else [None])
        for target in (others if options.swapping(round, me, (card,)) else [None])
    ]


class Tried:
    """A move, made."""

    def __init__(self, round, move, draws):
        self.before, self.move, self.me, self.draws = round, move, move.seat, draws
        self.after, self.facts = decide(round, move)
        self.card = getattr(move, "card", None)
        self.shed = len(getattr(move, "cards", ()))
        self.had, self.has = round.hands[self.me], self.after.hands[self.me]
        self.traded = any(isinstance(fact, f.Swapped | f.Rotated) for fact in self.facts)
        allies = (self.me, (self.me + 2) % 4) if round.rules.teams else (self.me,)
        self.foes = [seat for seat in round.seats if seat not in allies]
        self.close = [seat for seat in self.foes if len(round.hands[seat]) <= 3]

    def got_hand_of(self, seat):
        return self.traded and self.has == self.before.hands[seat]

    def keeps(self, card):
        return not self.traded and self.has.count(card) >= self.had.count(card) > 0


def wins_unanswered(round, me):
    if round.end or round.turn != me:
        return bool(round.end) and round.end.winner == me
    return any(wins_unanswered(decide(round, move)[0], me) for move in plays(round))


def hindered(it, seat):
    return any(
        isinstance(fact, f.Skipped | f.Penalty | f.Took) and fact.seat == seat for fact in it.facts
    )


def numbers(cards):
    return [card for card in cards if card[0] != "W" and card[1].isdigit()]


def of_color(cards, color):
    return sum(card[0] == color for card in cards)


def challenge_decides_who_takes(it, _, seat):
    suspect = it.before.suspect
    loser = seat if of_color(suspect.hand, suspect.color) else it.me
    return seat == suspect.seat and {x.seat for x in it.facts if type(x) is f.Took} <= {loser}


# What each kind says of the move `it`, about a card and a seat.
OF_THE_MOVE = {
    "better": lambda it, card, seat: card is seat is None,
    "go_out": lambda it, card, _: it.after.end and it.after.end.winner == it.me and card == it.card,
    "all_out": lambda it, *_: it.after.end and it.after.end.winner == it.me and len(it.had) > 1,
    "stuck": lambda it, *_: not plays(it.before),
    "challenge": challenge_decides_who_takes,
    "stack": lambda it, _, seat: it.after.penalty > it.before.penalty > 0 and it.after.turn == seat,
    "swap": lambda it, _, seat: it.got_hand_of(seat) and len(it.has) < len(it.had) - 1,
    "chain": lambda it, card, _: card == it.card and wins_unanswered(it.after, it.me),
    "attack": lambda it, card, seat: card == it.card and seat in it.close and hindered(it, seat),
    "only_card": lambda it, card, _: {move.card for move in plays(it.before)} == {card},
    "again": lambda it, card, _: card == it.card and it.after.turn == it.me,
    "they_lack": lambda it, _, seat: (
        it.after.turn == seat
        and seat in it.foes
        and not (it.traded or it.after.penalty)
        and it.draws.get(seat) == it.after.color
    ),
    "long_color": lambda it, *_: all(
        of_color(it.has, it.after.color) > of_color(it.has, other)
        for other in set("rygb") - {it.after.color}
    ),
}
# What each kind says of `it` beside another move.
BESIDE_ANOTHER = {
    "shed": lambda it, other, card, _: card == it.card and len(it.has) < len(other.has),
    "several": lambda it, other, *_: it.shed > max(1, other.shed),
    "keep_hand": lambda it, other, card, seat: (
        other.card == card
        and other.got_hand_of(seat)
        and not it.traded
        and len(other.has) > len(it.had) - bool(it.card)
    ),
    "last_number": lambda it, other, card, _: (
        it.before.rules.finish_on == "number"
        and numbers(it.had) == [card] == [other.card]
        and it.keeps(card)
    ),
    "save_wild": lambda it, other, card, _: (
        card == other.card and it.keeps(card) and card[0] == "W" != (it.card or "-")[0]
    ),
    "shed_points": lambda it, other, card, seat: (
        card == it.card and seat in it.close and points(it.has) < points(other.has)
    ),
    "save_action": lambda it, other, card, _: (
        card == other.card and card[1:] in ("S", "R", "D") and it.keeps(card) and not it.close
    ),
    "keep_color": lambda it, other, card, _: (
        card == other.card
        and of_color(it.had, card[0]) == 1
        and len({c[0] for c in it.has} - {"W"}) > len({c[0] for c in other.has} - {"W"})
    ),
}


def holds(reason, it, others):
    why, card, seat = reason
    if why in OF_THE_MOVE:
        return OF_THE_MOVE[why](it, card, seat)
    return any(BESIDE_ANOTHER[why](it, other, card, seat) for other in others)


def positions(rounds):
    """Each with the colour on which each seat last drew, while that still says something."""
    mixes = [*PRESETS.values(), *(Rules(**mix) for mix in combinations())]
    for number in range(rounds):
        rng, rules = Random(number), mixes[number % len(mixes)]
        seats = tuple(range(4 if rules.teams else rng.choice([2, 2, 3, 4])))
        round, draws = Round.dealt(deal_cards(rules, seats, 0, str(number))), {}
        for _ in range(70):
            yield round, draws, rng
            move = STRATEGIES[rng.choice(["normal", "random"])](sight(round, round.turn), rng)
            color, (round, facts) = round.color, decide(round, move)
            for fact in facts:
                if type(fact) is f.Took:
                    draws[fact.seat] = color if fact.why == "draw" else None
                elif isinstance(fact, f.Swapped | f.Rotated):
                    draws.clear()
                elif type(fact) is f.Play and draws.get(fact.seat) in (
                    round.color,
                    *(card[0] for card in fact.cards),
                ):
                    del draws[fact.seat]
            if round.end:
                break


@pytest.mark.slow
def test_every_reason_is_true_and_uses_only_what_the_seat_can_see():
    told = Counter()
    for round, draws, rng in positions(110):
        seen = sight(round, round.turn)
        move, reason = hard.advise(seen)
        it, others = Tried(round, move, draws), [Tried(round, m, draws) for m in plays(round)]
        assert holds(reason, it, others), (reason, move, seen)
        assert for_hint(sight(rearranged(round, round.turn, rng), round.turn), move) == reason
        told[reason.why] += 1
        if "draw" in seen.can:
            others.append(Tried(round, f.Draw(round.turn), draws))
        made = rng.choice(others) if others else it
        if made.move != move and (verdict := judge(seen, made.move)):
            why, card, seat = verdict.reason
            assert verdict.better == move
            assert holds(verdict.reason, it, [made]), (verdict, made.move, seen)
            if why != "better" and why in OF_THE_MOVE:
                also = OF_THE_MOVE[why](made, card and made.card, seat)
                # One card of a colour, or a traded hand, is too little to call a long colour.
                slight = why == "long_color" and (
                    made.traded or of_color(made.has, made.after.color) < 2
                )
                assert not also or slight or why == "chain", (verdict, made.move, seen)
            told[why] += 1
    assert told.total() > 5000
    assert set(told) == set(get_args(Why)) == OF_THE_MOVE.keys() | BESIDE_ANOTHER.keys()


def test_with_no_true_reason_a_move_is_only_called_better():
    seen = sight(Game(["W4 r1 g2", "b1 b2 b4 b5", "y1 y2 y4 y5"]).round, 0)
    assert for_review(seen, f.Play(0, "W4", "b"), f.Play(0, "W4", "y")).why == "better"


def test_after_a_skip_the_player_who_lacks_the_colour_is_the_one_who_moves_next():
    game = Game(["r1 rS g1 g2 b7", "r2 r4 b1 b2 b4 b5", "y1 y2 y4 y5"], pile="y9")
    seen = sight(game.play("r1").play("r2").draw().round, 0)
    assert for_hint(seen, f.Play(0, "rS")) == ("they_lack", None, 2)
