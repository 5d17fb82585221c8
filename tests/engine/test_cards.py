from collections import Counter

import pytest

from engine.cards import COLORS, DECK, POINTS, in_order, is_number
from engine.round import Round, deal_cards
from engine.rules import Rules
from engine.shuffle import shuffled
from tests.support.positions import SEED, all_cards, cards, refused


def test_the_deck_has_76_numbers_and_32_others():
    assert Counter(map(is_number, DECK)) == {True: 76, False: 32}


def test_each_colour_has_one_zero_and_two_of_everything_else():
    expected = {c + face: 1 if face == "0" else 2 for c in COLORS for face in "0123456789SRD"}
    assert Counter(DECK) == expected | {"W": 4, "W4": 4}


def test_numbers_score_their_face_actions_20_and_wilds_50():
    assert [POINTS[card] for card in cards("r0 b9 gS yR rD W W4")] == [0, 9, 20, 20, 20, 50, 50]


def test_a_hand_is_sorted_by_colour_and_face_with_wilds_last():
    assert in_order(cards("W4 b1 rD W g5 r9 y0")) == cards("r9 rD y0 g5 b1 W W4")


@pytest.mark.parametrize("size", [3, 7, 15])
def test_each_player_is_dealt_the_starting_hand(size):
    deal = deal_cards(Rules(starting_hand=size), (0, 2, 3), 2, SEED)
    assert [len(hand) for hand in deal.hands] == [size, 0, size, size]


def test_play_starts_clockwise_from_the_lead():
    round = Round.dealt(deal_cards(Rules(), (0, 2, 3), 2, SEED))
    assert (round.turn, round.after(2), round.after(3)) == (2, 3, 0)


def test_a_wild_draw_four_turned_up_first_stays_beneath_a_number():
    deals = (deal_cards(Rules(), (0, 1), 0, str(seed)) for seed in range(1000))
    round = Round.dealt(next(deal for deal in deals if deal.discards[0] == "W4"))
    assert [is_number(card) for card in round.discards[::-1]][:2] == [True, False]
    assert round.color == round.top[0]
    assert all_cards(round) == Counter(DECK)


def test_a_shuffle_depends_on_its_seed_and_number_alone():
    assert shuffled(DECK, SEED, 0) == shuffled(DECK, SEED, 0)
    assert len({shuffled(DECK, SEED, 0), shuffled(DECK, SEED, 1), shuffled(DECK, "other", 0)}) == 3


@pytest.mark.parametrize(
    ("rule", "good", "bad"),
    [
        ("target", [0, 1000], [-1, 1001]),
        ("starting_hand", [3, 15], [2, 16]),
        ("turn_seconds", [0, 5, 300], [-1, 4, 301]),
    ],
)
def test_a_rule_out_of_range_is_refused_by_name(rule, good, bad):
    for value in good:
        Rules(**{rule: value}).check()
    for value in bad:
        with refused("bad_rule") as caught:
            Rules(**{rule: value}).check()
        assert rule in caught.value.message
