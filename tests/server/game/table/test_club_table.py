import pytest

from protocol import commands as c
from server.game.table import club_table, commands
from server.game.table.club_table import Claim, Leaver
from server.game.table.state import ClubLink
from tests.support.positions import refused
from tests.support.tables import Evening


def seated(*names, **rules):
    claims = [Claim(1, name, name, None) for name in names]
    return Evening(**rules).commit(
        lambda draft: club_table.open_for(draft, ClubLink("club", 1), claims, True, False)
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
        evening.commit(lambda draft: club_table.follow(draft, 2, [Claim(2, "Cy", "Cy", 3)], []))
    assert evening.join("Cy", watch=True).waiting == ["Cy"]


def test_the_table_closes_after_its_match():
    evening = seated("Ana", "Ben", target=0).join("Ana").deal(["r1", "b1"]).play("Ana", "r1")
    assert evening.send("Ana", c.Ready()).wait(0).table.closed


def status_after(evening, decision):
    def deciding(draft):
        decision(draft)
        statuses.append(club_table.status(draft))

    statuses = []
    evening.commit(deciding)
    return statuses[0]


def test_a_member_left_alone_with_bots_has_no_hints_and_holds_the_table_only_for_a_while():
    evening = seated("Ana", teams=True).join("Ana")
    assert not {"hint", "set_pace"} & set(evening.view("Ana")["may"])
    assert not evening.send("Ana", c.Pause()).wait(600)["held"]


@pytest.mark.parametrize("removed", [True, False])
def test_whoever_leaves_the_club_is_out_of_its_match_at_once(removed):
    evening = seated("Ana", "Ben", "Cy").join("Ana").join("Ben")
    evening.commit(lambda draft: club_table.follow(draft, 2, [], [Leaver(2, "Ben", removed)]))
    with refused("not_seated"):
        evening.send("Ben", c.Say("still here"))


def test_walking_out_of_a_match_of_two_is_last_place_and_nobodys_win():
    evening = seated("Ana", "Ben").join("Ana").join("Ben").under_way()
    status = status_after(evening, lambda draft: commands.obey(draft, "Ben", c.Leave()))
    assert status.over
    assert [(s.counts_for, s.won, s.place, s.left) for s in status.sitters] == [
        ("Ana", False, 1, False),
        ("Ben", False, 0, True),
    ]


def test_a_latecomer_does_not_revive_a_table_whose_players_leave_the_podium():
    evening = seated("Ana", "Ben", target=0).join("Ana").join("Ben").deal(["r1", "b1"])
    evening.commit(lambda draft: club_table.follow(draft, 2, [Claim(2, "Cy", "Cy", 3)], []))
    evening.join("Cy").play("Ana", "r1").send("Ana", c.Leave()).send("Ben", c.Leave())
    assert evening.table.closed
