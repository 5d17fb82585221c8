"""Players who pass one device between them."""

import pytest

from protocol import commands as c
from tests.server.game.table.test_giving_up import record_of
from tests.support.tables import Evening

HANDS = ["r1 r2 r4", "r5 r6 r7", "r8 r9 g1"]


def family(**devices):
    evening = Evening()
    for name, device in devices.items():
        evening.join(name, device=device)
    return evening


def test_passing_the_device_costs_no_time_and_picking_it_up_again_gains_none():
    evening = family(Ana="tablet", Ben="tablet", Cy="phone").deal(HANDS).play("Ana", "r1")
    assert evening.wait(29).send("Ben", c.PickUp())["deadline"] == evening.now + 25_000
    assert evening.wait(20).send("Ben", c.PickUp())["deadline"] == evening.now + 5000
    assert evening.play("Ben", "r5")["deadline"] == evening.now + 25_000


def test_a_device_that_never_reaches_its_player_holds_the_others_up_for_half_a_minute_more():
    evening = family(Ana="tablet", Ben="tablet").deal(HANDS[:2])
    assert (evening.send("Ben", c.PickUp()).wait(54.9)["turn"], evening.wait(0.1)["turn"]) == (0, 1)


@pytest.mark.parametrize(
    ("cys", "counts"), [("tablet", False), ("phone", True), ("", True)], ids=["same", "own", "none"]
)
def test_a_round_is_between_people_unless_they_all_share_one_device(cys, counts):
    evening = family(Ana="tablet", Ben="tablet", Cy=cys).deal(["r1", "b1", "g1"])
    assert record_of(evening, "Ana", c.Play(evening.table.step, "r1"))[1] is counts


def test_a_device_is_never_shown_and_is_stored_only_as_a_hash():
    evening = family(Ana="tablet", Ben="tablet")
    assert evening.table.who(0).device not in repr(evening.view("Ana"))
    assert "tablet" not in repr(evening.log)
