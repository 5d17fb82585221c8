from playwright.async_api import expect

from tests.support.pages import DESKTOP


async def test_a_family_of_six_takes_turns_ends_on_time_and_splits(serve, visit):
    lobby = await serve(result_seconds=600)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", reduced_motion="reduce")
    await ana.host("Ana")
    link = ana.page.url
    code = link.rpartition("=")[2]
    gran, *_ = [await lobby.join(code, name) for name in ("Gran", "Ben", "Cy")]
    await ana.sees("Cy", ".chairs")
    await expect(ana(".seat-offer")).to_be_hidden()
    await lobby.join(code, "Di")
    eve = await visit(link, DESKTOP, reduced_motion="reduce")
    await eve.give_name("Eve")
    await eve.sees("You will join when")
    await ana.press("Take turns")
    await expect(ana(".seat-offer")).to_be_hidden()

    await ana.menu("Players")
    await ana.press(ana.page.get_by_role("button", name="Time for \u2068Gran"))
    await ana.press("Double time")
    await ana.sees("Double time", ".players")
    await ana.close_dialogs()
    await ana.press("Customize")
    await ana.page.get_by_label("Time limit in minutes").fill("1")
    await ana.page.keyboard.press("Tab")
    await gran.until(lambda view: view["rules"]["match_seconds"] == 60)
    await ana.close_dialogs()
    await ana.page.keyboard.press("n")
    for person in (ana, eve):
        await expect(person(".match-clock[data-last]")).to_be_visible()
    await eve.sees("Playing in the next match", ".notice")

    await ana.settled()
    await ana.press("Draw")  # a match in which nobody has moved has no podium
    await ana.menu("Finish now")
    await ana.press(ana("dialog .main"))
    await gran.until(lambda view: "result" in view)
    early = gran.view["result"].get("early")  # on a slow machine the limit may come first
    await eve.sees("The match was ended early." if early else "Time is up.", ".result")
    await expect(eve(".result .main")).to_have_text("Back to the table")
    await expect(eve(".podium li")).to_have_count(4)
    await expect(eve(".match-clock")).to_be_hidden()
    await ana.settled()
    for label in ("Play again", "Start now"):
        await ana.press(label)
    await expect(eve(".hand button").first).to_be_visible()

    await ana.menu("Players", "Split into two tables", "Split now")
    for person in (ana, eve):
        await person.page.wait_for_url("**/?club=*")
        await expect(person(".hand button").first).to_be_visible()
    late = await visit(link)
    await late.give_name("Flo")
    await late.sees("Flo", ".club")
