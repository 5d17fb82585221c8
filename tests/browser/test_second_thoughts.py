"""No single tap costs a match, and nothing that someone is reading closes by itself."""

import pytest
from playwright.async_api import expect

from server.game.table.facts import ClubFounded
from tests.server.features.clubs.test_clubs import gather, sit_down
from tests.support.saved import evening_of, token


async def test_split_asks_first(sit):
    evening = evening_of("Ana", "Ben", "Cy", "Di", turn_seconds=0)
    ana = await sit(evening.deal(["r1", "g1", "b1", "y1"]))
    await ana.friend("Eve")
    await ana.press("Split into two tables")
    await ana.sees("ends with no winner", "dialog")
    await ana.press("Cancel")
    assert ana.lobby.room.state.in_match
    await ana.press("Split into two tables")
    await ana.press(ana("dialog .main"))
    await ana.page.wait_for_url("**/?club=*")


@pytest.mark.parametrize(("target", "buttons"), [(500, 0), (0, 1)])
async def test_the_way_to_a_new_club_waits_for_the_end_of_the_match(sit, target, buttons):
    evening = evening_of("Ana", "Ben", target=target, turn_seconds=0).deal(["r1", "b9"])
    ana = await sit(evening.commit(lambda draft: draft.add(ClubFounded("A" * 16))))
    await ana.play("r1")
    await expect(ana.button("Review")).to_be_visible()
    await expect(ana.button("Go to your new club")).to_have_count(buttons)


async def test_a_review_outlasts_a_clubs_table_until_the_next_deal(serve, visit):
    lobby = await serve(result_seconds=600, bot_delay=0.01)
    (host,) = await gather([lobby], 1, token=token("Ana"))
    await host.do("set_rules", rules={"starting_hand": 3, "target": 0, "turn_seconds": 0})
    await host.do("seat_all", fill=True)
    ((seat,),) = await sit_down([lobby], [host])
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={host.club}", name="Ana")
    await ana.play_until(".result")
    await ana.settled()
    await ana.press("Review")
    await expect(ana(".review")).to_be_visible()
    await seat.send(type="ready")  # which closes the table, as the end of the podium would
    await expect(ana("main.club")).to_be_attached()
    await expect(ana("dialog[open] .review")).to_be_visible()
    await host.until(lambda view: not view["tables"])
    await host.do("seat_all", fill=True)
    await expect(ana(".review")).to_have_count(0)
