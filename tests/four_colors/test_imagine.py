from collections import Counter
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from engine import facts as f
from engine import options
from engine.bots import STRATEGIES
from engine.cards import DECK
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import Rules, combinations
from engine.sight import sight
from four_colors.imagining import imagined
from four_colors.views import read_view
from protocol.commands import Start
from protocol.events import events_so_far
from tests.support.positions import all_cards, refused
from tests.support.random_play import rearranged, some_of
from tests.support.tables import Evening

PEOPLE = ["Ana", "Ben", "Cy", "Di"]
TABLES = {}


def told(round, seat):
    """The view and the events, as a live table sends them."""
    size = len(round.seats)
    if size not in TABLES:
        TABLES[size] = Evening(*PEOPLE[:size])
        TABLES[size].send("Ana", Start())
    evening = TABLES[size]
    evening.table.round = round
    view = read_view(evening.view(PEOPLE[seat]))
    view = structs.replace(view, rules=round.rules, commitment=None)
    return view, msgspec.to_builtins(events_so_far(round))


def any_action(round, rng, drawing):
    if round.owing and rng.random() < 0.5:
        return rng.choice([f.Call, f.MissCall])(round.owing[0])
    seat = round.turn
    can, cards = options.can(round, seat), options.playable(round, seat)
    if "challenge" in can and rng.random() < 0.7:
        return f.Challenge(seat)
    passes = [kind(seat) for name, kind in [("draw", f.Draw), ("keep", f.Keep)] if name in can]
    if passes and (not cards or rng.random() < drawing):
        return passes[0]
    target = rng.choice([other for other in round.seats if other != seat])
    call = len(round.hands[seat]) == 1 or rng.random() < 0.5
    card = rng.choice(cards)
    also = some_of(options.companions(round, seat, cards).get(card), rng)
    return f.Play(seat, card, rng.choice("rygb"), target, call, also)


def positions(rules, players, seed, drawing=0.3, length=300):
    rng = Random(seed)
    round = Round.dealt(deal_cards(rules, tuple(range(players)), 0, str(seed)))
    for _ in range(length):
        if round.end:
            return
        yield round
        round, _ = decide(round, any_action(round, rng, drawing))


def checked(real, seat, seed):
    view, events = told(real, seat)
    made = imagined(view, events, seed)
    assert told(made, seat) == (view, events)
    assert all_cards(made) == Counter(DECK)
    assert bool(made.drawn) == bool(real.drawn)
    assert real.history_cut or made.discards == real.discards
    twin = rearranged(real, seat, Random(seed))
    assert imagined(*told(twin, seat), seed) == made
    return made


@st.composite
def seats_in_play(draw):
    rules = Rules(**draw(st.sampled_from(combinations())))
    players = 4 if rules.teams else draw(st.integers(2, 4))
    rounds = list(positions(rules, players, draw(st.integers(0, 10**6))))
    return draw(st.randoms(use_true_random=True)).choice(rounds), draw(st.integers(0, players - 1))


@settings(max_examples=120, deadline=None)
@given(seats_in_play(), st.integers(0, 99), st.booleans())
def test_it_looks_the_same_uses_nothing_hidden_and_can_be_played_out(case, seed, cut):
    real, seat = case
    if cut:
        real = structs.replace(real, history=real.history[-25:], history_cut=True)
    round, rng = checked(real, seat, seed), Random(seed)
    decide(round, STRATEGIES["hard"](sight(round, round.turn), rng))
    for _ in range(20_000):
        round, _ = decide(round, STRATEGIES["tips"](sight(round, round.turn), rng))
        if round.end:
            break
    assert round.end
    assert all_cards(round) == Counter(DECK)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_hand_given_away_stays_with_whoever_got_it(players):
    met = Counter()
    for seed in range(3):
        for real in positions(Rules(seven_zero=True), players, seed, length=70):
            if real.handed_to and (taker := real.handed_to[0]) is not None:
                kept = Counter(real.handed[0])
                for fact in reversed(real.history):
                    if type(fact) in (f.Swapped, f.Rotated):
                        met[type(fact)] += 1
                        break
                    if type(fact) is f.Play and fact.seat == taker:
                        kept -= Counter([fact.card])
                assert kept <= Counter(checked(real, 0, seed).hands[taker])
    assert met.keys() == {f.Swapped, f.Rotated}


def test_a_hand_that_a_challenge_shows_is_still_held():
    rules = Rules(wild_four="challenge")
    cases = [r for seed in range(12) for r in positions(rules, 3, seed, length=120) if r.shown]
    assert {real.turn == real.shown.seat for real in cases} == {True, False}
    for seed, real in enumerate(cases):
        made = checked(real, real.shown.seat, seed)
        assert Counter(real.shown.hand) <= Counter(made.hands[real.shown.target])


@pytest.mark.parametrize("rules", [Rules(), Rules(seven_zero=True, draw_until_playable=True)])
def test_reshuffled_cards_are_under_the_pile_or_with_those_who_drew_them(rules):
    met = Counter()
    for seed in range(3):
        for real in positions(rules, 4, seed):
            if not real.reshuffles or real.step % 3:
                continue
            at = max(n for n, fact in enumerate(real.history) if type(fact) is f.Reshuffled)
            recycled, since = Counter(real.history[at].cards), real.history[at:]
            made = checked(real, 0, real.step)
            assert Counter(made.pile[-recycled.total() :]) <= recycled
            met["pile"] += 1
            if not any(type(fact) in (f.Swapped, f.Rotated) for fact in since):
                for seat in {1, 2, 3} - {fact.seat for fact in since if type(fact) is f.Took}:
                    assert Counter(made.hands[seat]) <= Counter(DECK) - recycled
                    met["hand"] += 1
    assert met.keys() == {"pile", "hand"}


def test_seeds_differ_and_a_wrong_view_or_events_are_named():
    *_, real = positions(Rules(), 2, 1, length=20)
    view, events = told(real, 0)
    assert len({imagined(view, events, seed).pile for seed in range(5)}) == 5
    assert imagined(view, [*events, {"type": "new"}], 1) == imagined(view, events, 1)
    assert all_cards(imagined(view, [], 1)) == Counter(DECK)
    with pytest.raises(ValueError, match="do not lead to this view"):
        imagined(view, [*events, *[{"type": "play", "seat": 1, "card": "r0"}] * 2], 1)
    with refused("not_seated"):
        imagined(structs.replace(view, you=None), events, 1)
    with refused("not_playing"):
        imagined(structs.replace(view, phase="round_over"), events, 1)
