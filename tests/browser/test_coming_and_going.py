"""Links, the Back button, guests, and games to go back to."""

import pytest
from playwright.async_api import expect

from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import eventually
from tools.relay import Relay

HIDE = """(hidden) => {
    Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
    document.dispatchEvent(new Event('visibilitychange', {bubbles: true}));
}"""
WAKE_LOCKS = """locks = 0;
navigator.wakeLock && (navigator.wakeLock.request = async () => {
    locks++;
    return {release: () => locks--};
})"""


async def test_a_link_with_a_chat_apps_tail_joins_and_back_stays_on_the_site(sit):
    ana = await sit(evening_of("Ana"), script=WAKE_LOCKS)
    link = ana.page.url
    for tail in ("。谢谢", "”", "?fbclid=x", ").", "&utm_source=y"):
        await ana.page.goto("about:blank")
        await ana.page.goto(link + tail)
        await ana.sees("Ana", ".chairs")
    assert await ana.page.evaluate("locks") == 1
    await ana.page.go_back()
    await expect(ana.button("Back to your game")).to_be_visible()
    assert await ana.page.evaluate("locks") == 0


async def test_a_mistyped_code_stays_in_its_field_with_what_is_wrong(serve, visit):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/")
    await ana.press("Have a code?")
    for typed, problem in [("AEF HK2", "6 letters and digits"), ("aefhk 23457", "No table has")]:
        await ana.page.get_by_label("Code or link").fill(typed)
        await ana.press("Join")
        await ana.sees(problem, ".problem")
        await expect(ana.page.get_by_label("Code or link")).to_have_value(typed)


async def test_play_now_and_leaving_lose_no_other_game(sit):
    ana = await sit(evening_of("Ana", "Ben"))
    await ana.page.go_back()
    await ana.press("Play now")
    await ana.page.wait_for_selector(".table")
    await ana.page.go_back()
    await ana.press(ana("summary"))
    await expect(ana.page.get_by_role("button", name="With Ben")).to_be_visible()
    await ana.press("Back to your game")
    await ana.menu("Leave the table", "Leave")
    await ana.press("Back to your game")
    await ana.sees("Ben", ".chairs")


async def test_someone_back_in_another_browser_is_vouched_for_at_a_locked_table(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=0).deal(["r1", "b9"]))
    await ana.menu("Players")
    await ana.press(ana.page.get_by_role("switch"))
    await eventually(lambda: ana.lobby.room.state.roster.locked)
    await ana.close_dialogs()
    ben = await visit(ana.page.url)
    await ben.give_name("Ben")
    await ben.press("Yes, that’s me")
    await ana.sees("Someone says that they are", ".vouch")
    await ben.press("Stop asking")
    await expect(ana(".vouch")).to_be_hidden()
    for answer in ("No", "Agree"):
        await ben.press("Yes, that’s me")
        await expect(ana(".vouch")).to_be_visible()
        await ana.settled()
        await ana.press(answer)
        if answer == "No":
            await ben.sees("The answer was no")
    await expect(ben.button("Blue 9")).to_be_visible()


async def test_a_namesake_is_numbered_and_a_watcher_who_reloads_goes_on_watching(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=0).deal(["r1", "b9"]))
    ben = await visit(ana.page.url)
    await ben.give_name("B" * 21)
    await ben.sees("at most 20 letters", ".toast")
    await ben.page.get_by_label("Your name").fill("Ben")
    await ben.press("Just watch")
    await ben.press("No, I am someone else")
    await ana.sees("Ben 2 is watching", ".toast")
    await ben.page.reload()
    await ben.press("That’s my seat")
    await expect(ana(".vouch")).to_be_visible()
    await ben.press("Stop asking")
    await expect(ana(".vouch")).to_be_hidden()
    await expect(ben.button("That’s my seat")).to_be_visible()
    assert "answer was no" not in await ben("body").text_content()


async def test_back_frees_a_place_in_an_open_tables_lobby(serve, visit):
    lobby = await serve(open_tables=True)
    ana = await visit(f"http://127.0.0.1:{lobby.port}/")
    await ana.press("Play with whoever is here")
    await ana.give_name("Ana")
    await ana.page.wait_for_selector(".lobby")
    room = lobby.room
    await ana.page.go_back()
    await eventually(lambda: not room.state or not room.state.people)


async def test_the_chat_line_of_someone_who_left_can_be_reported_and_muted(sit):
    ana = await sit(evening_of("Ana", "Ben"))
    ben = await ana.friend("Ben")
    await ben.send(type="say", text="rude")
    await ben.send(type="leave")
    await expect(ana(".chairs")).not_to_contain_text("Ben")
    await ana.press("Chat")
    await ana.press(ana(".lines button"))
    await ana.press(ana.page.get_by_label("Hide their chat and reactions"))
    await expect(ana(".lines li")).to_have_count(0)


async def test_a_wake_lock_that_was_refused_is_asked_for_at_the_next_tap(sit):
    refused_at_first = WAKE_LOCKS.replace("locks++", "if (lastClick < 0) throw 0; locks++")
    ana = await sit(evening_of("Ana"), script=refused_at_first)
    assert await ana.page.evaluate("locks") == 0
    await ana.menu("Players")
    assert await ana.page.evaluate("locks") == 1


async def test_a_watcher_chats_is_removed_and_is_then_kept_out_by_the_lock(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", turn_seconds=0).deal(["r1", "b9"]))
    wes = await visit(ana.page.url)
    await wes.page.get_by_label("Your name").fill("Wes")
    await wes.press("Just watch")
    await wes.press("Chat")
    await wes.press("🎉")
    await ana.sees("Wes: 🎉", ".toast")
    await ana.menu("Players")
    await ana.press(ana(".players li").filter(has_text="Wes").get_by_role("button", name="Remove"))
    await ana.press("Remove")
    await wes.sees("You were removed")
    await ana.page.get_by_label("Lock the table").check()
    await eventually(lambda: ana.lobby.room.state.roster.locked)
    private = await visit(ana.page.url)
    await private.give_name("Wes")
    await private.sees("This table is locked")


async def test_the_last_player_is_told_that_they_host_and_can_play_again(sit):
    ana = await sit(evening_of("Ben", "Ana").deal(["r1", "b9"]))
    await (await ana.friend("Ben")).send("leave")
    await ana.sees("You are now the host", ".toast")
    await ana.press("Play again")
    await expect(ana(".seat .bot")).to_have_count(3)


async def test_a_game_alone_waits_behind_a_dialog_in_a_hidden_tab_and_on_a_result(sit):
    evening = evening_of("Ana", "easy", target=0).deal(["r1", "b9"])
    ana = await sit(evening, settings={"result_seconds": 2})
    room = ana.lobby.room
    await ana.press("Menu")
    await eventually(lambda: room.state.held)
    await ana.press("Close")
    await eventually(lambda: not room.state.held)
    for hidden in (True, False):
        await ana.page.evaluate(HIDE, hidden)
        await eventually(lambda hidden=hidden: room.state.held == hidden)
    await ana.play("r1")
    await eventually(lambda: room.state.held)
    await ana.press("Play again")
    await expect(ana(".hand button")).not_to_have_count(0)
    await eventually(lambda: not room.state.held)


async def test_a_move_whose_answer_was_lost_is_not_said_to_have_come_too_late(serve, visit):
    lobby = await serve()
    await save(evening_of("Ana", "Ben").deal(["r1 r2 r3", "b1"]), lobby.service.node.store)
    async with Relay(lobby.port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/?table={CODE}", name="Ana")
        ben = await lobby.join(CODE, token=token("Ben"))
        await ana.page.wait_for_selector(".mine")
        relay.round_trip = 2
        await ana.play("r1")
        await ben.until(lambda view: view["turn"] == 1)
        relay.round_trip = 0
        relay.cut()
        await expect(ana(".hand button")).to_have_count(2)
        assert await ana(".toast").inner_text() == ""


@pytest.mark.parametrize("page", ["replay", "leaderboard"])
async def test_a_request_that_fails_says_so_and_can_be_tried_again(sit, page):
    ana = await sit(evening_of("Ana", "Ben").deal(["r1", "b9"]).under_way())
    await ana.play("r1")
    await ana.page.route(f"**/api/{page}**", lambda route: route.fulfill(status=502), times=1)
    if page == "replay":
        await ana.page.goto(await ana(".result a[href]").evaluate("(a) => a.href"))
    else:
        await ana.menu("Leaderboard")
    await ana.sees("The server did not answer")
    await ana.press("Try again")
    await expect(ana(".hands, .board table")).to_be_visible()


async def test_a_slow_replay_does_not_replace_the_screen_that_the_user_has_moved_to(serve, visit):
    home, held = f"http://127.0.0.1:{(await serve()).port}/", []
    ana = await visit(home)
    await ana.page.route("**/api/replay/**", lambda route: held.append(route))
    await ana.page.goto(f"{home}?replay=abc")
    await eventually(lambda: held)
    await ana.press("Cancel")
    async with ana.page.expect_response("**/api/replay/**"):
        await held[0].continue_()
    await ana.press("Play with friends")
    await expect(ana.page.get_by_label("Your name")).to_be_visible()


async def test_the_installed_page_says_when_it_is_offline_and_comes_back_by_itself(serve, visit):
    async with Relay((await serve()).port) as relay:
        ana = await visit(f"http://127.0.0.1:{relay.port}/", service_workers="allow")
        await ana.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        devtools = await ana.page.context.new_cdp_session(ana.page)
        app = await devtools.send("Page.getAppManifest")
        assert (app["errors"], app["manifest"]["startUrl"]) == ([], ana.page.url)
        for icon in app["manifest"]["icons"]:
            assert (await ana.page.request.get(icon["url"])).ok
        relay.refusing = True
        await ana.page.goto("about:blank")
        await ana.page.goto(app["manifest"]["startUrl"], wait_until="commit")
        await ana.sees("You are offline")
        relay.refusing = False
        await expect(ana.button("Play now")).to_be_visible()


async def test_home_on_the_podium_gives_up_the_seat(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", target=0).deal(["r1", "b9"]))
    ben = await visit(ana.page.url, name="Ben")
    await ben.page.wait_for_selector(".table")
    await ana.play("r1")
    await ben.page.wait_for_selector(".podium")
    await ben.settled()
    await ben.press("Home")
    await eventually(lambda: len(ana.lobby.room.state.people) == 1)


async def test_a_seat_is_given_once_all_agree_and_its_owner_is_told_on_taking_it_back(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", "Cy", turn_seconds=0).deal(["r1", "b9", "g3"]))
    cy, eve = await ana.friend("Cy"), await visit(ana.page.url)
    await eve.give_name("Ben")
    await eve.press("Yes, that’s me")
    await expect(ana(".vouch")).to_be_visible()
    await ana.settled()
    await ana.press("Agree")
    await ana.sees("The others must agree too", ".vouch")
    await cy.sync()
    await cy.do("give_seat", who=cy.view["to_answer"][0])
    await expect(eve.button("Blue 9")).to_be_visible()
    ben = await visit(ana.page.url, name="Ben")
    await ben.sees("It is yours again", ".toast")
    await expect(ben.button("Blue 9")).to_be_visible()
    await eve.sees("Your seat has moved")


async def test_someone_who_only_watches_a_table_that_splits_goes_on_watching(serve, visit):
    lobby = await serve()
    ana = await lobby.create()
    for number in range(4):
        await lobby.join(ana.table, f"Friend {number}")
    gran = await visit(f"http://127.0.0.1:{lobby.port}/?table={ana.table}")
    await gran.page.get_by_label("Your name").fill("Gran")
    await gran.press("Just watch")
    await ana.until(lambda view: len(view.get("guests", ())) == 2)
    await ana.do("lock", locked=True)
    await ana.do("split", title="Sunday")
    await gran.sees("Sunday")
    club = await lobby.enter("join_club", club=ana.view["new_club"], token=ana.token)
    assert (len(club.view["members"]), gran.page.url.endswith("&screen")) == (5, True)
