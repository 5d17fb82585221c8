import asyncio

from playwright.async_api import expect

from protocol import commands as c
from tests.support.pages import DESKTOP
from tests.support.programs import four_colors
from tests.support.rounds import credit
from tests.support.saved import evening_of

STOPWATCH = "now = 1000; performance.now = () => now"  # it moves when a test moves it


async def test_the_board_shows_your_rank_below_the_top_100_and_lets_you_go(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1", "b9"]))
    store = ana.lobby.service.node.store
    await credit(store, *((f"p{n}x", f"<i>P{n}", 500 - n) for n in range(120)))
    await ana.play("r1")
    await ana.page.wait_for_selector(".result")
    await ana.menu("Leaderboard")
    await ana.sees("Choose a name to be listed", ".board")
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Save name")
    await expect(ana("tr")).to_have_count(102)
    await ana.sees("<i>P0", "tr:nth-child(2)")
    await expect(ana('tr[aria-current="true"] td')).to_have_text(["121", "Ana", "1", "0", "9"])
    await expect(ana('tr[aria-current="true"]')).to_be_in_viewport()
    await ana.page.get_by_label("Rank by").select_option("wins")
    await expect(ana('tr[aria-current="true"] td').first).to_have_text("1")
    await ana.press("Take me off the board")
    await ana.press("Take me off")
    await expect(ana.button("Put me back on the board")).to_be_attached()
    await expect(ana("table")).not_to_contain_text("Ana")


async def test_a_replay_opens_from_the_result_steps_plays_and_downloads(sit, visit, tmp_path):
    evening = evening_of("Ana", "easy", "hard", starting_hand=3, turn_seconds=0, last_call="off")
    ana = await sit(evening.send("Ana", c.Start()))
    await ana.play_until(".result")
    await ana.menu("How to play", "Is the deal fair?")
    await ana.sees("does not prove that the server chose the order blindly", "dialog:last-of-type")
    sealed = await ana("dialog code").first.inner_text()
    link = await ana(".result a").evaluate("(a) => a.href")
    assert "table" not in link

    guest = await visit(link, script=STOPWATCH)
    await expect(guest(".hands .small")).to_have_count(9)
    await guest.press("Next move")
    await guest.sees("Move 1 of", ".log")
    await guest.press("Previous move")
    await guest.sees("The deal", ".log")
    await guest.press("Play")
    await guest.sees("Move 1 of", ".log")
    await guest.page.evaluate("now += 2000")
    await guest.sees("Move 2 of", ".log")
    await guest.press("Pause")
    await expect(guest.button("Play")).to_be_visible()
    await guest.press("Menu")
    async with guest.page.expect_download() as download:
        await guest.press(guest.page.get_by_role("link", name="Download this replay"))
    await (await download.value).save_as(tmp_path / "round.json")
    done = await asyncio.to_thread(
        four_colors, "verify", tmp_path / "round.json", "--commitment", f"Deal {sealed[:12]}…"
    )
    assert done.stdout.startswith("All agrees")

    typist = await visit(link, DESKTOP, script=STOPWATCH)
    await typist.sees("The deal", ".log")
    for key, line in [
        ("ArrowRight", "Move 1 of"),
        ("End", "wins the round"),
        ("Home", "The deal"),
        ("Space", "Move 1 of"),
    ]:
        await typist.page.keyboard.press(key)
        await typist.sees(line, ".log")
    for move, line in [("2", "Move 2 of"), ("9999", " point"), ("x", "The deal")]:
        await typist.page.goto(f"{link}&move={move}")
        await typist.sees(line, ".log")


async def test_a_replay_that_has_expired_says_so(serve, visit):
    guest = await visit(f"http://127.0.0.1:{(await serve()).port}/?replay=abc")
    await guest.sees("This replay is gone")


async def test_on_redis_a_round_reaches_the_board_and_its_replay_opens_on_another_node(
    redis, sit, serve, visit
):
    evening = evening_of("Ana", "easy", turn_seconds=0).deal(["r1", "b1 b2 b4 g1 g2"])
    named = """localStorage['four-colors.1.name'] = '"Ana"'"""
    ana = await sit(evening, settings={"store": redis.url}, script=named)
    await ana.play("r1")
    replay = await ana(".result a").evaluate("(a) => a.search")

    other = f"http://127.0.0.1:{(await serve(store=redis.url)).port}/"
    again = await visit(other, DESKTOP, "Ana")
    await again.press("Leaderboard")
    row = again('tr[aria-current="true"] td:not(:last-child)')
    await expect(row).to_have_text(["1", "Ana", "1", "0"])
    await again.page.goto(other + replay)
    await expect(again(".hands .small")).to_have_count(6)
    await again.page.keyboard.press("End")
    await again.sees("wins the round", ".log")
