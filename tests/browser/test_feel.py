"""Cards that answer a touch, motion that tells what happened, and a table that explains itself."""

import pytest
from playwright.async_api import expect

from engine import facts as f
from server.game.table import play
from server.game.table.facts import Dealt
from tests.support.pages import DESKTOP, SMALL
from tests.support.positions import rigged
from tests.support.saved import evening_of

# Notes where the card is a frame after the tap, and only then sends a move that will be refused.
SPOIL_THE_MOVE = """WebSocket = class extends WebSocket {
    async send(text) {
        const plays = JSON.parse(text).type === "play";
        if (plays) this.held = new Promise(requestAnimationFrame).then(() => {
            window.unanswered = document.querySelector('.sent').getBoundingClientRect().y;
        });
        await this.held;
        super.send(text.replace('"r1"', '"g9"'));
    }
}"""
NOTE_STAMPS = """() => {
    stamps = [];
    new MutationObserver((changes) => changes.flatMap((change) => [...change.addedNodes])
        .filter((el) => el.matches('.stamp')).forEach((el) => {
            const [x, y] = el.style.transform.match(/[\\d.]+/g);
            const under = document.elementFromPoint(x, y).closest('.seat, .hand, .middle');
            stamps.push(`${el.textContent} on ${under.getAttribute('aria-label') ?? 'the table'}`);
        })).observe(document.querySelector('.motion'), {childList: true});
}"""
COVERED = """(selector) => {
    const boxes = (of) => [...document.querySelectorAll(of)].map((e) => e.getBoundingClientRect());
    return boxes(selector).some((a) => boxes('.bubble, .asking')
        .some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
}"""


def duel(*hands, **position):
    return evening_of("Ana", "Ben", turn_seconds=0).deal(hands, **position)


async def drag(visitor, card, by):
    box = await visitor(f'.hand [data-card="{card}"]').bounding_box()
    mouse, x, y = visitor.page.mouse, box["x"] + 24, box["y"] + 40
    await visitor.pause()
    await mouse.move(x, y)
    await mouse.down()
    await mouse.move(x, y - by, steps=4)
    await mouse.up()


async def test_a_card_is_played_by_dragging_it_out_of_the_hand_and_not_by_a_short_drag(sit):
    ana = await sit(duel("r1 r2 r3", "b1"), DESKTOP, reduced_motion="reduce")
    await drag(ana, "r1", 20)
    await drag(ana, "r2", 250)
    await expect(ana(".top")).to_have_attribute("data-card", "r2")
    await expect(ana(".hand button")).to_have_count(2)


async def test_a_card_leaves_before_the_server_answers_and_comes_back_if_it_is_refused(sit):
    ana = await sit(duel("r1 r2 r3", "b1"), script=SPOIL_THE_MOVE, reduced_motion="reduce")
    card = ana('.hand [data-card="r1"]')
    home, discards = await card.bounding_box(), await ana(".top").bounding_box()
    await ana.play("r1")
    unanswered = await ana.page.wait_for_function("() => window.unanswered")
    assert abs(await unanswered.json_value() - discards["y"]) < 5
    await expect(ana(".sent")).to_have_count(0)
    assert abs((await card.bounding_box())["y"] - home["y"]) < 10


async def test_each_sign_lands_on_the_player_whom_it_concerns(sit):
    hands = ["rS rR r1", "r2 rD r3", "rD r4 r5"]
    evening = evening_of("Ana", "Ben", "Cy", turn_seconds=0).deal(hands)
    ana = await sit(evening, reduced_motion="reduce")
    await ana.page.evaluate(NOTE_STAMPS)
    for count, move in enumerate(
        [f.Play(0, "rS"), f.Play(2, "rD"), f.Play(1, "rD"), f.Play(0, "rR")], 1
    ):
        await ana.lobby.room.submit(lambda draft, move=move: play.act(draft, move))
        await ana.page.wait_for_function(f"() => stamps.length === {count}")
    assert await ana.page.evaluate("stamps") == [
        "Skipped on Ben",
        "+2 on Your hand",
        "+2 on Cy",
        "Reverse on the table",
    ]


async def test_a_first_game_shows_each_tip_once(sit):
    ana = await sit(duel("rS rS r1 g2", "b1"), newcomer=True)
    await ana.sees("Tap a raised card", ".hint")
    await ana.play("rS")
    await ana.sees("Skip: the next player", ".hint")
    await ana.play("rS")
    await ana.sees("Press ONE!", ".hint")
    await ana.page.reload()
    await ana.sees("Your turn", ".prompt")
    await expect(ana(".hint")).to_be_hidden()


async def test_a_tap_skips_the_count_and_a_loss_is_kind(sit):
    ana = await sit(duel("b9 W", "r1", lead=1), script="performance.now = () => 1000")
    await (await ana.friend("Ben")).move()
    await ana.sees("So close: just 2 cards left.", ".result")
    await expect(ana(".winner .total b")).to_have_text("0 pts")
    await ana.press(ana(".result h2"))
    await expect(ana(".winner .total b")).to_have_text("59 pts")
    assert await ana(".confetti").count() == 0


async def test_a_podium_stays_until_its_viewer_leaves_it(sit):
    evening = evening_of("Ben", "Ana", target=10).deal(["r1", "b1"]).play("Ben", "r1")
    evening.deal(["r1", "b9"])
    ana = await sit(evening, settings={"result_seconds": 0})
    ben = await ana.friend("Ben")
    await ben.move()
    await ben.until(lambda view: view["phase"] == "lobby")
    await ana.sees("Best round: Ben, with 9 points.", ".highlights")
    await ana.press("Play again")
    await ana.sees("Waiting for the others")


async def test_a_hint_chooses_its_card_and_colour_so_that_enter_plays_them(sit):
    ana = await sit(
        evening_of("Ana", "easy").deal(["r1 r2 W4", "b9"]), DESKTOP, settings={"bot_delay": 600}
    )
    await ana.page.keyboard.press("h")
    await ana.press("Show the hint")
    card = await ana(".hand [data-hint]:focus").get_attribute("data-card")
    assert card == ana.lobby.room.state.hint.card == "W4"
    await ana.enter()
    await ana.enter()
    await expect(ana(".top")).to_have_attribute("data-card", "W4")
    assert ana.lobby.room.state.round.color == ana.lobby.room.state.hint.color


async def test_no_needless_question_a_true_refusal_and_digits_on_any_layout(sit):
    ana = await sit(evening_of("Ana", "Ben", seven_zero=True).deal(["r7 g1 g2", "rS b1"]), DESKTOP)
    ben = await ana.friend("Ben")
    await ana.page.keyboard.press("1")
    await ana.sees("Not yet", ".toast")
    await ana.play("r7")
    await expect(ana.button("Red Skip")).to_be_visible()
    await ana.page.keyboard.press("1")
    await ana.sees("Call on your turn", ".toast")
    await ana.lobby.room.submit(lambda draft: play.act(draft, f.TimeOut(1)))
    await ana.lobby.room.submit(lambda d: d.table.round.turn and play.act(d, f.TimeOut(1)))
    await ana.page.wait_for_selector(".mine")
    await ana("main").dispatch_event("keydown", {"key": "+", "code": "Digit1", "bubbles": True})
    await ben.until(lambda view: view["seats"]["0"].get("called"))


async def test_a_number_out_of_range_is_refused_with_the_range(sit):
    ana = await sit(evening_of("Ana"), DESKTOP)
    await ana.press("Customize")
    await ana.press(ana("summary"))
    for label, typed, told in [
        ("Cards dealt", "20", "3 to 15"),
        ("Points to win", "", "0 to 1,000"),
    ]:
        await ana.page.get_by_label(label).fill(typed)
        await ana.page.keyboard.press("Tab")
        await expect(ana(".problem").filter(has_text=told)).to_be_visible()
    assert (ana.lobby.room.state.rules.starting_hand, ana.lobby.room.state.rules.target) == (7, 250)


async def test_neither_chat_nor_a_verdict_covers_the_piles_or_the_hand(sit):
    evening = evening_of("Ana", "Ben", "Cy", "Di", wild_four="challenge")
    ana = await sit(
        evening.deal(["g1 g2", "b1", "b2", "W4 r9 b1"], lead=3), SMALL, reduced_motion="reduce"
    )
    for name in ("Ben", "Cy", "Di"):
        friend = await ana.friend(name)
        await friend.do("say", text="word " * 28)
    await expect(ana(".bubble:visible")).to_have_count(3)
    assert not await ana.page.evaluate(COVERED, ".pile, .top, .hand button")
    await friend.do("play", step=1, card="W4", color="g")
    await ana.press("Challenge")
    await ana.sees("You were right", ".asking")
    assert not await ana.page.evaluate(COVERED, ".pile, .top, .hand button")
    assert await ana("bdi:not([translate=no])").count() == 0


@pytest.mark.parametrize(
    "device",
    [{"viewport": {"width": 320, "height": 256}}, DESKTOP | {"forced_colors": "active"}],
    ids=["400% zoom", "forced colours"],
)
async def test_the_table_can_be_played_at(sit, device):
    ana = await sit(duel("W g1 g2", "b1"), device)
    assert (await ana(".top").bounding_box())["width"] > 30
    assert (
        await ana(".hand .g rect").first.evaluate("(el) => getComputedStyle(el).fill")
        == "rgb(9, 106, 66)"  # green, as a card that cannot be played
    )
    await ana.play("W")
    await ana.press("Green")
    await ana.sees("Green", ".in-force")


async def test_equal_scores_and_hands_share_a_place_and_a_replay_keeps_each_face(sit):
    ana = await sit(evening_of("Ana", "Ben", "Cy", target=0))
    face = await ana(".chair.near .face").get_attribute("data-face")
    await ana.lobby.room.submit(lambda d: d.add(Dealt(rigged(["r1", "b9", "b4 g5"], target=0))))
    await ana.settled()
    await ana.play("r1")
    await expect(ana('.podium [data-place="2"]')).to_have_count(2)
    await ana.page.goto(await ana(".result a").evaluate("(a) => a.href"))
    await expect(ana(".seat.near .face")).to_have_attribute("data-face", face)


async def test_a_guest_is_told_of_a_one_round_match_in_those_words(sit):
    ana = await sit(evening_of("Ben", "Ana"))
    await (await ana.friend("Ben")).do("set_rules", rules={"target": 0, "turn_seconds": 0})
    await ana.sees("One round, Seconds a turn: Off.", ".toast")


async def test_a_call_just_after_its_penalty_is_too_late(sit):
    evening = evening_of("Ana", "Ben", last_call="catch").deal(["r1 g2", "b1 b2 b3"])
    ana = await sit(evening, SMALL)
    ben = await ana.friend("Ben")
    await ana.play("r1")
    await ben.until(lambda view: "catch" in view.get("can", []))
    await ben.do("catch", seat=0)
    await expect(ana(".hand button")).to_have_count(3)
    await ana.page.keyboard.press("1")
    await ana.sees("Too late", ".toast")
    toast, hand = [await ana(part).bounding_box() for part in (".toast", ".hand")]
    assert 0 < hand["y"] - toast["y"] < 100


async def test_a_hint_marks_one_twin_and_the_colors_leave_the_top_card_in_sight(sit):
    ana = await sit(evening_of("Ana", "easy").deal(["W W g1", "b1 b2 b3"]), SMALL)
    await ana.page.wait_for_selector(".mine")
    await ana.page.keyboard.press("h")
    await ana.press("Show the hint")
    await expect(ana(".hand [data-hint]")).to_have_count(1)
    await ana.enter()
    await ana.page.wait_for_selector(".choice")
    top, picker = [await ana(part).bounding_box() for part in (".top", ".picker")]
    assert top["y"] + top["height"] <= picker["y"]


async def test_a_tap_on_the_felt_hurries_the_bots_and_the_pile_still_draws(sit):
    evening = evening_of("Ana", "easy").deal(["g1 g2 g3", "r1 r2 r3"], top="r5", pile="b7 b8")
    ana = await sit(evening, settings={"bot_delay": 600})
    sent = await ana.page.evaluate_handle("""() => {
        const sent = [], {send} = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
            sent.push(JSON.parse(text).type);
            send.call(this, text);
        };
        return sent;
    }""")
    await ana.press(ana(".pile"))
    await expect(ana(".hand button")).to_have_count(4)
    assert "hurry" not in await sent.json_value()
    await ana.press(ana(".top"))
    await ana.page.wait_for_function("(sent) => sent.includes('hurry')", arg=sent)
