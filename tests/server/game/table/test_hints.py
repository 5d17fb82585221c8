from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening


def test_a_hint_shows_the_hard_bots_move_and_leaves_that_round_unranked():
    evening = Evening("Ana", "easy").deal(["r1", "b9"])
    assert "hint" in evening.view("Ana")["may"]
    hint = evening.send("Ana", c.AskHint()).view("Ana")["hint"]
    assert hint == {"step": 1, "move": "play", "card": "r1", "why": "go_out", "about_card": "r1"}
    assert "hint" not in evening.join("Wes", watch=True).view("Wes")
    assert evening.play("Ana", "r1")["unranked"]
    assert not evening.wait(6)["unranked"]


def test_there_are_no_hints_with_other_people_or_out_of_turn():
    for evening in (
        Evening("Ana", "Ben").deal(["r1", "b9"]),
        Evening("Ana", "easy").deal(["r1", "b9"], lead=1),
    ):
        with refused("no_hint"):
            evening.send("Ana", c.AskHint())


def test_a_hint_names_the_cards_that_go_along():
    evening = Evening("Ana", "easy", same_number=True).deal(["r5 g5", "b9"])
    hint = evening.send("Ana", c.AskHint()).view("Ana")["hint"]
    assert (hint["card"], hint["also"], hint["why"]) == ("r5", ["g5"], "all_out")
