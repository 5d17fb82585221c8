"""Seatings in which some members share a device, or the host arranges the tables."""

from itertools import chain
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol import commands as c
from server.game.club import parties, tables
from server.game.roster import presence
from tests.support.clubs import GameNight
from tests.support.positions import refused

SIX = ("Ana", "Ben", "Cy", "Di", "Ed", "Flo")


def family():
    night = GameNight(*SIX)
    for name, device in {"Ana": "a", "Ben": "a", "Cy": "c", "Di": "c", "Ed": "e"}.items():
        night.commit(lambda draft, n=name, d=device: presence.note_device(draft, n, d))
    return night


@given(st.lists(st.integers(1, 4), min_size=1, max_size=20), st.integers(0, 99))
def test_everyone_is_seated_once_with_their_party_and_no_two_tables_could_be_one(sizes, seed):
    together = [[f"{party}.{one}" for one in range(size)] for party, size in enumerate(sizes)]
    seating = parties.seat(together, (), {}, Random(seed))
    assert sorted(chain(*seating)) == sorted(chain(*together))
    assert all(any(set(party) <= set(table) for table in seating) for party in together)
    counts = sorted(map(len, seating))
    assert 1 <= counts[0] <= counts[-1] <= 4
    assert len(counts) < 2 or counts[0] + counts[1] > 4


def test_five_on_one_device_are_two_parties_and_those_who_name_none_share_none():
    devices = dict.fromkeys("abcde", "tablet") | {"f": "", "g": ""}
    assert sorted(map(len, parties.of(devices))) == [1, 1, 2, 3]


def test_a_family_of_six_on_four_devices_sits_evenly_and_mixes_as_far_as_it_can():
    night, with_ana = family(), []
    for _ in range(2):
        seatings = [set(names) for names in night.send("Ana", c.SeatAll()).seatings.values()]
        assert [len(names) for names in seatings] == [3, 3]
        assert all(({"Ana", "Ben"} <= names) != ({"Cy", "Di"} <= names) for names in seatings)
        with_ana += [name for names in seatings if "Ana" in names for name in names]
        claims = [tables.claims(night.club, table) for table in night.club.tables.values()]
        assert [len({claim.device for claim in each}) for each in claims] == [2, 2]
        night.finish()
    assert {"Ed", "Flo"} <= set(with_ana)


def test_the_host_arranges_tables_by_hand_and_the_rest_are_seated_as_usual():
    night = family().send("Ana", c.SeatAll(tables=(("m5", "m1", "m2"), ("m3", "m4"))))
    assert list(night.seatings.values()) == [["Ed", "Ana", "Ben"], ["Cy", "Di"], ["Flo"]]
    assert [table.fill for table in night.club.tables.values()] == [False, False, True]


@pytest.mark.parametrize(
    ("by_hand", "code"),
    [
        ((("m1", "m2"), ("m2", "m3")), "already_seated"),
        ((("m1", "m6"),), "not_here"),
        ((("m1", "m9"),), "not_here"),
    ],
)
def test_an_arrangement_names_only_those_who_are_free_and_each_once(by_hand, code):
    with refused(code):
        family().send("Flo", c.SitOut(True)).send("Ana", c.SeatAll(tables=by_hand))
