"""The invitation, reactions, one more match, and what a club's host and readers are shown."""

import re

import pytest
from playwright.async_api import expect

from tests.support.pages import DESKTOP, SIDEWAYS, SMALL
from tests.support.saved import CODE, evening_of

OVERLAPS = """() => {
    const box = (css) => document.querySelector(css).getBoundingClientRect();
    const meets = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const tray = box('.reacting .reactions');
    return ['.hand', '.prompt', '.actions', '.bar'].filter((css) => meets(box(css), tray));
}"""
CONTROLS = "main :is(button, a, input, select):visible:not(.hand *)"


async def test_an_invitation_says_who_waits_and_the_guest_picks_a_face_there(serve, visit):
    lobby = await serve()
    ana = await lobby.enter("create", name="Ana", rules={"stacking": True})
    await lobby.join(ana.table, "Ben")
    cy = await visit(f"http://127.0.0.1:{lobby.port}/?table={ana.table}")
    await cy.sees("Ana and Ben are waiting for you.", ".waiting")
    await cy.sees("Rules: Classic · Stacking", ".waiting")
    await cy.page.get_by_label("Your name").fill("Cy")
    await cy.press("Choose a face")
    await cy.press(cy(".face-choice label:not(:has(:checked))").last)
    await expect(cy("dialog")).to_have_count(0)
    await cy.press("Sit down")
    await ana.until(lambda view: "2" in view["seats"])
    face = await cy.page.evaluate("+localStorage['four-colors.1.face']")
    assert (ana.view["seats"]["2"]["name"], ana.view["seats"]["2"]["face"]) == ("Cy", face)


@pytest.mark.parametrize("device", [SMALL, SIDEWAYS, DESKTOP], ids=["small", "sideways", "desktop"])
async def test_a_reaction_takes_two_taps_and_covers_neither_the_hand_nor_the_clock(sit, device):
    ana = await sit(evening_of("Ana", "Ben", "Cy").deal(["r1 r2 r4", "b1", "g1"]), device)
    ben = await ana.friend("Ben")
    await expect(ana(CONTROLS)).to_have_count(7)
    await ana.press("Reactions")
    assert await ana.page.evaluate(OVERLAPS) == []
    await ana.press("😂")
    await ana.press(ana('.seat[data-seat="2"] .head'))
    await ana.press("😈")
    await ben.until(lambda view: len(view.get("chat", ())) == 2)
    assert [(one["text"], one.get("to")) for one in ben.view["chat"].values()] == [
        ("😂", None),
        ("😈", 2),
    ]


async def test_an_aimed_reaction_flies_is_read_out_goes_by_keyboard_and_can_be_muted(sit):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1 r2 r4", "b1"]), DESKTOP)
    ben = await ana.friend("Ben")
    await ana.page.evaluate("""() => { flown = [];
        new MutationObserver(() => flown.push(...[...document.querySelectorAll('.flying')]
            .map((el) => el.textContent))).observe(document.body, {childList: true, subtree: true});
    }""")
    await ben.do("react", emoji="😈", to=0)
    await ana.sees("Ben to Ana: 😈", "[role=log]")
    await ana.page.keyboard.press("e")
    await ana(".reacting .aim").focus()
    await ana.enter()
    await ana.page.keyboard.press("ArrowLeft")
    await ana.enter()
    await ben.until(lambda view: len(view["chat"]) == 2)
    assert (ben.view["chat"]["2"]["text"], ben.view["chat"]["2"]["to"]) == ("🎉", 1)
    await ana.press("Chat")
    await ana.page.get_by_label("Mute chat and reactions").check()
    await ana.close_dialogs()
    await ben.do("react", emoji="😭", to=0)
    await ben.do("rename", name="Benny")
    await ana.sees("Benny", ".felt")
    assert set(await ana.page.evaluate("flown")) == {"😈", "🎉"}


async def test_a_bot_answers_a_reaction_in_character(sit):
    ana = await sit(
        evening_of("Ana", "easy", "Cy").deal(["r1 r2", "b1", "g1"]), reduced_motion="reduce"
    )
    await ana.press(ana('.seat[data-seat="1"] .head'))
    await ana.press("😈")
    await ana.sees("😂 → Ana", '.seat[data-seat="1"] .bubble')


async def test_everyone_sees_who_wants_one_more_and_a_newcomer_sees_the_lobby(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", target=0).deal(["r1", "b1"]))
    ben = await ana.friend("Ben")
    await ana.play("r1")
    await ben.until(lambda view: "result" in view)
    await ben.do("one_more")
    await ana.sees("Ben wants one more!", ".result")
    cy = await visit(f"http://127.0.0.1:{ana.lobby.port}/?table={CODE}")
    await cy.give_name("Cy")
    await cy.sees("Ben wants one more!", ".lobby")
    await ana.settled()
    await ana.press("Play again")
    await expect(ana.button("Start now")).to_be_visible()
    await cy.press("Play again")
    for person in (ana, cy):
        await expect(person(".hand button")).to_have_count(7)


async def test_a_clubs_host_finishes_from_their_own_table_and_is_shown_a_new_link(serve, visit):
    lobby = await serve(result_seconds=600)
    ben = await lobby.enter("create_club", title="Fridays", name="Ben")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={ben.club}")
    await ana.sees("Fridays", ".waiting")
    await ana.give_name("Ana")
    await ben.until(lambda view: "m2" in view["members"])
    await ben.do("set_role", who="m2", role="cohost")
    await ana.sees("Co-host", ".here")
    await ben.do("seat_all")
    await expect(ana(".hand button").first).to_be_visible()
    await ana.settled()
    await ana.menu("Finish now")
    await ana.press(ana("dialog .main"))
    await ana.settled()
    await ana.press("Back to the club")
    await ana.press(ana(".bar button").last)
    for label in ("More", "Replace the link"):
        await ana.press(label)
    await ana.press(ana("dialog .main"))
    await ben.until(lambda view: view["code"] != ben.club)
    await expect(ana("dialog .invite input")).to_have_value(re.compile(f"={ben.view['code']}$"))


async def test_a_clubs_chat_stays_unread_until_it_is_opened(serve, visit):
    lobby = await serve()
    ben = await lobby.enter("create_club", title="Fridays", name="Ben")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={ben.club}")
    await ana.give_name("Ana")
    await ben.until(lambda view: "m2" in view["members"])
    await ana.page.wait_for_selector(".club")
    await ben.do("say", text="Tonight?")
    for unread in (1, 1, 0):
        await expect(ana(".unread")).to_have_count(1)
        if not unread:
            await ana.press("Chat")
            await ana.close_dialogs()
        await ana.press("Home")
        await ben.until(lambda view: "here" not in view["members"]["m2"])
        counts = await ana.page.evaluate("""async () => {
            const headers = {'X-Token': JSON.parse(localStorage['four-colors.1.token'])};
            return (await (await fetch('api/player', {headers})).json()).clubs.map((c) => c.unread);
        }""")
        assert [count or 0 for count in counts] == [unread]
        await ana.page.goto(f"http://127.0.0.1:{lobby.port}/?club={ben.club}")
        await ben.until(lambda view: "here" in view["members"]["m2"])
