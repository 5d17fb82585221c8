from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import facts as f
from engine.bots import STRATEGIES, hard
from engine.bots.arena import tournament
from engine.bots.hard import kinds, memory
from engine.bots.hard.features import Outlook, Situation
from engine.bots.hard.network import Network
from engine.bots.hard.reading import chance_holds
from engine.cards import DECK
from engine.decide import decide
from engine.round import Round, deal_cards
from engine.rules import Rules, combinations
from engine.sight import sight
from server.game.table.log import TABLE_LOG
from tests.support.positions import Game
from tests.support.random_play import rearranged
from tests.support.tables import Evening


def advice(game):
    return hard.advise(sight(game.round, game.turn))


@pytest.mark.slow
@settings(max_examples=60)
@given(st.integers(0, 2**32), st.integers(2, 4), st.just({}) | st.sampled_from(combinations()))
def test_rearranging_the_cards_that_it_cannot_see_never_changes_its_choice(seed, players, rules):
    rng = Random(seed)
    round = Round.dealt(
        deal_cards(Rules(**rules), tuple(range(4 if rules.get("teams") else players)), 0, str(seed))
    )
    for _ in range(120):
        seen = sight(round, round.turn)
        twin = rearranged(round, round.turn, rng)
        if twin.suspect:
            twin.suspect = f.Suspect(twin.suspect.seat, ("W",), twin.suspect.color)
        assert sight(twin, round.turn) == seen
        assert hard.advise(sight(twin, round.turn)) == hard.advise(seen)
        round, _ = decide(round, STRATEGIES[rng.choice(["hard", "random"])](seen, rng))
        if round.end:
            break


def test_its_beliefs_come_from_the_log_so_a_restart_changes_nothing():
    evening = Evening("Ana", "hard", turn_seconds=0).deal(["g1 g2 b4", "b1 y2 y7"], pile="y9")
    evening.draw("Ana")  # so she holds no red
    entry = TABLE_LOG.new_entry(1, "1", "", evening.now, (), evening.table)
    checkpointed = TABLE_LOG.load([TABLE_LOG.decode(TABLE_LOG.encode(entry))])
    replayed = TABLE_LOG.load([TABLE_LOG.decode(TABLE_LOG.encode(e)) for e in evening.log])
    before = memory.read_table(sight(evening.table.round, 1))
    assert not any(cards >> kinds.KIND["r7"] & 1 for cards in before.could_be[:3])
    for table in (checkpointed, replayed):
        assert memory.read_table(sight(table.round, 1)) == before


def test_it_counts_the_whole_deck():
    cards = kinds.WHOLE_DECK
    for left, card in enumerate(DECK):
        assert kinds.count(cards, kinds.ALL) == 108 - left
        cards = kinds.take_one(cards, kinds.KIND[card])
    assert cards == (0, 0)


def chance_of_red(game):
    seen = sight(game.round, 1)
    return chance_holds(memory.read_table(seen), 0, kinds.of_hue(0), memory.position(seen).unseen)


def test_a_player_who_draws_is_taken_to_lack_the_colour_until_they_show_otherwise():
    def game():
        return Game(["r1 r2 r4 g5", "r5 r6 b1 b2"], pile="y9")

    assert chance_of_red(game().draw()) == 0
    assert chance_of_red(game().time_out()) > 0.5
    assert chance_of_red(game().draw().play("r5").play("r1")) > 0.5


def test_it_finds_a_chain_that_goes_out():
    game = Game(["r5 rS gS gR", "b1 b2 b4"], top="g3")
    for _ in range(4):
        game.do(advice(game).move)
    assert game.end.winner == 0


def test_it_uses_the_house_rules_sensibly():
    stack = Game(["rD r1 r2", "gD r5 r6"], stacking=True).play("rD")
    assert advice(stack) == (f.Play(1, "gD", call=True), ("stack", None, 0))
    swap = Game(["r7 r9 g1 g2 g4 b5", "b1 b2 b4", "y1"], seven_zero=True)
    assert advice(swap) == (f.Play(0, "r7", target=2, call=True), ("swap", None, 2))
    honest = Game(["W4 r1 g2", "b1"], wild_four="challenge")
    assert advice(honest).move in (f.Play(0, "r1", call=True), f.Draw(0))
    long_hand = Game(["W4 g1 g2 g4 g5 g6 g7 g8 g9 b1 b2", "y1"], wild_four="challenge")
    assert advice(long_hand.play("W4", "g")).move == f.Challenge(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("better", "worse", "share"), [("hard", "normal", 0.6), ("normal", "easy", 0.53)]
)
@pytest.mark.parametrize("rounds", [400, pytest.param(1500, marks=pytest.mark.soak)])
def test_the_levels_are_clearly_apart(better, worse, share, rounds):
    assert tournament([better, worse], [Rules()], 5, range(rounds))["round 0"] / rounds > share


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "random_plays", "random_draws"), [(2, 37.6, 16.9), (4, 43.4, 14.0)]
)
def test_it_keeps_the_game_moving_even_against_itself(players, random_plays, random_draws):
    tally = tournament(["hard"] * players, [Rules()], 5, range(250))
    assert (tally["plays"] + tally["draws"]) / 250 < 1.15 * (random_plays + random_draws)


def test_the_packed_network_scores_as_plain_arithmetic_does():
    rng, names = Random(1), Situation._fields + Outlook._fields
    weights = {
        n: [rng.randint(-3000, 3000) / 1000 for _ in range(8)] for n in (*names, "bias", "out")
    }
    values = [rng.uniform(-2, 6) for _ in names]
    levels = (
        bias + sum(weights[name][unit] * value for name, value in zip(names, values, strict=True))
        for unit, bias in enumerate(weights["bias"])
    )
    plain = sum(max(0, level) * out for level, out in zip(levels, weights["out"], strict=True))
    shared = len(Situation._fields)
    scores = Network(weights).scores(Situation(*values[:shared]), [Outlook(*values[shared:])])
    assert scores == [pytest.approx(plain, abs=0.05)]
