"""The view says what comes next, so that a page need not know what kind of table it is at."""

import pytest

from protocol import commands as c
from protocol.view import Daily
from server.game.table.ladder import LADDER
from server.game.table.state import ClubLink
from tests.support.tables import Evening


def won_by_ana(*others, **kind):
    evening = Evening("Ana", *others, target=0).deal(["r1", "b9"], top="r5", lead=0)
    assert "onward" not in evening.view("Ana")
    evening.play("Ana", "r1")
    for name, value in kind.items():
        setattr(evening.table, name, value)
    return evening


def test_among_friends_everyone_seated_is_asked_about_a_rematch():
    evening = won_by_ana("Ben").join("Zoe", watch=True)
    views = [evening.view(name) for name in ("Ana", "Ben", "Zoe")]
    assert [view["onward"] for view in views] == ["rematch", "rematch", "lobby"]
    assert [view["offers"] for view in views[:2]] == [
        ["players", "lobby", "make_club"],
        ["players"],
    ]


def test_a_solo_game_waits_and_is_given_up_once_it_is_over():
    playing = Evening("Ana", "easy").send("Ana", c.Start())
    assert playing.view("Ana")["offers"] == ["players", "home", "hold", "hints"]
    assert won_by_ana("easy").view("Ana")["offers"] == ["players", "home", "hold", "leave"]


@pytest.mark.parametrize(
    ("kind", "winner", "loser"),
    [
        ({"open": True}, "find_table", "find_table"),
        ({"club_link": ClubLink("club-AEFHK23456")}, "club", "club"),
        ({"daily": Daily("2027-01-02", 1)}, "share", "try_again"),
        ({"challenge": 1}, "next_step", "try_again"),
        ({"challenge": len(LADDER)}, "ladder", "try_again"),
    ],
)
def test_each_kind_of_table_leads_on_in_its_own_way(kind, winner, loser):
    evening = won_by_ana("Ben", **kind)
    assert [evening.view(name)["onward"] for name in ("Ana", "Ben")] == [winner, loser]


def test_only_those_whom_a_club_seated_are_told_which_club():
    evening = won_by_ana("Ben", club_link=ClubLink("club-AEFHK23456")).join("Zoe", watch=True)
    told = [evening.view(name).get("club") for name in ("Ana", "Zoe", "nobody")]
    assert told == ["AEFHK23456", None, None]
