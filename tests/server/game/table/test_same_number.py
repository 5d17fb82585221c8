from engine.bots import FORGETS
from protocol import commands as c
from tests.support.tables import Evening


def test_only_the_player_on_turn_is_told_of_companions_and_everyone_of_the_cards():
    evening = Evening("Ana", "Ben", same_number=True).deal(["r5 g5 b1 b2", "r1 g1"])
    assert evening.view("Ana")["companions"] == {"r5": ["g5"]}
    assert "companions" not in evening.view("Ben")
    evening.send("Ana", c.Play(evening.table.step, "r5", also=("g5",)))
    assert evening.events == [{"type": "play", "seat": 0, "card": "r5", "also": ["g5"]}]
    assert "companions" not in evening.view("Ana")


def test_a_bot_can_forget_the_call_when_several_cards_leave_it_one(monkeypatch):
    monkeypatch.setitem(FORGETS, "normal", 1.0)
    evening = Evening("Ana", "normal", same_number=True).deal(["y1 y2", "r5 g5 b5 y9"], lead=1)
    evening.wake()
    assert evening["seats"]["1"]["cards"] == 1
    assert evening["seats"]["1"]["catchable"]
