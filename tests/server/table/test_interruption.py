"""A game waits for the people whom the server's own link has cut off."""

import pytest

from protocol import commands as c
from server.table import presence
from tests.support.tables import Evening


def cut_off():
    evening = Evening("Ana", "Ben", "Cy", turn_seconds=30)
    evening.deal(["r1 r2 r3", "g1 g2 g3", "b1 b2 b3"], top="r9", lead=1)
    return evening.commit(presence.interrupt).drop("Ben", "Cy")


def test_nobody_loses_a_turn_or_a_seat_while_it_waits():
    evening = cut_off()
    before = evening.view("Ana")
    assert (before["cut_off"], before["held"], "deadline" in before) == (True, True, False)
    assert not any("leaves_at" in seat for seat in before["seats"].values())
    assert evening.wait(599).view("Ana") == before


@pytest.mark.parametrize(
    "ending",
    [
        lambda evening: evening.join("Ben").join("Cy"),
        lambda evening: evening.join("Ben").send("Ana", c.Remove(seat=2)),
        lambda evening: evening.send("Ana", c.Hold(False)),
        lambda evening: evening.wait(200),
    ],
)
def test_the_turn_starts_afresh_when_the_wait_ends(ending):
    evening = ending(cut_off().wait(400))
    view = evening.view("Ana")
    assert ("cut_off" in view, view["turn"], view["deadline"]) == (False, 1, evening.now + 30_000)
    assert "cut_off" not in evening.drop("Ben").view("Ana")


def test_a_table_that_has_lost_nobody_plays_on():
    evening = cut_off().join("Ben").join("Cy").commit(presence.interrupt)
    assert evening.wait(31).view("Ana")["turn"] == 2
