"""History holds ids, so a roster's one row decides how a person is shown everywhere."""

import pytest
from msgspec import structs

from protocol import commands as c
from server.game.club import changes as club_changes
from server.game.club.kind import CLUB_LOG
from server.game.roster import changes
from server.game.roster.identity import Identity
from server.game.table import loans
from server.game.table.log import TABLE_LOG
from tests.support.clubs import GameNight
from tests.support.tables import Evening


def a_table():
    """Quetzal has spoken, and has won the match."""
    evening = Evening("Quetzal", "Ben", target=0, last_call="off").send("Quetzal", c.Say("Hi"))
    return evening.deal(["r1", "g1 g2"], top="r9").play("Quetzal", "r1")


def a_club():
    """Quetzal has spoken, and has won a tournament."""
    night = GameNight("Ben", "Quetzal").send("Quetzal", c.Say("Hi")).send("Ben", c.SetTournament(1))
    return night.send("Ben", c.SeatAll()).finish().send("Ben", c.SeatAll()).finish()


def follow(place, who):
    in_place = loans.follow if type(place) is Evening else club_changes.follow
    place.commit(lambda draft: in_place(draft, who))
    return place.commit(lambda draft: changes.follow_in_history(draft, who))


def stored(place, entries):
    return (TABLE_LOG if type(place) is Evening else CLUB_LOG).encode(entries)


@pytest.fixture(params=[a_table, a_club])
def place(request):
    return request.param()


@pytest.mark.parametrize("has_left", [False, True])
def test_a_rename_stores_the_name_once_and_every_view_follows(place, has_left):
    if has_left:
        place.send("Quetzal", c.Leave())
    before, length = repr(place.view()), len(place.log)
    follow(place, Identity("Quetzal", "Xochitl"))
    assert before.count("Quetzal") >= 2
    assert repr(place.view()) == before.replace("Quetzal", "Xochitl")
    assert stored(place, place.log[length:]).count(b"Xochitl") == 1


def test_a_ban_hides_the_name_until_it_is_lifted(place):
    follow(place, Identity("Quetzal", out="banned"))
    assert "Quetzal" not in repr(place.view())
    assert "Quetzal" in repr(follow(place, Identity("Quetzal", "Quetzal")).view())


def test_an_erasure_takes_a_persons_own_row_and_leaves_a_namesakes(place):
    place.send("Quetzal", c.Leave()).send("Ben", c.Rename("Quetzal")).send("Ben", c.Say("Me too"))
    view = follow(place, Identity("Quetzal", out="erased")).view()
    assert [(line["name"], line["text"]) for line in view["chat"].values()] == [
        ("Quetzal", "Me too")
    ]
    assert place.log[-1].checkpoint.roster.former == {}


def test_the_rows_of_the_gone_are_bounded_and_outlast_every_entry_that_names_them(place):
    place.send("Quetzal", c.Leave())
    for number in range(150):
        place.join(f"Guest {number}.").send(f"Guest {number}.", c.Leave())
        start = max(n for n, entry in enumerate(place.log) if entry.checkpoint)
        roster = (TABLE_LOG if type(place) is Evening else CLUB_LOG).load(place.log[start:]).roster
        log = stored(place, place.log[start:]).decode()
        named = {f"Guest {n}." for n in range(number + 1) if f'"name":"Guest {n}."' in log}
        assert named <= set(roster.mentioned)
        assert len(roster.former) < 40
    assert "Quetzal" in repr(place.view()["chat"])


def test_a_person_keeps_their_whole_row_between_a_seat_and_the_queue():
    evening = Evening("Ana", "Ben", "Cy").send("Ben", c.Say("Hi"))
    evening.send("Ana", c.GiveTime(evening.table.id_for("Ben"), "double")).drop("Ben")
    before = evening.table.person("Ben")
    assert evening.send("Ana", c.Start(without_absent=True)).waiting == ["Ben"]
    assert evening.table.person("Ben") == structs.replace(before, excused=True)
