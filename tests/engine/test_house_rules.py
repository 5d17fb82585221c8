import itertools

import pytest

from engine import facts as f
from engine.rules import PRESETS, Rules, combinations
from tests.support.positions import Game, refused

DUDS = "y1 y1 y2 y2 y4 y4 y5 y5 y6 y6"


def challenge(game):
    return game.do(f.Challenge(game.turn))


def test_the_presets():
    assert {
        "classic": Rules(),
        "quick": Rules(target=0, stacking=True, play_drawn=False),
        "friendly": Rules(draw_until_playable=True, last_call="off", turn_seconds=0),
        "strict": Rules(wild_four="challenge", last_call="catch"),
        "party": Rules(stacking=True, seven_zero=True, jump_in=True),
        "teams": Rules(teams=True),
        "official": Rules(target=500, wild_four="challenge", last_call="catch", first_card="any"),
    } == PRESETS


def test_every_pair_of_rule_values_meets_in_some_mix():
    met = {pair for mix in combinations() for pair in itertools.combinations(mix.items(), 2)}
    values = [3, 3, *[2] * 11]
    refused = 1  # cross-stacking without stacking
    assert len(met) + refused == sum(
        one * other for one, other in itertools.combinations(values, 2)
    )


class TestStacking:
    def game(self, **rules):
        hands = ["rD W4 r1 r2", "gD W4 g1 r5", "b1 b2 b4"]
        return Game(hands, pile=DUDS, stacking=True, **rules)

    def test_draw_two_answers_only_draw_two(self):
        game = self.game().play("rD")
        assert (game.turn, game.penalty, game.playable()) == (1, 2, "gD")

    def test_wild_draw_four_answers_only_wild_draw_four(self):
        assert self.game().play("W4", "g").playable() == "W4"

    def test_whoever_does_not_answer_takes_the_total_and_misses_the_turn(self):
        game = self.game().play("rD").play("gD").draw()
        assert (game.counts, game.turn, game.penalty) == ([3, 3, 7], 0, 0)

    def test_a_player_who_could_answer_may_take_it_instead(self):
        assert self.game().play("rD").draw().counts == [3, 6, 3]

    def test_the_penalty_is_paid_once(self):
        assert self.game().play("rD").draw().draw().counts == [3, 6, 4]

    def test_a_time_out_takes_the_total(self):
        assert self.game().play("rD").play("gD").time_out().counts == [3, 3, 7]

    def test_a_penalty_aimed_at_a_leaver_is_void(self):
        game = self.game().play("rD").do(f.Leave(1))
        assert (game.turn, game.penalty, game.counts) == (2, 0, [3, 3])

    def test_a_penalty_stands_when_its_player_leaves(self):
        assert self.game().play("rD").do(f.Leave(0)).penalty == 2

    def test_a_final_card_serves_the_whole_stack_with_no_answer(self):
        game = Game(["rD r1 r2", "gD", "bD"], pile=DUDS, stacking=True).play("rD").play("gD")
        assert (game.end.winner, game.counts) == (1, [2, 0, 5])

    def test_taking_a_stack_is_not_a_draw_so_it_neither_runs_on_nor_offers_a_card(self):
        game = Game(["rD r1 r2", "b1"], pile="g1 r9", stacking=True, draw_until_playable=True)
        assert (game.play("rD").draw().counts, game.turn) == ([2, 3], 0)

    def test_strict_applies_to_an_answer_too(self):
        game = Game(["W4 b1 b2", "W4 g1"], stacking=True, wild_four="strict")
        assert game.play("W4", "g").playable() == ""

    def test_a_challenge_is_against_the_last_card_and_moves_the_whole_stack(self):
        def stacked(color):
            return challenge(self.game(wild_four="challenge").play("W4", color).play("W4", "y"))

        assert (stacked("g").counts, stacked("g").turn) == ([3, 11, 3], 2)
        assert (stacked("b").counts, stacked("b").turn) == ([3, 3, 13], 0)

    def test_a_jump_in_adds_to_the_stack_and_aims_it_at_the_jumpers_neighbour(self):
        game = Game(["rD r1 r2", "b1", "rD g1 g2"], stacking=True, jump_in=True)
        game.play("rD").play("rD", seat=2)
        assert (game.turn, game.penalty) == (0, 4)


class TestDrawing:
    def test_a_draw_goes_on_until_a_playable_card_comes(self):
        game = Game(["g1", "b1"], pile="y1 y2 r9 y4", draw_until_playable=True).draw()
        assert (game.hand(0), game.playable(), game.can(0)) == ("r9 y1 y2 g1", "r9", ("keep",))

    def test_it_goes_on_through_a_reshuffle(self):
        game = Game(["g1", "b1"], top="r9 r3", pile="y1", rest=1, draw_until_playable=True).draw()
        assert (game.hand(0), game.drawn) == ("r9 y1 g1", "r9")

    def test_it_stops_when_the_piles_run_out(self):
        game = Game(["g1", "b1"], top="g9 r3", pile="y1", rest=1, draw_until_playable=True).draw()
        assert (game.hand(0), game.turn) == ("y1 g1 g9", 1)

    def test_a_time_out_draws_just_as_far_and_keeps_it_all(self):
        game = Game(["g1", "b1"], pile="y1 r9", draw_until_playable=True).time_out()
        assert (game.hand(0), game.turn) == ("r9 y1 g1", 1)

    def test_with_no_play_after_a_draw_a_draw_always_ends_the_turn(self):
        assert Game(["g1", "b1"], pile="r9", play_drawn=False).draw().turn == 1

    def test_with_both_the_draw_runs_to_a_playable_card_and_the_turn_ends(self):
        game = Game(["g1", "b1"], pile="y1 r9", play_drawn=False, draw_until_playable=True).draw()
        assert (game.hand(0), game.turn) == ("r9 y1 g1", 1)

    def test_a_wild_draw_four_that_strict_forbids_does_not_end_the_draw(self):
        game = Game(["r1", "b1"], pile="W4 g3", draw_until_playable=True, wild_four="strict").draw()
        assert (game.hand(0), game.drawn) == ("r1 g3 W4", "g3")


class TestWildFour:
    def test_strict_allows_it_only_with_no_card_of_the_colour_in_force(self):
        assert Game(["W4 r1", "b1"], wild_four="strict").playable() == "r1"
        assert Game(["W4 g3 W", "b1"], wild_four="strict").playable() == "g3 W W4"

    def played(self, hand, **rules):
        game = Game([hand, "b1 b2 W4", "g1"], pile=DUDS, wild_four="challenge", **rules)
        return game.play("W4", "b")

    def test_its_target_may_only_challenge_or_accept(self):
        game = self.played("W4 r1 r2")
        assert (game.can(1), game.playable(), game.can(2)) == (("draw", "challenge"), "", ())
        assert (game.draw().counts, game.turn) == ([2, 7, 1], 2)

    def test_a_player_who_held_the_colour_takes_the_four_and_the_target_plays_on(self):
        game = challenge(self.played("W4 r1 g2"))
        assert (game.counts, game.turn, game.playable()) == ([6, 3, 1], 1, "b1 b2 W4")

    def test_a_wrong_challenger_takes_six_and_misses_the_turn(self):
        game = challenge(self.played("W4 g3 b9"))
        assert (game.counts, game.turn) == ([2, 9, 1], 2)

    def test_cards_taken_for_a_missed_call_do_not_make_an_honest_player_guilty(self):
        game = Game(["W4 g1", "b1"], pile="r1 r2", wild_four="challenge").play("W4", "b")
        assert challenge(game.do(f.MissCall(0))).counts == [3, 7]

    def test_a_final_one_cannot_be_challenged(self):
        assert self.played("W4").end.winner == 0

    def test_a_time_out_accepts_it(self):
        assert self.played("W4 r1 r2").time_out().counts == [2, 7, 1]

    def test_if_its_player_leaves_before_the_challenge_nobody_is_penalised(self):
        game = self.played("W4 r1 r2").do(f.Leave(0))
        assert (game.counts, game.turn, game.can(1), game.color) == ([3, 1], 1, ("draw",), "b")

    @pytest.mark.parametrize("card", ["rD", "r1"])
    def test_nothing_else_can_be_challenged(self, card):
        with refused("no_challenge"):
            challenge(Game(["rD r1 r2", "b1"], stacking=True, wild_four="challenge").play(card))


class TestSevenZero:
    def game(self, hand="r7 r0 rR r1", **rules):
        return Game([hand, "g1 g2", "b1 b2 b4"], seven_zero=True, **rules)

    def test_a_7_swaps_hands_with_a_chosen_player(self):
        game = self.game().play("r7", target=2)
        assert (game.hand(0), game.hand(2), game.turn) == ("b1 b2 b4", "r0 r1 rR", 1)

    @pytest.mark.parametrize("target", [None, 0, 3])
    def test_it_needs_another_occupied_seat(self, target):
        with refused("target_needed"):
            self.game().play("r7", target=target)

    def test_with_two_players_there_is_no_one_else_to_choose(self):
        assert Game(["r7 r1 r2", "b1"], seven_zero=True).play("r7").hand(0) == "b1"

    def test_a_0_passes_all_hands_along_the_direction_of_play(self):
        assert self.game().play("r0").hand(1) == "r1 r7 rR"
        game = self.game(pile="y1 y2").play("rR").draw().draw().play("r0")
        assert game.hand(2) == "r1 r7"

    @pytest.mark.parametrize("card", ["r7", "r0"])
    def test_neither_applies_as_a_final_card(self, card):
        assert self.game(card).play(card).end == f.Ended(0, 10)

    @pytest.mark.parametrize("last_call", ["auto", "catch"])
    @pytest.mark.parametrize("card", ["r7", "r0"])
    def test_a_swap_never_makes_anyone_owe_a_call(self, card, last_call):
        game = self.game(f"{card} r1", last_call=last_call).do(f.Call(0)).play(card, target=1)
        assert (game.owing, game.called) == ((), (1,))

    def test_a_debt_does_not_outlive_the_hand_that_it_was_for(self):
        game = Game(["r1 r2", "r7 b1 b2"], seven_zero=True).play("r1").play("r7")
        assert (game.owing, game.counts) == ((), [2, 1])

    def test_a_7_that_jumps_in_swaps_too(self):
        game = self.game(top="r7", lead=1, jump_in=True).play("r7", seat=0, target=1)
        assert (game.hand(0), game.turn) == ("g1 g2", 1)

    def test_without_the_rule_a_target_means_nothing(self):
        assert Game(["r7 r1 r2", "b1"]).play("r7", target=1).hand(0) == "r1 r2"


class TestJumpIn:
    def game(self, card="r5", **rules):
        hands = [f"{card} r1 r2", "b1 b2 b4", f"{card} g5 r9", "y1"]
        return Game(hands, pile="r8", jump_in=True, **rules)

    def test_an_identical_card_may_be_played_out_of_turn_and_play_continues_from_there(self):
        game = self.game().play("r5")
        assert game.playable(2) == "r5"
        assert game.play("r5", seat=2).turn == 3

    def test_a_card_that_merely_matches_may_not(self):
        with refused("not_your_turn"):
            self.game().play("r5").play("g5", seat=2)

    def test_a_wild_may_not(self):
        assert self.game("W").play("W", "g").playable(2) == ""

    def test_without_the_rule_nobody_may(self):
        assert Game(["r1", "r3"], top="r3").playable(1) == ""

    @pytest.mark.parametrize(("card", "turn"), [("rS", 3), ("rR", 2), ("rD", 3)])
    def test_an_action_card_acts_from_the_jumpers_seat(self, card, turn):
        game = Game([f"{card} r1 r2", f"{card} b1 b2", "g1", "y1"], jump_in=True).play(card)
        assert game.turn != 1
        assert game.play(card, seat=1).turn == turn

    def test_a_player_who_had_just_drawn_keeps_that_card(self):
        game = self.game().play("r5").draw().play("r5", seat=2)
        assert (game.hand(1), game.drawn, game.turn) == ("r8 b1 b2 b4", None, 3)

    def test_a_jump_to_one_card_owes_the_call_and_the_last_card_needs_it(self):
        game = Game(["r5 r5 r1", "b1"], jump_in=True).play("r5").play("r5", seat=0)
        assert game.owing == (0,)
        game = Game(["r5 r5", "b1"], jump_in=True).play("r5")
        with refused("call_first"):
            game.play("r5", seat=0)


class TestCatchForm:
    def late(self):
        game = Game(["r1 r2", "r5 r6 r7", "r8 r9 g9"], last_call="catch")
        return game.play("r1").play("r5").do(f.MissCall(0))

    def test_there_is_no_automatic_penalty_but_anyone_may_catch(self):
        game = self.late()
        assert game.counts[0] == 1
        assert game.do(f.Catch(1)).counts[0] == 3

    def test_the_chance_lasts_until_the_first_move_after_the_time_is_up(self):
        with refused("no_catch"):
            self.late().play("r8").do(f.Catch(1))

    def test_a_late_call_still_beats_a_later_catch(self):
        with refused("no_catch"):
            self.late().do(f.Call(0)).do(f.Catch(1))

    def test_a_catch_names_its_seat_when_two_can_be_caught(self):
        game = Game(["r1 r2", "r5 r6", "r8"], last_call="catch").play("r1").play("r5")
        game.do(f.MissCall(0)).do(f.MissCall(1))
        with refused("seat_needed"):
            game.do(f.Catch(2))
        assert game.do(f.Catch(2, 1)).counts == [1, 3, 1]
