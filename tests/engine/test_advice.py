"""Every reason is true. Each claim is stated here anew, and tried on the real engine."""

from collections import Counter
from copy import copy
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
from engine.seats import put
from engine.sight import sight
from tests.support.positions import Game
from tests.support.random_play import rearranged
from tools import reason_share


def plays(round):
    me = round.turn
    others = [seat for seat in round.seats if seat != me]
    return [
        f.Play(me, card, color, target, call=True)
        for card in sorted(set(options.playable(round, me)))
        for color in ("rygb" if card[0] == "W" else [None])
        for target in (others if options.swapping(round, me, (card,)) else [None])
    ]


def after_seat(round, seat):
    return round.seats[(round.seats.index(seat) + round.direction) % len(round.seats)]


def matches(card, top, color):
    """Whether `card` goes on `top`. With no colour, the round stands on its opening Wild."""
    return card[0] in ("W", color) or not color or (top[0] != "W" and card[1] == top[1])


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
        self.next = after_seat(round, self.me)
        self.left = list((Counter(self.had) - Counter(getattr(move, "cards", ()))).elements())
        self.hidden = [
            *round.pile,
            *(c for s in round.seats if s != self.me for c in round.hands[s]),
        ]
        self.top, self.color = self.after.discards[-1], self.after.color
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


def misses_a_turn(it, seat):
    return hindered(it, seat) and seat == it.next != it.after.turn and not it.after.end


def with_hand(round, seat, hand):
    round = copy(round)
    round.hands = put(round.hands, seat, tuple(hand))
    return round


def goes_out_on_any_color(it, card):
    for color in "rygb":
        round = with_hand(it.before, it.me, [card])
        round.color, round.discards, round.drawn = color, (color + "1",), None
        if not any(decide(round, move)[0].end for move in plays(round)):
            return False
    return True


def saves_wilds(it, other):
    """The wilds in hand, if `it` plays no card and `other` spends one that could go out."""
    spends = not it.card and other.card in ("W", "W4") and goes_out_on_any_color(it, other.card)
    return [card for card in it.had if card[0] == "W"] if spends else []


def only_a_drawn_card_stops(it, _, seat):
    def stops(round, card):
        tries = [Tried(round, move, it.draws) for move in plays(round) if move.card == card]
        return any(misses_a_turn(one, seat) for one in tries)

    def stops_if_drawn(card):
        round = copy(it.before)
        round.pile = (card, *round.pile)
        round = decide(round, it.move)[0]
        return round.drawn == card and stops(round, card)

    return (
        type(it.move) is f.Draw
        and seat in it.close
        and not any(stops(it.before, card) for card in it.had)
        and any(map(stops_if_drawn, set(it.hidden)))
    )


def gave_hand_to(it, seat):
    return it.traded and seat in it.foes and sorted(it.after.hands[seat]) == sorted(it.left)


def pairs(cards):
    return {a[1] for a in numbers(cards) for b in numbers(cards) if a[1] == b[1] and a != b}


def followers(it):
    return sum(matches(card, it.top, it.color) for card in it.hidden)


def matched(it):
    own, hidden = ([card for card in cards if card[0] != "W"] for cards in (it.left, it.hidden))
    return sum(any(matches(card, top, top[0]) for card in own) for top in hidden)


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
    "again": lambda it, card, _: it.shed and card == it.card and it.after.turn == it.me,
    "they_lack": lambda it, _, seat: (
        it.after.turn == seat
        and seat in it.foes
        and not (it.traded or it.after.penalty)
        and it.draws.get(seat) == it.after.color
    ),
    "lose_turn": lambda it, _, seat: seat in it.foes and misses_a_turn(it, seat),
    "seek_attack": only_a_drawn_card_stops,
    "dead_hand": lambda it, _, seat: (
        gave_hand_to(it, seat) and it.after.turn == seat and not plays(it.after)
    ),
    "know_hand": lambda it, _, seat: gave_hand_to(it, seat) and len(it.has) <= len(it.had),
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
        it.before.rules.target > 0
        and card == it.card
        and seat in it.close
        and points(it.has) < points(other.has)
    ),
    "save_action": lambda it, other, card, _: (
        card == other.card
        and (card[1:] in ("S", "R", "D") or (card, it.card) == ("W4", "W"))
        and it.keeps(card)
        and not it.close
    ),
    "keep_color": lambda it, other, card, _: (
        card == other.card
        and of_color(it.had, card[0]) == 1
        and len({c[0] for c in it.has} - {"W"}) > len({c[0] for c in other.has} - {"W"})
    ),
    "wild_last": lambda it, other, card, _: saves_wilds(it, other) == [card],
    "wilds_last": lambda it, other, *_: len(saves_wilds(it, other)) > 1,
    "leave_color": lambda it, other, _, seat: (
        not it.card
        and seat == it.next
        and it.draws.get(seat) == it.color == it.before.color != other.color
    ),
    "save_swap": lambda it, other, card, seat: (
        other.card == card
        and other.got_hand_of(seat)
        and it.keeps(card)
        and len(other.has) == len(it.left)
    ),
    "save_answer": lambda it, other, card, _: (
        it.before.rules.stacking
        and card[1:] == "D"
        and it.keeps(card)
        and not any(held[1:] == "D" for held in other.has)
    ),
}
# What each kind says that the move has more of than another, and less of than none.
COUNTED = {
    "keep_pair": lambda it: len(pairs(it.left)),
    "hard_to_follow": lambda it: -followers(it),
    "high_points": lambda it: -points(it.left),
    "fit_more": matched,
    "follow_color": lambda it: of_color(it.left, it.color),
}


NO_REASON = ("better", "only_card")


def holds(reason, it, others):
    why, card, seat = reason
    if why in OF_THE_MOVE:
        return OF_THE_MOVE[why](it, card, seat)
    if why in COUNTED:
        counts = [COUNTED[why](other) for other in others if not other.traded]
        mine = COUNTED[why](it)
        return not it.traded and min(counts, default=mine) < mine >= max(counts)
    return any(BESIDE_ANOTHER[why](it, other, card, seat) for other in others)


def sets_apart(reason, it, other):
    """Whether what the reason says of `it` cannot be said of `other` too."""
    why, card, seat = reason
    if why not in OF_THE_MOVE:
        return holds(reason, it, [other])
    # One card of a colour, or a traded hand, is too little to call a long colour.
    slight = why == "long_color" and (other.traded or of_color(other.has, other.after.color) < 2)
    return slight or why == "chain" or not OF_THE_MOVE[why](other, card and other.card, seat)


def positions(rounds):
    """Each with the colour on which each seat last drew, while that still says something."""
    # A hand with two wilds and nothing else to play is too rare to leave to the deals.
    yield Game(["g3 b0 y9 W W", "y1 y2 y4"], top="r1").round, {}, Random(0)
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
        if "keep" in seen.can:
            others.append(Tried(round, f.Keep(round.turn), draws))
        chosen = seen.playable and len(others) > 1 and reason_share.had_a_choice(seen, move)
        if chosen and reason.why not in NO_REASON:
            assert any(sets_apart(reason, it, other) for other in others), (reason, move, seen)
        made = rng.choice(others) if others else it
        if made.move != move and (verdict := judge(seen, made.move)):
            why = verdict.reason.why
            assert verdict.better == move
            assert holds(verdict.reason, it, [made]), (verdict, made.move, seen)
            assert why == "better" or sets_apart(verdict.reason, it, made), (verdict, made.move)
            told[why] += 1
    assert told.total() > 5000
    assert (
        set(told)
        == set(get_args(Why))
        == OF_THE_MOVE.keys() | BESIDE_ANOTHER.keys() | COUNTED.keys()
    )


@pytest.mark.slow
def test_nine_in_ten_real_choices_get_a_reason():
    tables = [reason_share.count(*table, 20, 7) for table in reason_share.TABLES.values()]
    for told in (sum(kind, Counter()) for kind in zip(*tables, strict=True)):
        assert told.total() > 50
        assert told["better"] + told["only_card"] <= told.total() / 10


def test_a_wild_is_saved_to_go_out_on_only_where_it_can_go_out():
    def why(hand, **rules):
        game = Game([hand, "g1 g2 g4 g6 g7"], pile="W", **rules)
        drawing = for_hint(sight(game.round, 0), f.Draw(0))
        return drawing.why, for_hint(sight(game.draw().round, 0), f.Keep(0)).why

    assert why("b1 b5 y7")[1] == "wild_last"
    assert why("W4 b1 b5 y7") == ("wild_last", "wilds_last")
    assert not {"wild_last", "wilds_last"} & {*why("W4 b1 b5 y7", finish_on="number")}


def test_what_is_true_of_every_play_does_not_explain_the_choice_of_one():
    seen = sight(Game(["r1 r5 r8 r9 g2", "b1 b2 b4 b5"]).round, 0)
    assert for_hint(seen, f.Play(0, "r9")).why == "high_points"
    assert for_hint(seen, f.Play(0, "r5")).why == "better"


def test_points_are_no_reason_where_one_round_decides():
    seen = sight(Game(["r1 r9 g2", "b1 b2 b4 b5"], target=0).round, 0)
    assert for_hint(seen, f.Play(0, "r9")).why == "better"


def test_with_no_true_reason_a_move_is_only_called_better():
    seen = sight(Game(["W4 r1 g2", "b1 b2 b4 b5", "y1 y2 y4 y5"]).round, 0)
    assert for_review(seen, f.Play(0, "W4", "b"), f.Play(0, "W4", "y")).why == "better"


def test_after_a_skip_the_player_who_lacks_the_colour_is_the_one_who_moves_next():
    game = Game(["r1 rS g1 g2 b7", "r2 r4 b1 b2 b4 b5", "y1 y2 y4 y5"], pile="y9")
    seen = sight(game.play("r1").play("r2").draw().round, 0)
    assert for_hint(seen, f.Play(0, "rS")) == ("they_lack", None, 2)


def test_drawing_for_a_card_that_stops_someone_is_no_reason_if_you_can_play_one():
    def why(hand):
        return for_hint(sight(Game([hand, "b1 b2"]).round, 0), f.Draw(0)).why

    assert why("r5 g1 g2") == "seek_attack"
    assert why("r5 rS g1 g2") != "seek_attack"
