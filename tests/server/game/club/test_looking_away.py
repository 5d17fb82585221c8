"""In a club, a sleeping phone keeps its place in a seating, and a stand-in earns it nothing."""

import pytest

from protocol import commands as c
from protocol.club import Sitter
from server.game.club import tables
from tests.support.clubs import GameNight

THREE = ("Ana", "Ben", "Cy")


def seated(night):
    return sorted(name for names in night.seatings.values() for name in names)


def test_a_member_whose_phone_has_just_slept_is_seated_with_a_stand_in():
    night = GameNight(*THREE).drop("Cy")
    assert night.view()["members"]["m3"]["seated_until"] == night.now + 300_000
    (table,) = night.send("Ana", c.SeatAll()).club.tables.values()
    assert {claim.name: claim.away for claim in tables.claims(night.club, table)} == {
        "Ana": False,
        "Ben": False,
        "Cy": True,
    }


def test_nobody_is_seated_who_has_gone_home_has_been_away_for_long_or_is_left_out():
    for night, without_absent in (
        (GameNight(*THREE).go_home("Cy"), False),
        (GameNight(*THREE).drop("Cy").wait(days=300 / 86_400), False),
        (GameNight(*THREE).drop("Cy"), True),
    ):
        assert seated(night.send("Ana", c.SeatAll(without_absent=without_absent))) == ["Ana", "Ben"]
        assert seated(night.finish().join("Cy").send("Ana", c.SeatAll())) == [*THREE]


def test_no_table_is_opened_for_stand_ins_alone():
    others = [f"Member {number}" for number in range(7)]
    night = GameNight("Ana", *others).drop(*others).send("Ana", c.SeatAll())
    assert [len(names) for names in night.seatings.values()] == [4]


def test_two_who_are_asleep_are_not_given_a_table_of_their_own():
    for seed in range(30):
        night = GameNight(*THREE, "Di", "Ed", seed=seed).drop("Di", "Ed").send("Ana", c.SeatAll())
        assert seated(night) == [*THREE, "Di", "Ed"]


@pytest.mark.parametrize("how", [{"left": True}, {"no_turn": True, "place": 2}])
def test_nobody_is_champion_by_walking_out_of_the_final_or_never_moving_in_it(how):
    night = GameNight("Ana", "Ben").send("Ana", c.SetTournament(1)).send("Ana", c.SeatAll())
    (code,) = night.finish().send("Ana", c.SeatAll()).seatings
    first = Sitter("", 0, "Ana", place=1, stood_in=True)
    view = night.report(code, first, Sitter("", 0, "Ben", **how), over=True).view()
    assert ("champions" in view, "tournament" in view) == (False, True)


def test_a_stand_ins_match_earns_no_standing_no_place_in_the_final_and_no_title():
    def play_out(idle):
        (code,) = night.seatings
        order = sorted(night.seatings[code], key=lambda name: (name != idle, name))
        results = (
            Sitter("", 50, name, place=place, stood_in=name == idle)
            for place, name in enumerate(order, 1)
        )
        return night.report(code, *results, over=True)

    night = GameNight(*THREE).send("Ana", c.SetTournament(1)).send("Ana", c.SeatAll())
    assert set(play_out("Cy").view()["standings"]) == {"m1", "m2"}
    assert seated(night.send("Ana", c.SeatAll())) == ["Ana", "Ben"]
    assert [one["name"] for one in play_out("Ana").view()["champions"]] == ["Ben"]
