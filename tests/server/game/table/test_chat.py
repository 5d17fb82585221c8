from unittest.mock import ANY

from protocol import commands as c
from tests.support.positions import refused
from tests.support.tables import Evening


def test_chat_is_tidied_limited_and_does_not_move_the_game_on():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"])
    before = evening.view("Ana")
    evening.send("Ben", c.Say("hi\n\u202ethere " + "x" * 200))
    assert evening["chat"]["1"]["text"] == "hi there " + "x" * 131
    assert evening.view("Ana") == before | {"chat": ANY}


def test_chat_and_reactions_share_a_rate_limit_for_each_player():
    evening = Evening("Ana", "Ben")
    for _ in range(5):
        evening.send("Ana", c.React("👍"))
    with refused("too_chatty"):
        evening.send("Ana", c.Say("and another thing"))
    assert evening.send("Ben", c.Say("hello"))["chat"]["6"]["name"] == "Ben"
    assert evening.wait(2).send("Ana", c.Say("sorry"))["chat"]["7"]["text"] == "sorry"


def test_a_reaction_can_be_aimed_at_a_seat_that_is_taken_at_the_rate_of_any_other():
    evening = Evening("Ana", "easy")
    with refused("empty_seat"):
        evening.send("Ana", c.React("😂", 2))
    for _ in range(5):
        evening.send("Ana", c.React("😂", 1))
    assert evening["chat"]["5"].items() >= {"text": "😂", "reaction": True, "to": 1}.items()
    with refused("too_chatty"):
        evening.send("Ana", c.React("😂", 1))
