from protocol import commands as c
from tests.support.tables import Evening


def test_a_match_ends_on_the_winners_comeback_and_the_cruellest_draw_four():
    evening = Evening("Ana", "Ben", target=150, last_call="off")
    evening.deal(["b9", "W4 r1"], lead=1, pile="g9 g9 y9 y9").play("Ben", "W4", "r").play(
        "Ben", "r1"
    )
    assert "highlights" not in evening["result"]
    evening.deal(["W4 r1", "W W W"]).play("Ana", "W4", "r").play("Ana", "r1")
    assert evening["result"]["highlights"] == [
        {"kind": "comeback", "name": "Ana", "count": 45},
        {"kind": "cruel_four", "name": "Ben", "count": 1, "other": "Ana"},
    ]
    evening.send("Ana", c.Start()).deal(["r1", "W W W"]).play("Ana", "r1")
    assert evening["result"]["highlights"] == [{"kind": "big_round", "name": "Ana", "count": 150}]


def test_a_draw_four_that_a_challenge_turned_back_was_not_cruel():
    evening = Evening("Ana", "Ben", target=0, wild_four="challenge", last_call="off")
    evening.deal(["W4 r1", "g1"]).play("Ana", "W4", "g")
    evening.send("Ben", c.Challenge(evening.table.step)).play("Ben", "g1")
    assert (evening["result"]["winner"], evening["result"].get("highlights")) == (1, None)


def test_in_teams_the_best_round_credits_both_partners():
    evening = Evening("Ana", "Ben", "Cy", "Di", teams=True, target=20, last_call="off")
    evening.deal(["r1", "b9", "g1", "b2"]).play("Ana", "r1")
    for name in ("Ana", "Ben", "Cy", "Di"):
        evening.send(name, c.Ready())
    evening.deal(["r1", "b9", "g1", "b5"]).play("Ana", "r1")
    best = {"kind": "big_round", "name": "Ana", "count": 14, "other": "Cy"}
    assert evening["result"]["highlights"] == [best]


def test_cards_played_together_all_leave_the_count():
    evening = Evening("Ana", "Ben", target=0, same_number=True, last_call="off")
    evening.deal(["W4 r1", "r5 g5 b5 b1"], lead=1).play("Ben", "r5", also=("g5", "b5"))
    evening.play("Ana", "W4", "r").play("Ana", "r1")
    assert evening["result"]["highlights"] == [
        {"kind": "cruel_four", "name": "Ana", "count": 1, "other": "Ben"}
    ]
