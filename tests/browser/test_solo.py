"""Today's deal and the ladder, from the home page."""

from playwright.async_api import expect


async def follow_the_hints(lobby, page):
    """Play the page's round from a second socket, as another tab could."""
    token = await page.evaluate("JSON.parse(localStorage['four-colors.1.token'])")
    tab = await lobby.join(page.url.partition("table=")[2], token=token)
    while True:
        await tab.until(lambda view: "result" in view or view.get("turn") == view["you"])
        if "result" in tab.view:
            return
        await tab.do("hint")
        hint = tab.view["hint"]
        choice = {name: hint[name] for name in ("step", "card", "color") if name in hint}
        await tab.do(hint["move"], **choice)


async def test_the_days_deal_is_tried_again_won_and_shared_and_the_ladder_teaches(serve, visit):
    lobby = await serve(bot_delay=0)
    home = f"http://127.0.0.1:{lobby.port}/"
    ana = await visit(home, reduced_motion="reduce", permissions=["clipboard-read"])
    await ana.press("Today’s deal")
    await ana.sees("Try 1", "dialog")
    await ana.press("Deal")
    await ana.sees("Today’s deal · Try 1", ".bar h1")
    await ana.page.keyboard.press("n")
    await ana.press("Start again")
    await ana.sees("Try 2", ".bar h1")
    await ana.page.wait_for_selector('.draw[aria-disabled="false"]')
    await ana.page.keyboard.press("h")
    await ana.sees("will say that you used hints", "dialog")
    await ana.press("Show the hint")
    await follow_the_hints(lobby, ana.page)
    await ana.sees("Won on try 2, with hints · Streak: 1", ".result")
    await ana.settled()
    await ana("summary").focus()
    await ana.enter()
    await expect(ana(".result details")).to_have_attribute("open", "")
    await ana.press("Share")
    await ana.press(ana("dialog .main"))
    await ana.sees("Result copied.")
    shared = await ana.page.evaluate("navigator.clipboard.readText()")
    assert shared.splitlines()[1:] == ["🟥🟩", "Won on try 2, with hints", "Streak: 1", home]
    await ana.close_dialogs()
    await ana.press("Home")
    await expect(ana.button("Today’s deal Streak: 1")).to_be_visible()

    await ana.press("The ladder")
    await expect(ana(".ladder button:disabled")).to_have_count(11)
    await ana.press(ana(".ladder .main"))
    await ana.sees("The first with no cards wins.", "dialog:has(.cast)")
    await ana.press("Deal")
    await ana.sees("The ladder · Step 1", ".bar h1")
    await ana.menu("Home")
    await ana.press("Back to your game")
    await ana.sees("The ladder · Step 1", ".bar h1")
