"""Someone who was vouched for cannot make a loss final through a tournament or a new club."""

import pytest

from protocol import commands as c
from server.game.club import founding
from server.game.club.state import FOUNDER
from server.game.table import loans
from tests.support.clubs import GameNight
from tests.support.positions import refused
from tests.support.tables import Evening


def in_a_tournament(seatings=3, seconds=None):
    """One seating has been played. Ben is a co-host, and Eve has been taken for Ana, the host."""
    night = GameNight("Ana", "Ben", "Cy").send("Ana", c.SetRole("m2", "cohost"))
    night.send("Ana", c.SetTournament(seatings, seconds))
    if not seconds:
        night.send("Ana", c.SeatAll())
    return night.finish().drop("Ana").vouch("Ben", "Eve", "Ana")


@pytest.mark.parametrize("seatings", [0, 5])
def test_a_tournament_that_a_borrower_called_off_or_replaced_comes_back(seatings):
    night = in_a_tournament()
    before = night.club.tournament
    assert len(before.entrants) == 3
    night.send("Eve", c.SetTournament(seatings)).join("Ana")
    assert night.club.tournament == before


def test_no_later_tournament_gets_the_number_of_the_one_that_was_undone():
    night = in_a_tournament().send("Eve", c.SetTournament(5))
    undone = night.club.tournament.number
    night.join("Ana").send("Ana", c.SetTournament(2))
    assert night.club.tournament.number > undone


def test_what_was_played_under_a_borrower_still_counts():
    night = in_a_tournament().send("Eve", c.SeatAll()).finish().join("Ana")
    assert night.club.tournament.seated == 2
    night = GameNight("Ana", "Ben").drop("Ana").vouch("Ben", "Eve", "Ana")
    assert night.send("Eve", c.SetTournament(4)).join("Ana").club.tournament.seatings == 4


def test_a_tournament_does_not_come_back_over_a_real_hosts_or_after_its_end():
    night = in_a_tournament().send("Eve", c.SetTournament(0)).send("Ben", c.SetTournament(7))
    assert night.join("Ana").club.tournament.seatings == 7
    night = in_a_tournament(seconds=600).send("Eve", c.SetTournament(0)).wait(1)
    assert night.join("Ana").club.tournament is None
    night = in_a_tournament(seatings=1).go_home("Ben", "Cy").send("Eve", c.SeatAll())
    assert night.club.last_tournament.champions
    assert night.join("Ana").club.tournament is None


@pytest.mark.parametrize("split", [True, False])
def test_a_borrowed_seat_becomes_a_borrowed_membership(split):
    evening = Evening("Ana", "Ben", "Cy", "Di").join("Ed").drop("Ana")
    evening.commit(lambda draft: loans.lend(draft, "Ana", "Eve")).join("Eve")
    table = evening.send("Eve", c.Rename("Eve")).send("Eve", c.Lock(True)).table
    night = GameNight().commit(
        lambda draft: founding.from_table(
            draft, table, founding.founders(table), "Eve", split=split
        )
    )
    with refused("not_allowed"):
        night.send("Eve", c.DeleteClub())
    club = night.send("Eve", c.Remove(who="m2")).join("Ana").club
    assert (club.id_of("Ana"), club.host, club.id_of("Eve")) == (FOUNDER, FOUNDER, None)
    assert sorted(club.names) == ["Ana", "Ben", "Cy", "Di", "Ed"]
