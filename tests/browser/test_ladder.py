"""The ladder's path, its stars, and the faces that it earns."""

from playwright.async_api import expect

from engine import facts as f
from protocol.review import Choice
from tests.support.ladder import give_stars
from tests.support.saved import token
from tools.ladder_players import CAREFUL, attempt, stars

ANA = token("Ana")


async def win_three_stars(lobby, page, place):
    """Make a careful player's moves from a second socket, as another tab could."""
    table = next(table for one in CAREFUL if stars(table := attempt(place, one)) == 3)
    tab = await lobby.join(page.url.partition("table=")[2], name="Ana", token=ANA)
    for move in table.round.history:
        if isinstance(move, f.Move) and move.seat == 0:
            await tab.until(lambda view: view.get("turn") == 0)
            played = isinstance(move, f.Play)
            fields = {"card": move.card, "color": move.color, "call": True} if played else {}
            await tab.do(Choice.of(move).move, step=tab.view["step"], **fields)


async def test_the_last_star_earns_a_face_that_a_friend_sees(serve, visit):
    lobby = await serve(bot_delay=0)
    await give_stars(lobby, ANA, [1, *[3] * 11])
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", name="Ana", reduced_motion="reduce")
    await ana.press(ana("button:has-text('The ladder')"))
    await ana.sees("You have climbed the ladder!", "dialog:has(.celebration)")
    await ana.page.keyboard.press("Escape")
    await ana.sees("Stars: 34 of 36", "dialog:has(.ladder)")
    await expect(ana(".prizes button:disabled")).to_have_count(1)
    await ana.press(ana(".ladder button").first)
    await ana.sees("And never draw a card.", "dialog:has(.cast)")
    await ana.press("Deal")
    await ana.sees("The ladder · Step 1", ".bar h1")
    friend = await lobby.join(ana.page.url.partition("table=")[2], watch=True)

    await win_three_stars(lobby, ana.page, 1)
    await expect(ana(".stars-won .stars .won")).to_have_count(3)
    await ana.sees("Every star is yours!", "dialog")
    await ana.press("Wear it")
    await friend.until(lambda view: view["seats"]["0"].get("face") == 257)
    await expect(ana('.table [data-face="unicorn"]').first).to_be_attached()


async def test_the_teams_step_names_the_partner(serve, visit):
    lobby = await serve()
    await give_stars(lobby, ANA, [1] * 4)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", name="Ana", reduced_motion="reduce")
    await ana.press(ana("button:has-text('The ladder')"))
    await ana.press(ana(".ladder [aria-current=step]"))
    await ana.sees("Pip is your partner", "dialog:has(.cast)")
    await ana.press("Deal")
    await ana.sees("The ladder · Step 5", ".bar h1")
    seats = (await lobby.join(ana.page.url.partition("table=")[2], watch=True)).view["seats"]
    assert (seats["2"]["name"], seats["2"].get("team")) == ("Pip", seats["0"].get("team"))


async def test_a_face_above_the_animals_keeps_the_one_that_it_had(serve, visit):
    lobby = await serve()
    host = await lobby.create(name="Ben", face=24)
    await lobby.join(host.table, name="Cy", face=255)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?table={host.table}")
    for animal in ("cat", "chick"):
        await expect(ana(f'[data-face="{animal}"]').first).to_be_attached()
