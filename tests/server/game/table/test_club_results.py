"""What a club is told of a match in which seats were empty or changed hands."""

from protocol import commands as c
from server.game.table import loans
from server.game.table.facts import ClubLinked
from tests.server.game.table.test_club_table import seated, status_after


def sitters(evening):
    status = status_after(evening, lambda draft: draft.add(ClubLinked(draft.table.club_link)))
    assert status.over
    return [(one.counts_for, one.won) for one in status.sitters]


def test_a_match_won_in_the_seat_of_someone_who_never_came_is_nobodys_win():
    evening = seated("Ana", "Ben", target=0).join("Ben").deal(["r1", "b1"], lead=1, pile="g9")
    assert sitters(evening.draw("Ben").wait(25)) == [(None, False), ("Ben", False)]


def test_a_leaver_who_is_given_another_seat_is_in_the_result_once():
    evening = seated("Ana", "Ben", "Cy", target=0).join("Ana").join("Ben").join("Cy")
    evening.drop("Ben").send("Cy", c.Leave())
    evening.commit(lambda draft: loans.hand_over(draft, "Ben", "Cy"))
    evening.deal(["r1", "b1"]).play("Ana", "r1")
    assert [member for member, _ in sitters(evening) if member] == ["Ana", "Cy"]
