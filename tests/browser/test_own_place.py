"""Someone who came in under a numbered name is offered their own place, when that can work."""

from playwright.async_api import expect

from tests.support.saved import evening_of, token


async def ask_for_the_place(page):
    await page.settled()
    await page.press("That’s my seat")
    await page.press("Ask for it")


async def test_someone_seated_under_a_number_gets_their_own_seat(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=0))
    old_tab = await ana.friend("Ben")
    ben = await visit(ana.page.url)
    await ben.give_name("Ben")
    await ben.sees("Ben 2", ".chairs")
    await old_tab.socket.close()
    for answer in ("No", "Agree"):
        await ask_for_the_place(ben)
        await ana.sees("Someone says that they are", ".vouch")
        await ben.sees("Waiting for someone there", ".vouch")
        await ana.settled()
        await ana.press(answer)
        if answer == "No":
            await ben.sees("The answer was no", ".toast")
    await expect(ben(".chairs")).not_to_contain_text("Ben 2")
    await expect(ben(".vouch")).to_be_hidden()
    assert ana.lobby.room.state.connected == [0, 1]


async def test_a_member_under_a_number_gets_their_own_membership_or_says_no(serve, visit):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="Cards", name="Ana")
    old_tab = await lobby.enter("join_club", club=ana.club, name="Ben")
    for name in ("Ben", "Another"):
        await lobby.enter("join_club", club=ana.club, name="Ben", token=token(name))
    link = f"http://127.0.0.1:{lobby.port}/?club={ana.club}"
    ben, another = await visit(link, name="Ben"), await visit(link, name="Another")
    await old_tab.socket.close()
    await another.sees("Is that you?", ".notice")
    await another.settled()
    await another.press("No")
    await expect(another(".notice")).to_be_hidden()

    await ask_for_the_place(ben)
    await ana.until(lambda view: view.get("to_answer"))
    await ana.do("give_seat", who=ana.view["to_answer"][0])
    await expect(ben("section.here")).not_to_contain_text("Ben 2")
    assert (list(ana.view["members"]), ana.view["members"]["m2"]["here"]) == (
        ["m1", "m2", "m4"],
        True,
    )


async def test_nobody_is_offered_a_question_that_only_bots_would_hear(sit, visit):
    ana = await sit(evening_of("Ana", "easy", turn_seconds=0).deal(["r1", "b9"]))
    link, watcher = ana.page.url, await ana.friend("Wes")
    await ana.page.close()
    await watcher.until(lambda view: view.get("paused"))
    again = await visit(link)
    await again.give_name("Ana")
    await again.sees("Nobody else there could confirm")
    await again.sees("Other ways back")
    await expect(again.button("Yes, that’s me")).to_have_count(0)
    await again.press("No, I am someone else")
    await expect(again(".table .notice")).to_be_visible()
    await expect(again.button("That’s my seat")).to_have_count(0)
