"""Watchers, the lock, names that change, and seats that are asked for."""

from protocol import commands as c
from server.game.table.state import Table
from tests.support.positions import refused
from tests.support.tables import Evening


def playing(*company):
    return Evening(*company).deal(["r1 r2", "b1 b2", "g1 g2", "y1 y2"][: len(company)])


def id_of(evening, name):
    return evening.view(name)["me"]


def test_a_locked_table_lets_back_only_those_who_have_a_place():
    evening = playing("Ana", "Ben").join("Wes", watch=True)
    with refused("not_host"):
        evening.send("Ben", c.Lock(True))
    evening.send("Ana", c.Lock(True)).drop("Ben", "Wes")
    for watch in (True, False):
        with refused("door_locked"):
            evening.join("Eve", watch=watch)
    assert evening.join("Ben").join("Wes")["locked"]
    assert len(evening.send("Ana", c.Lock(False)).join("Eve")["guests"]) == 2


def test_remove_names_a_person_so_a_newcomer_in_their_seat_is_safe():
    evening = Evening("Ana", "Ben")
    ben = id_of(evening, "Ben")
    evening.send("Ben", c.Leave()).join("Cy")
    with refused("not_here"):
        evening.send("Ana", c.Remove(who=ben))
    assert evening.seat(1)["name"] == "Cy"
    assert not evening.send("Ana", c.Remove(who=id_of(evening, "Cy"))).seat(1)


def test_a_watcher_is_listed_chats_within_the_limit_and_can_be_removed():
    evening = playing("Ana", "Ben").join("Wes", watch=True, face=3)
    wes = id_of(evening, "Wes")
    assert evening["guests"] == {wes: {"name": "Wes", "face": 3}}
    for _ in range(5):
        evening.send("Wes", c.Say("go Ana"))
    assert evening["chat"]["5"] == {
        "who": wes,
        "name": "Wes",
        "text": "go Ana",
        "face": 3,
        "at": evening.now,
    }
    with refused("too_chatty"):
        evening.send("Wes", c.React("👍"))
    evening.send("Ana", c.Remove(who=wes))
    with refused("removed"):
        evening.join("Wes", watch=True)


def test_the_table_keeps_its_last_lines():
    evening = Evening("Ana")
    for number in range(50):
        evening.wait(2).send("Ana", c.Say(str(number)))
    assert [int(line["text"]) for line in evening["chat"].values()] == [
        *range(50 - Table.chat_lines, 50)
    ]


def test_twenty_watchers_do_not_keep_out_a_friend_who_wants_to_play():
    evening = playing("Ana", "Ben")
    for number in range(20):
        evening.join(f"W{number}", watch=True)
    with refused("too_many_watchers"):
        evening.join("Wes", watch=True)
    for number in range(20):
        evening.join(f"F{number}")
    assert evening.view("F0")["queued"]
    with refused("too_many_watchers"):
        evening.join("Cy")


def test_a_watcher_who_reconnects_keeps_their_place_in_the_queue_for_three_hours():
    evening = Evening("Ana", "Ben", turn_seconds=0).deal(["r1", "b1"]).join("Cy").join("Di")
    assert evening.drop("Cy").wait(3 * 3600 - 1).join("Cy").waiting == ["Cy", "Di"]
    (cy,) = (guest for guest in evening.drop("Cy")["guests"].values() if guest["name"] == "Cy")
    assert cy["leaves_at"] == evening.now + 3 * 3_600_000
    assert evening.wait(3 * 3600).join("Cy").waiting == ["Di", "Cy"]


def test_the_table_passes_to_friends_who_are_waiting_when_its_last_player_leaves():
    evening = playing("Ana", "easy").join("Cy").join("Wes", watch=True).send("Ana", c.Leave())
    view = evening.view("Cy")
    assert (view["phase"], view["host"], "start" in view["may"]) == ("lobby", view["you"], True)
    assert evening.send("Cy", c.Leave()).table.closed


def test_a_person_back_in_another_browser_gets_their_seat_when_the_table_agrees():
    evening = playing("Ana", "Ben").join("Ben", player="tablet")
    with refused("not_away"):
        evening.send("tablet", c.AskSeat(1))
    evening.drop("Ben").send("tablet", c.AskSeat(1))
    asker = id_of(evening, "tablet")
    with refused("not_seated"):
        evening.send("tablet", c.GiveSeat(asker))
    evening.send("Ana", c.GiveSeat(asker, agree=False))
    with refused("not_asked"):
        evening.send("Ana", c.GiveSeat(asker))
    evening.send("tablet", c.AskSeat(1)).send("Ana", c.GiveSeat(asker))
    assert evening.view("tablet")["hand"] == ["b1", "b2"]
    assert (evening.seat(1)["name"], evening.seat(1).get("away")) == ("Ben", None)


def test_a_seat_is_not_given_away_once_its_player_is_back():
    evening = playing("Ana", "Ben").drop("Ben").join("Eve").send("Eve", c.AskSeat(1)).join("Ben")
    assert "asks_for" not in evening["guests"][id_of(evening, "Eve")]
    with refused("not_asked"):
        evening.send("Ana", c.GiveSeat(id_of(evening, "Eve")))


def test_a_new_name_and_face_show_at_once_even_on_a_result():
    evening = Evening("Ana", "Ben", target=0).deal(["r1", "b1"]).play("Ana", "r1")
    evening.send("Ben", c.Rename("Аna", 7))
    assert (evening.seat(1)["name"], evening.seat(1)["face"]) == ("Аna 2", 7)
    assert (evening["result"]["names"]["1"], evening.view("Ben")["hand"]) == ("Аna 2", ["b1"])
    entries = len(evening.log)
    assert len(evening.send("Ben", c.Rename("Аna", 7)).log) == entries
    with refused("bad_name"):
        evening.send("Ben", c.Rename(" "))


def test_a_stand_in_does_not_carry_over_into_the_next_match():
    evening = playing("Ana", "Ben").wait(80)
    assert evening.seat(0)["stand_in"]
    evening.send("Ana", c.Start(restart=True))
    assert not any(who.stand_in or who.time_outs for who in evening.table.occupied.values())
