import re

from msgspec.structs import asdict
from playwright.async_api import expect

from engine import facts as f
from server.game.table import play
from tests.support.positions import rigged
from tests.support.replays import file_of, finished
from tests.support.saved import evening_of


async def test_one_person_plays_with_a_bot_as_partner_and_reviews_the_round(
    serve, visit, monkeypatch
):
    def last_cards(rules, *_):
        return rigged(["r1", "b9", "g2", "y4"], **asdict(rules))

    monkeypatch.setattr(play, "deal_cards", last_cards)
    lobby = await serve()
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    await ana.press("Against 3 bots")
    await ana.press("Teams")
    await ana.close_dialogs()
    await ana.sees("With a bot as your partner")
    await ana.press("Play now")
    await ana.sees("Your partner", ".seat.far")
    await ana.sees("Them: 0", ".seat.left")
    await ana.settled()
    await ana.play("r1")
    await expect(ana(".tally .winner")).to_have_count(2)
    await ana.settled()
    await ana.press("Review")
    await ana.sees("only by what you could see", "dialog")


async def test_the_host_picks_a_partner_and_the_two_win_together(sit):
    ana = await sit(evening_of("Ana", "Ben", "Cy", teams=True))
    await ana.page.get_by_label("Your partner").select_option(label="Ben")
    await ana.sees("Ben", ".chair.far")
    await ana.press("Shuffle teams")
    await expect(ana(".chair.far")).not_to_contain_text("Ben")

    evening = evening_of("Ana", "easy", "hard", "normal", teams=True, target=0)
    ana = await sit(evening.deal(["r1", "b9", "W", "y2"], lead=0))
    await ana.play("r1")
    await ana.sees("You and Pip win the match!")
    await expect(ana('.podium [data-place="1"]')).to_have_count(2)


async def test_a_rule_brings_the_one_that_it_needs(sit):
    ana = await sit(evening_of("Ana"))
    stacking = ana.page.get_by_role("switch", name="Stacking Answer")
    await ana.press("Customize")
    await ana.press(ana("summary"))
    await ana.press(ana.page.get_by_label("Cross-stacking"))
    await expect(stacking).to_be_checked()
    await ana.press(stacking)
    await expect(ana.page.get_by_label("Cross-stacking")).not_to_be_checked()


async def test_the_page_opens_a_replay_from_a_file(serve, visit):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/?replay")

    async def choose(data):
        file = {"name": "round.json", "mimeType": "application/json", "buffer": data}
        await ana("[type=file]").set_input_files(file)

    await choose(b"not a replay")
    await ana.sees("not a Four Colors replay")
    await choose(b"\xef\xbb\xbf" + file_of(finished(1)))
    await ana.sees("The deal.")
    await ana.page.keyboard.press("End")
    await ana.sees("wins the round!")


async def test_a_review_can_be_tried_again_and_shows_the_order_of_play(sit):
    evening = evening_of("Ana", "Ben", "Cy", "Di", teams=True, target=0)
    ana = await sit(evening.deal(["W4 r1 r5 g2", "b1 b2 b4 b5", "y1", "yR rR g4 g5"], lead=3))
    moves = (f.Play(3, "rR"), f.TimeOut(2), f.TimeOut(1), f.Play(0, "W4", "y"), f.TimeUp(0))
    for action in moves:
        await ana.lobby.room.submit(lambda draft, action=action: play.act(draft, action))
    await ana.page.route("**/replay/review*", lambda route: route.fulfill(body="cut off"), times=1)
    await ana.settled()
    await ana.press("Review")
    await ana.press("Try again")
    await expect(ana(".review .others li")).to_contain_text(["Di", "Your partner", "Ben"])
    await ana.sees("counterclockwise", ".review")
    await expect(ana(".review h3 a")).to_have_attribute("href", re.compile(r"replay=.+&move=4$"))


async def test_a_hint_begins_with_an_open_catch(sit):
    evening = evening_of("Ana", "easy", last_call="catch")
    ana = await sit(evening.deal(["r1 g2 g4", "r2 r5 b9"]))

    def bot_forgets(draft):
        for action in (
            f.TimeOut(0),
            f.Play(1, "r2"),
            f.TimeOut(0),
            f.Play(1, "r5"),
            f.ForgetCall(1),
        ):
            play.act(draft, action)

    await ana.lobby.room.submit(bot_forgets)
    await ana.press("Hint")
    await ana.press("Show the hint")
    await expect(ana("p.hint")).to_contain_text(re.compile(r"^Catch .+ first\. \w+"))
