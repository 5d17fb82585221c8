import pytest

from engine import facts as f
from engine.match import Match
from engine.rules import Rules
from tests.support.positions import Game, refused

OTHERS = ["b1 b2 b4", "g1 g2 g4", "y1 y2 y4"]


def test_a_card_matches_by_colour_or_number_and_a_wild_always_does():
    assert Game(["r7 g3 b5 gS W W4", "b1"], top="r3").playable() == "r7 g3 W W4"


def test_a_card_matches_by_symbol():
    assert Game(["gS gR gD", "b1"], top="rS").playable() == "gS"


def test_a_number_match_changes_the_colour_and_passes_the_turn():
    game = Game(["g3 r1 r2", *OTHERS], top="r3").play("g3")
    assert (game.top, game.color, game.turn, game.hand(0)) == ("g3", "g", 1, "r1 r2")


@pytest.mark.parametrize(
    ("action", "code"),
    [
        (f.Play(0, "b5"), "not_playable"),
        (f.Play(0, "r9"), "not_in_hand"),
        (f.Play(0, "nonsense"), "not_in_hand"),
        (f.Play(0, "W"), "color_needed"),
        (f.Play(1, "r2"), "not_your_turn"),
        (f.Draw(1), "not_your_turn"),
        (f.Keep(0), "nothing_drawn"),
        (f.Draw(3), "not_seated"),
    ],
)
def test_an_illegal_move_is_refused_and_changes_nothing(action, code):
    game = Game(["r1 b5 W", "r2 g2"])
    before = game.round.copy()
    with refused(code):
        game.do(action)
    assert game.round == before


def test_skip_makes_the_next_player_miss_a_turn():
    assert Game(["rS r1 r2", *OTHERS]).play("rS").turn == 2


def test_reverse_flips_the_direction():
    game = Game(["rR r1 r2", *OTHERS]).play("rR")
    assert (game.direction, game.turn) == (-1, 3)


def test_reverse_with_two_players_gives_another_turn():
    assert Game(["rR r1 r2", "b1"]).play("rR").turn == 0


def test_reverse_gives_another_turn_once_the_others_have_left():
    assert Game(["rR r1 r2", "b1", "g1"]).do(f.Leave(2)).play("rR").turn == 0


def test_draw_two_makes_the_next_player_take_two_and_miss_a_turn():
    game = Game(["rD r1 r2", *OTHERS]).play("rD")
    assert (game.counts, game.turn) == ([2, 5, 3, 3], 2)


@pytest.mark.parametrize("color", ["b", "r"])
def test_a_wild_names_any_colour_even_the_current_one(color):
    game = Game(["W r1 r2", "b1 r5 g3"], top="r3").play("W", color)
    assert (game.color, game.playable()) == (color, {"b": "b1", "r": "r5"}[color])


def test_a_colour_named_with_a_coloured_card_means_nothing():
    assert Game(["r1 r2 r4", "b1"]).play("r1", "b").color == "r"


def test_wild_draw_four_names_a_colour_and_the_next_player_takes_four_and_misses_a_turn():
    game = Game(["W4 r1 r2", *OTHERS]).play("W4", "g")
    assert (game.color, game.counts, game.turn) == ("g", [2, 7, 3, 3], 2)


def test_a_penalty_is_paid_once():
    game = Game(["rD r1 r2 r4", "b1"], pile="b5 b6 b7 b8").play("rD").play("r1").draw()
    assert game.hand(1) == "b1 b5 b6 b7"


def test_a_player_may_draw_while_holding_a_playable_card():
    assert Game(["r1", "b1"], pile="b9").draw().hand(0) == "r1 b9"


def test_an_unplayable_drawn_card_passes_the_turn_at_once():
    assert Game(["g1", "b1"], pile="b9").draw().turn == 1


def test_after_a_draw_only_the_drawn_card_may_be_played():
    game = Game(["r1 g5", "b1"], pile="r9").draw()
    assert (game.turn, game.playable(), game.can(0)) == (0, "r9", ("keep",))
    with refused("not_playable"):
        game.play("r1")
    with refused("already_drew"):
        game.draw()
    assert game.play("r9").turn == 1


def test_a_playable_drawn_card_may_be_kept():
    game = Game(["g5", "b1"], pile="r9").draw().keep()
    assert (game.turn, game.hand(0), game.drawn) == (1, "r9 g5", None)


def test_an_empty_pile_is_refilled_from_all_discards_but_the_top():
    game = Game(["g5", "b1"], top="r3", rest="discards").draw()
    assert (game.discards, len(game.pile), game.counts) == (("r3",), 104, [2, 1])


def test_a_named_colour_survives_a_reshuffle_and_wilds_come_back_colourless():
    game = Game(["W r1 r2", "W4 b1 b2"], pile="g1", rest="discards").play("W", "y").play("W4", "b")
    assert (game.reshuffles, game.color, game.top) == (1, "b", "W4")
    assert (game.pile + game.hands[0]).count("W") == 4
    assert game.hands[0][2] == "g1", "what was left of the pile is taken first"


def test_with_both_piles_empty_a_draw_takes_nothing_and_play_goes_on():
    game = Game(["g5", "b1"], rest=1).draw()
    assert (game.hand(0), game.turn) == ("g5", 1)


def test_with_both_piles_empty_a_penalty_takes_what_exists():
    game = Game(["W4 g5 g6", "b1", "y1"], top="r3", rest=2).play("W4", "g")
    assert (game.hand(1), game.turn) == ("r3 b1", 2)


def test_the_first_empty_hand_wins_and_scores_every_other_card():
    game = Game(["r1", "b9 gS", "W y0"]).play("r1")
    assert game.end == f.Ended(winner=0, points=79)
    with refused("not_playing"):
        game.draw()


@pytest.mark.parametrize(("card", "points"), [("rD", 1 + 5 + 6), ("W4", 1 + 5 + 6 + 7 + 8)])
def test_a_final_draw_card_is_served_first_and_those_cards_count(card, points):
    assert Game([card, "b1"], pile="g5 g6 g7 g8").play(card, "b").end.points == points


def test_on_a_time_out_the_player_draws_and_keeps_even_a_playable_card():
    game = Game(["g5", "b1"], pile="r9").time_out()
    assert (game.hand(0), game.turn) == ("r9 g5", 1)


def test_a_time_out_just_after_a_draw_takes_no_second_card():
    game = Game(["g5", "b1"], pile="r9").draw().time_out()
    assert (game.hand(0), game.turn) == ("r9 g5", 1)


def test_a_leavers_hand_goes_under_the_pile():
    game = Game(["r1", *OTHERS]).do(f.Leave(2))
    assert (game.pile[-3:], game.seats, game.turn, game.step) == (
        ("g1", "g2", "g4"),
        (0, 1, 3),
        0,
        0,
    )


def test_when_the_player_on_turn_leaves_the_next_in_the_current_direction_moves():
    game = Game(["rR r1 r2", *OTHERS]).play("rR").do(f.Leave(3))
    assert (game.turn, game.step) == (2, 2)


def test_a_leavers_drawn_card_is_not_offered_to_the_next_player():
    game = Game(["g5", *OTHERS], pile="r9").draw().do(f.Leave(0))
    assert (game.turn, game.can(1)) == (1, ("draw",))


def test_below_two_players_the_round_ends_with_no_winner_and_no_points():
    assert Game(["r1", "W W4"]).do(f.Leave(0)).end == f.Ended(winner=None, points=0)


def test_a_match_goes_on_until_someone_has_the_target():
    match = Match().scored(1, 249).scored(0, 200)
    assert not match.is_won(Rules())
    assert match.scored(1, 1).is_won(Rules())


def test_a_target_of_0_makes_a_match_one_round():
    assert Match().scored(0, 0).is_won(Rules(target=0))


def test_the_lead_moves_one_seat_clockwise_each_round_across_matches_too():
    match, leads = Match(), []
    for _ in range(4):
        leads.append(match.next_lead((0, 1, 3)))
        match = match.dealt(leads[-1]).rematch()
    assert leads == [0, 1, 3, 0]
