from unittest.mock import ANY

from protocol import commands as c
from server.table import moving
from tests.support.positions import refused
from tests.support.tables import Evening


def test_chat_is_tidied_limited_and_does_not_move_the_game_on():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"])
    before = evening.view("Ana")
    evening.send("Ben", c.Say("hi\n\u202ethere " + "x" * 200))
    assert evening.events == [{"type": "said", "seat": 1, "text": "hi there " + "x" * 131}]
    assert evening.view("Ana") == before | {"chat": ANY}


def test_chat_and_reactions_share_a_rate_limit_for_each_player():
    evening = Evening("Ana", "Ben")
    for _ in range(5):
        evening.send("Ana", c.React("👍"))
    with refused("too_chatty"):
        evening.send("Ana", c.Say("and another thing"))
    assert evening.send("Ben", c.Say("hello")).events
    assert evening.wait(2).send("Ana", c.Say("sorry")).events


def offered():
    evening = Evening("Ana", "Ben").deal(["r1", "b1"])
    return evening.commit(lambda draft: moving.offer(draft, "Ana", "hash"))


def claim(evening, player, code="hash"):
    return evening.commit(lambda draft: moving.claim(draft, player, code))


def test_a_move_code_moves_the_seat_once():
    evening = claim(offered(), "tablet")
    assert (evening.view("tablet")["hand"], "hand" in evening.view("Ana")) == (["r1"], False)
    with refused("bad_move_code"):
        claim(evening, "thief")


def test_a_wrong_or_old_move_code_is_refused():
    with refused("bad_move_code"):
        claim(offered(), "tablet", "guess")
    with refused("bad_move_code"):
        claim(offered().drop("Ana", "Ben").wait(300), "tablet")


def test_the_host_may_give_up_a_match_for_a_new_one_and_nothing_is_scored():
    evening = Evening("Ana", "Ben").deal(["r1", "b9"]).play("Ana", "r1").wait(6)
    with refused("not_host"):
        evening.send("Ben", c.Start(restart=True))
    evening.send("Ana", c.Start(restart=True))
    assert (evening["round"], evening.seat(0)["score"], evening["result"]) == (1, 0, None)
    with refused("locked"):
        evening.send("Ana", c.Start(restart=True, fill=True))


def test_a_seat_moved_to_a_watcher_ends_a_pause_with_fresh_clocks():
    evening = offered().drop("Ana", "Ben").join("tablet", watch=True).wait(100)
    assert claim(evening, "tablet").join("tablet")["deadline"] == evening.now + 25_000
