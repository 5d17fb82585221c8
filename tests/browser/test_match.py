import asyncio

import pytest
from playwright.async_api import expect

from protocol import commands as c
from server.game.table.facts import StandIn
from tests.support.pages import DESKTOP, PHONE
from tests.support.saved import CODE, evening_of

STILL = {"reduced_motion": "reduce"}  # a tap waits for its target to stop moving


@pytest.mark.parametrize("target", [120, pytest.param(250, marks=pytest.mark.soak)])
async def test_two_browsers_and_two_bots_finish_a_match_through_a_reload_and_a_kill(
    target, spawn, visit
):
    rules = f"localStorage['four-colors.1.rules'] = JSON.stringify({{target: {target}}})"
    server = await spawn(
        "--bot-delay", 0, "--call-seconds", 1, "--result-seconds", 600, "--unlimited"
    )
    ana = await visit(f"http://127.0.0.1:{server.port}/", DESKTOP, script=rules, **STILL)
    ben = await visit(await ana.host("Ana"), PHONE, **STILL)
    await ben.give_name("Ben")
    await ana.sees("Ben", ".chairs")
    await ana.press("Start")

    await ana.play_until(".table:not(.mine)")
    await ben.page.reload()
    await expect(ben(".seat.near")).to_contain_text("Ben")
    await expect(ana(".mine").or_(ana('[data-seat="1"][aria-current="true"]'))).to_be_visible()
    await expect(ana(".call[data-urgent]")).to_have_count(0)
    await expect(ben(".top")).to_have_attribute(
        "aria-label", await ana(".top").get_attribute("aria-label")
    )

    await server.kill()
    for player in (ana, ben):
        await player.sees("Reconnecting", ".banner")
    before = [await player.position() for player in (ana, ben)]
    await server.start()
    for player in (ana, ben):
        await expect(player(".banner")).to_be_empty()
    assert [await player.position() for player in (ana, ben)] == before

    await asyncio.gather(ana.play_until(".result.final"), ben.play_until(".result.final"))
    scores = [await player(".total b").all_text_contents() for player in (ana, ben)]
    assert scores[0] == scores[1]
    assert int(scores[0][0].split()[0]) >= target
    for player in (ana, ben):
        await player.settled()
        await player.press("Play again")
    await ben.sees("Round 1", "h1")


async def test_a_dead_link_says_so_and_offers_a_new_table(serve, visit):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/?table=AAAAAAAAAA")
    await ana.sees("This table is gone")
    await ana.press("New table")
    await ana.give_name("Ana")
    await ana.sees("Ana", ".chairs")


async def test_the_host_sets_up_the_table_and_removes_a_player(sit, visit):
    ana = await sit(evening_of("Ana"), DESKTOP)
    await ana.press(ana.button("Add bot").nth(1))
    await ana.press(ana(".chair.far button:has(.bot)"))
    await ana.page.get_by_label("Level of").select_option("hard")
    await ana.sees("Hard bot", ".chair.far")
    await ana.close_dialogs()
    await ana.press("Customize")
    await ana.press(ana("summary"))
    await ana.page.get_by_label("Cards dealt").fill("5")
    await ana.page.keyboard.press("Tab")
    ben = await visit(ana.page.url)
    await ben.give_name("Ben")
    await ben.sees("Custom rules", ".presets")
    await ben.press("House rules")
    await expect(
        ben(
            ".rule",
        ).filter(has_text="Cards dealt")
    ).to_contain_text("5")
    await ana.close_dialogs()
    await ana.menu("Players")
    await ana.press(ana.page.get_by_role("button", name="Remove").first)
    await ana.press("Remove")
    await ben.sees("You were removed")


async def test_a_latecomer_watches_and_is_dealt_in(sit, visit):
    ana = await sit(evening_of("Ana", "easy").deal(["r1", "b9"]))
    cy = await visit(ana.page.url)
    await cy.give_name("Cy")
    await cy.sees("You will join when", ".notice")
    await ana.play("r1")
    await ana.press("Next round")
    await expect(cy(".hand button")).not_to_have_count(0)


async def test_a_player_takes_the_seat_back_from_a_stand_in(sit):
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=0).deal(["g1 g2", "y1"], pile="b9"))
    await ana.lobby.room.submit(lambda draft: draft.add(StandIn(0, True)))
    await ana.press("I’m back")
    await expect(ana(".notice")).to_be_hidden()


async def test_the_others_see_an_absence_coming_and_can_wait_longer(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["g1", "y1"]), settings={"away_seconds": 100})
    wes = await ana.lobby.join(CODE, "Wes", watch=True)
    first = wes.view["seats"]["1"]["leaves_at"]
    await ana.sees("is away, and leaves in 1:", ".notice")
    await ana.press("Wait longer")
    await wes.until(lambda view: view["seats"]["1"]["leaves_at"] > first)


async def test_leaving_asks_first(sit):
    ana = await sit(evening_of("Ana", "Ben").send("Ana", c.Start()))
    ben = await ana.friend("Ben")
    await ana.menu("Leave the table")
    await ana.press("Cancel")
    await ana.menu("Leave the table")
    assert await ben.sync() == []
    await ana.press("Leave")
    await ben.until(lambda view: view["phase"] == "match_over")
    await expect(ana.button("Play with friends")).to_be_visible()


async def test_a_newcomer_in_the_winners_seat_is_not_told_that_they_won(sit, visit):
    evening = evening_of("Ana", "easy", "easy", "hard", target=0).deal(
        ["b1", "b2", "b4", "r1"], lead=3
    )
    ana = await sit(evening.under_way().wait(10))
    ben = await visit(ana.page.url)
    await ben.give_name("Ben")
    await ben.sees("Zig", ".result h2, .last-result")
