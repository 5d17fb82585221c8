import re

from playwright.async_api import expect

from server.features.operator import jobs
from tests.browser.test_screens import AXE, VIOLATIONS
from tests.support.pages import DESKTOP
from tests.support.saved import evening_of
from tests.support.sockets import eventually

BELOW_THE_NOTICE = """(selector) => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    return box(selector).top >= box(".from-operator").bottom - 1;
}"""


async def test_a_player_mutes_and_reports_and_the_operator_bans_and_sends_a_notice(
    sit, visit, monkeypatch
):
    monkeypatch.setattr(jobs, "SAMPLE_SECONDS", 0.5)
    ana = await sit(evening_of("Ana", "Ben"), settings={"operator_password": "open sesame"})
    ben = await ana.friend("Ben")
    await ben.do("say", text="<b>you stink</b>")
    await ana.menu("Players")
    await ana.press(ana.page.get_by_role("button", name="Mute or report"))
    await ana.pause()
    await ana.page.get_by_label("Hide their chat").check()
    await ana.sees("will see your name", "dialog:last-of-type")
    await ana.press("Report")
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
    await operator.sees("hides them", "dialog")
    await operator.press(operator("dialog .main"))
    await expect(ana(".chairs bdi")).to_have_text(["Ana"])
    await operator.sees(f"reported by Ana at table {ben.table}")
    await operator.press(operator.button(f"Close table {ben.table}").first)
    await operator.sees(f"Close table {ben.table}?", "dialog")
    for label in ("Cancel", "Dismiss report", "Dismiss"):
        await operator.press(label)
    await operator.sees("Reports (0)")
    await operator.sees("Tables and clubs (1)")

    async def order(field, text):
        await operator.page.get_by_label(field).fill(text)
        await operator.page.get_by_label(field).press("Enter")
        await operator.press(operator("dialog .main"))

    for field, text, told in [
        ("A player’s id", "0" * 32, "no player with that id"),
        ("A table’s or club’s link", "HXW4KYQ7XE", "Nothing was closed"),
        ("A table’s or club’s link", "?", "not the code or the link"),
    ]:
        await order(field, text)
        await operator.sees(told, ".toast")

    await ana.close_dialogs()
    notice = "The server restarts in five minutes. " * 4
    for covered in ("main", "dialog"):  # the second is a repeat
        await order("A notice to everyone", notice)
        await ana.sees(notice.strip(), ".from-operator")
        if covered == "dialog":
            await ana.menu("Settings")
            await expect(ana("dialog[aria-label=Settings]")).to_be_visible()
        await ana.page.wait_for_function(BELOW_THE_NOTICE, arg=covered)
        await ana.press(ana(".from-operator button"))
        await expect(ana(".from-operator")).to_be_empty()


async def test_a_notice_reaches_the_home_page_of_someone_who_has_never_played(serve, visit):
    lobby = await serve(operator_password="open sesame")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    operator = await lobby.connect()
    await operator.do("operate", password="open sesame", action="notice", subject="Back at six")
    await ana.sees("Back at six", ".from-operator")
    await ana.page.wait_for_function(BELOW_THE_NOTICE, arg=".me")


async def test_a_browser_that_is_too_old_is_told_so_in_its_language(serve, visit):
    lobby = await serve()
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    await ana.page.evaluate("""localStorage["four-colors.1.language"] = '"de"'""")
    await ana.page.add_init_script("delete window.CSSLayerBlockRule")
    await ana.page.reload(wait_until="commit")
    await expect(ana("body")).to_have_text(re.compile("^Dieser Browser ist zu alt.*98.$"))


async def test_the_operator_finds_a_club_and_closes_it(serve, visit):
    lobby = await serve(operator_password="open sesame")
    for title in ("Friday cards", "Friday lunch", "Oak School"):
        await lobby.enter("create_club", title=title, name="Ana")
    operator = await visit(f"http://127.0.0.1:{lobby.port}/operator")
    await operator.page.get_by_label("Password").fill("open sesame")
    await operator.press("Enter")
    await operator.sees("Latest clubs (3)")
    search = operator.page.get_by_role("searchbox")
    for text, told in [("chess", "No club matches."), ("friday", "Clubs found (2)")]:
        await search.fill(text)
        await operator.press("Find")
        await operator.sees(told)
    await operator.press(operator(".clubs").get_by_label(re.compile("Delete the club .*lunch")))
    await operator.press(operator("dialog .main"))
    await expect(operator(".clubs bdi")).to_have_text(["Friday cards"])
    await search.fill("")
    await operator.sees("Latest clubs (2)")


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
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Join")
    await ana.sees("Looking for players")
    for name in ("Ben", "Cy", "Di"):
        await lobby.enter("find_table", name=name)
    await expect(ana(".hand button")).to_have_count(7)
    await ana.press("Chat")
    await expect(ana.page.get_by_label("Message")).to_have_count(0)


async def test_the_operator_sees_how_the_back_ups_stand_and_players_how_long_they_last(
    serve, visit, tmp_path
):
    (tmp_path / "backups").write_text("a file in the folder's place")
    chosen = {"store": str(tmp_path / "t.db"), "backups_kept": 7, "operator_password": "sesame"}
    lobby = await serve(**chosen)
    schedule = lobby.service.node.store.backups
    await schedule.before_deleting()
    operator = await visit(f"http://127.0.0.1:{lobby.port}/operator", DESKTOP)
    await operator.page.get_by_label("Password").fill("sesame")
    await operator.press("Enter")
    await operator.sees("The latest back-up failed", ".hosting")
    size = re.compile(r"\d\.\d [MG]B")
    await expect(operator(".hosting dd")).to_have_text(["none yet", size, size, "unknown"])
    player = await visit(f"http://127.0.0.1:{lobby.port}/?privacy")
    await player.sees("That takes 7 days if the server is always on", "dialog")


async def test_the_operator_lets_back_someone_whom_nobody_else_can(serve, visit):
    lobby = await serve(operator_password="open sesame")
    old = await lobby.enter("create_club", title="Fridays", name="Ana Maria")
    await old.socket.close()
    await eventually(lambda: not lobby.service.node.rooms)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={old.club}")
    await ana.page.wait_for_selector(".pick-name button")
    await ana.page.evaluate(AXE.read_text())
    assert await ana.page.evaluate(VIOLATIONS) == []
    await ana.press(ana(".pick-name button"))
    await ana.press("Ask whoever runs this server")
    await ana.sees("Tell whoever runs this server")
    assert await ana.page.evaluate(own_name := "localStorage['four-colors.1.name']") in (None, '""')

    operator = await visit(f"http://127.0.0.1:{lobby.port}/operator", DESKTOP)
    await operator.page.get_by_label("Password").fill("open sesame")
    await operator.press("Enter")
    await operator.press("Vouch for Ana Maria")
    await operator.press(operator("dialog .main"))
    await expect(ana(".here .name")).to_have_text(["Ana Maria"])
    assert await ana.page.evaluate(own_name) == '"Ana Maria"'
    await expect(operator.button("Vouch for Ana Maria")).to_have_count(0)
