import pytest

from protocol import commands as c
from server.table import for_a_club
from server.table.for_a_club import Claim
from tests.support.positions import refused
from tests.support.tables import Evening


def seated(*names, **rules):
    claims = [Claim(1, name, name, None) for name in names]
    return Evening(**rules).commit(
        lambda draft: for_a_club.open_for(draft, "club", claims, True, False)
    )


def test_no_clock_runs_against_a_member_who_has_yet_to_arrive():
    evening = seated("Ana", "Ben", turn_seconds=5).join("Ben").wait(19)
    assert (evening["step"], evening["deadline"]) == (1, None)
    assert evening.join("Ana")["deadline"] == evening.now + 5000


@pytest.mark.parametrize(("arrived", "seconds"), [(False, 20), (True, 60)])
def test_a_bot_stands_in_for_someone_who_has_wandered_off_even_with_no_clock(arrived, seconds):
    evening = seated("Ana", "Ben", turn_seconds=0).join("Ben")
    if arrived:
        evening.join("Ana").drop("Ana")
    assert not evening.wait(seconds - 1).seat(0).get("stand_in")
    assert evening.wait(1).seat(0)["stand_in"]


def test_only_the_club_gives_out_seats_and_a_claim_counts_once():
    evening = seated("Ana", "Ben").join("Ana").join("Eve")
    for name, command in [("Eve", c.Sit()), ("Ana", c.Start(restart=True)), ("Ana", c.Remove(1))]:
        with refused("club_table"):
            evening.send(name, command)
    for _ in range(2):
        evening.commit(lambda draft: for_a_club.honour(draft, [Claim(2, "Cy", "Cy", 3)]))
    assert evening.join("Cy", watch=True)["waiting"] == ["Cy"]


def test_the_table_closes_after_its_match():
    evening = seated("Ana", "Ben", target=0).join("Ana").deal(["r1", "b1"]).play("Ana", "r1")
    assert evening.send("Ana", c.Ready()).wait(0).table.closed
