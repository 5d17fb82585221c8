from playwright.async_api import expect

from server.operator import overview
from tests.browser.test_screens import AXE, VIOLATIONS
from tests.support.pages import DESKTOP
from tests.support.saved import evening_of


async def test_a_player_mutes_and_reports_and_the_operator_bans_and_sends_a_notice(
    sit, visit, monkeypatch
):
    monkeypatch.setattr(overview, "SAMPLE_SECONDS", 0.5)
    ana = await sit(evening_of("Ana", "Ben"), settings={"operator_password": "open sesame"})
    ben = await ana.friend("Ben")
    await ben.do("say", text="<b>you stink</b>")
    await ana.menu("Players")
    await ana.press(ana.page.get_by_role("button", name="Mute or report"))
    await ana.page.get_by_label("Hide their chat").check()
    await ana.press("Report")
    await ana.press(ana("dialog:last-of-type .main"))
    await ana.sees("The report has been sent")
    await ana.close_dialogs()
    await ana.press("Chat")
    await expect(ana(".lines li")).to_have_count(0)

    operator = await visit(f"http://127.0.0.1:{ana.lobby.port}/operator", DESKTOP)
    for password, told in [
        ("guess", "That is not the password"),
        ("open sesame", "<b>you stink</b>"),
    ]:
        await operator.page.get_by_label("Password").fill(password)
        await operator.press("Enter")
        await operator.sees(told)
    await operator.sees("Tables and clubs (1)")
    await operator.page.evaluate(AXE.read_text())
    assert await operator.page.evaluate(VIOLATIONS) == []
    await operator.press(operator.button("Ban Ben").first)
    await operator.press("Yes")
    await expect(ana(".chairs bdi")).to_have_text(["Ana"])
    await operator.page.get_by_label("A notice to everyone").fill("Back in five")
    for label in ("Send", "Yes"):
        await operator.press(label)
    await ana.sees("Back in five", ".from-operator")


async def test_a_site_has_its_name_its_privacy_page_and_open_tables(serve, visit):
    lobby = await serve(
        site_name="Oak School",
        contact="office@oak.test",
        open_tables=True,
        leaderboard=False,
        replay_days=2,
    )
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?privacy")
    for text in ("for 2 days", "office@oak.test"):
        await ana.sees(text, "dialog")
    await ana.close_dialogs()
    await expect(ana.page).to_have_title("Oak School")
    await expect(ana.button("Leaderboard")).to_have_count(0)
    await ana.press("Play with whoever is here")
    await ana.sees("Looking for players")
    for name in ("Ben", "Cy", "Di"):
        await lobby.enter("find_table", name=name)
    await expect(ana(".hand button")).to_have_count(7)
    await ana.press("Chat")
    await expect(ana.page.get_by_label("Message")).to_have_count(0)
