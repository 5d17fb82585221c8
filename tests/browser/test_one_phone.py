"""Several players on one device: at home, at one table and in a club."""

import json
import re
from itertools import pairwise

from playwright.async_api import expect

from server import codes
from server.features.players.record import PlayerRecord
from server.game.table import play
from tests.support.positions import rigged
from tests.support.saved import token

# After every change of the page, note whose seat is nearest, and each card that only its holder may
# know of: drawn in the hand, or named to a screen reader.
WATCH = """() => {
    sights = JSON.parse(sessionStorage.sights ?? '[]');
    const look = () => {
        const holder = document.querySelector('.seat.near')?.getAttribute('aria-label');
        const covered = !!document.querySelector('.cover:not([hidden])');
        const cards = document.querySelectorAll('.hand [data-card]');
        const hand = [...cards].map((el) => el.dataset.card);
        const spoken = document.querySelector('[role=log]')?.textContent ?? '';
        const sight = [holder, covered, hand, spoken];
        if (holder && JSON.stringify(sight) !== JSON.stringify(sights.at(-1))) sights.push(sight);
        sessionStorage.sights = JSON.stringify(sights);
    };
    const all = {subtree: true, childList: true, attributes: true};
    new MutationObserver(look).observe(document, all);
}"""
PRIVATE = re.compile("can be played|New in your hand|Your hand is now")
HEAR = """heard = [];
Object.defineProperty(window, 'speechSynthesis', {value: {
    speak: (words) => heard.push([words.lang, words.text]), cancel() {}, getVoices: () => []}});"""


async def add(phone, name):
    await phone.press("Someone else on this phone")
    await phone.page.wait_for_selector("dialog :is(.who-plays, .face-choice)")
    if await phone("dialog .who-plays").count():
        await phone.press(phone("dialog .who-plays button").last)
    await phone.page.get_by_label("Their name").fill(name)
    await phone.press("Add player")
    await expect(phone.page.get_by_label("Their name")).to_have_count(0)
    await phone.close_dialogs()


async def pick_up(phone, name):
    await expect(phone(".uncover")).to_contain_text(name)
    await phone.settled()
    await phone.press(phone(".uncover"))
    await expect(phone(".hand button").first).to_be_visible()
    await phone.settled()


async def tokens(phone):
    stored = await phone.page.evaluate("({...localStorage})")
    return [json.loads(value) for key, value in sorted(stored.items()) if key.endswith(".token")]


async def test_players_are_added_switched_taken_off_and_brought_back_after_lost_storage(
    serve, visit
):
    lobby = await serve()
    phone = await visit(f"http://127.0.0.1:{lobby.port}/")
    await phone.host("Ana")
    await phone.page.goto(f"http://127.0.0.1:{lobby.port}/")
    for name in ("Ben", "Cy"):
        await add(phone, name)
    chosen = phone('.who-plays [aria-pressed="true"]')
    await expect(chosen).to_have_text("Cy")
    await expect(phone(".resume")).to_have_count(0)
    await phone.press("Ana")
    await expect(phone(".resume")).to_have_count(1)

    everyone = sorted(await tokens(phone))
    while sorted(one["value"] for one in await phone.page.context.cookies()) != everyone:
        await phone.page.wait_for_timeout(50)
    await phone.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    await phone.page.reload()
    await expect(phone(".who-plays bdi")).to_have_text(["Ana", "Ben", "Cy"])

    await phone.press("Ben")
    await phone.press("Settings")
    await phone.press(phone.page.get_by_role("button", name="off this phone"))
    await phone.press("Take off")
    await expect(phone(".who-plays bdi")).to_have_text(["Ana", "Cy"])
    (bens,) = set(everyone) - set(await tokens(phone))
    record = await lobby.service.node.store.documents.get(PlayerRecord, codes.hashed(bens))
    assert record.profile.name == "Ben"
    await phone.page.goto(f"http://127.0.0.1:{lobby.port}/healthz")
    await phone.page.goto(f"http://127.0.0.1:{lobby.port}/#player={bens}")
    await phone.press("Keep both on this phone")
    await expect(phone(".who-plays bdi")).to_have_text(["Ana", "Ben", "Cy"])


async def test_a_tab_that_the_last_release_lent_becomes_a_player(serve, visit):
    lent = {"borrowed": True, "token": token("Ben"), "name": "Ben", "face": 3, "largeText": True}
    script = f"""if (location.host && !localStorage['four-colors.1.name']) {{
        localStorage['four-colors.1.name'] = '"Ana"';
        for (const [key, value] of Object.entries({json.dumps(lent)}))
            sessionStorage['four-colors.1.' + key] = JSON.stringify(value);
    }}"""
    lobby = await serve()
    phone = await visit(f"http://127.0.0.1:{lobby.port}/", name="Ana", script=script)
    for _ in range(2):
        await expect(phone(".who-plays bdi")).to_have_text(["Ana", "Ben"])
        await expect(phone('.who-plays [aria-pressed="true"]')).to_have_text("Ben")
        await expect(phone("html.large")).to_have_count(1)
        await phone.page.reload()
    assert sorted(await tokens(phone)) == [token("Ana"), token("Ben")]


async def test_three_people_and_a_bot_finish_a_match_and_nobody_sees_anothers_hand(
    serve, visit, monkeypatch
):
    hands = ["W g5 g4", "g7 b9 g8", "g1 g1 g2 g6", "y3 y9 y6"]
    rules = {"seven_zero": True, "jump_in": True, "target": 0, "starting_hand": 3}
    deal = rigged(hands, pile="r9 r6 y2 b6 b4 y4", **rules)
    monkeypatch.setattr("server.game.table.play.deal_cards", lambda *_: deal)
    lobby = await serve(bot_delay=0.02, call_seconds=2, result_seconds=600)
    chosen = f"if (location.host) localStorage['four-colors.1.rules'] = '{json.dumps(rules)}';"
    url, script = f"http://127.0.0.1:{lobby.port}/", f"{chosen} ({WATCH})();"
    phone = await visit(url, script=script, reduced_motion="reduce")
    code = (await phone.host("Ana")).rpartition("=")[2]
    for name in ("Ben", "Cy"):
        await add(phone, name)
    await expect(phone(".chairs bdi")).to_have_text(["Ana", "Ben", "Cy"])
    watcher = await lobby.join(code, "Wes", watch=True)
    await phone.press("Start")

    async def turn(name, card):
        await pick_up(phone, name)
        await phone.play(card)

    await turn("Ana", "W")
    await phone.press(phone(".choice.g"))
    await turn("Ben", "g7")
    await phone.press(phone(".choice").filter(has_text="Cy"))  # Ben now holds both green 1s
    await expect(phone(".uncover")).to_contain_text("Cy")
    await phone.page.reload()
    await turn("Cy", "g8")  # he keeps the phone until his time to call has run out
    await pick_up(phone, "Ana")
    await phone.press("ONE!")
    await phone.play("g5")
    await turn("Ben", "g1")
    await expect(phone(".uncover")).to_contain_text("Cy")
    await phone.settled()
    await phone.press(phone.page.get_by_role("button", name="Pass to \u2068Ben"))
    await pick_up(phone, "Ben")
    await phone.play("g1")  # out of turn, with its twin
    await pick_up(phone, "Cy")
    await phone.press("Draw")
    await turn("Ana", "g4")
    await phone.sees("Ana wins the match!", ".result")
    await watcher.sync()
    events = [event for one in watcher.heard for event in one.get("events", ())]
    assert {"swapped", "jumped_in", "called"} <= {event["type"] for event in events}
    assert [event["seat"] for event in events if event.get("why") == "missed_call"] == [2]

    theirs = {"Ana": "W g5 g4", "Ben": "g7 b9 g8 g1 g2 g6", "Cy": "b9 g8 r9 r6 y2 b6"}
    sights = await phone.page.evaluate("sights")
    for holder, covered, hand, spoken in sights:
        assert set(hand) <= set(() if covered else theirs[holder].split()), (holder, hand)
        assert not (covered and PRIVATE.search(spoken)), (holder, spoken)
    shown = [(holder, covered) for holder, covered, *_ in sights]
    for before, (holder, covered) in pairwise(shown):
        assert covered or before[0] == holder, f"{holder}'s hand came up with no cover"
    assert {holder for holder, _, hand, _ in sights if hand} == set(theirs)


async def test_with_no_cover_the_hand_follows_the_turn_and_moves_are_read_aloud(
    serve, visit, monkeypatch
):
    deal = rigged(["r1 r2 r4", "b5 b6 b7"], pile="g9")
    monkeypatch.setattr("server.game.table.play.deal_cards", lambda *_: deal)
    lobby = await serve()
    phone = await visit(f"http://127.0.0.1:{lobby.port}/", script=HEAR, reduced_motion="reduce")
    await phone.host("Ana")
    await add(phone, "Ben")
    await phone.press("Someone else on this phone")
    await phone.pause()
    await phone.page.get_by_label("Hide cards between turns").uncheck()
    await phone.close_dialogs()
    await phone.menu("Settings")
    await phone.pause()
    await phone.page.get_by_label("Read moves aloud").check()
    await phone.close_dialogs()
    await phone.page.get_by_label("Fill empty seats with bots").uncheck()
    await phone.press("Start")
    await expect(phone(".hand button")).to_have_count(3)
    await phone.settled()
    await phone.play("r1")
    await expect(phone('.hand [data-card="b5"]')).to_be_visible()
    await expect(phone(".seconds")).to_have_text(re.compile(r"^(1\d|2[0-5])$"))
    await phone.settled()
    await phone.press("Draw")
    await expect(phone('.hand [data-card="r2"]')).to_be_visible()
    await expect(phone(".cover")).to_be_hidden()
    heard = await phone.page.evaluate("heard")
    said = " ".join(text for _, text in heard)
    assert ({language for language, _ in heard}, "Red 1" in said) == ({"en"}, True)
    assert "Green 9" not in said


async def test_a_player_for_whom_a_bot_plays_can_come_back_while_another_has_the_phone(
    serve, visit, monkeypatch
):
    deal = rigged(["r1 r2 r4", "b5 b6 b7"], pile="g9")
    monkeypatch.setattr("server.game.table.play.deal_cards", lambda *_: deal)
    lobby = await serve()
    phone = await visit(f"http://127.0.0.1:{lobby.port}/", reduced_motion="reduce")
    await phone.host("Ana")
    await add(phone, "Ben")
    await phone.page.get_by_label("Fill empty seats with bots").uncheck()
    await phone.press("Start")
    await pick_up(phone, "Ana")
    await lobby.room.submit(lambda draft: play.stand_in(draft, 1))
    await phone.sees("A bot is playing for Ben.", ".notice")
    await phone.press("I’m back")
    await expect(phone(".notice")).to_be_hidden()
    await phone.play("r1")
    await pick_up(phone, "Ben")


async def test_a_club_seats_those_on_one_phone_together_unless_the_host_arranges_it(serve, visit):
    lobby = await serve(bot_delay=600, result_seconds=600)
    phone = await visit(f"http://127.0.0.1:{lobby.port}/", reduced_motion="reduce")
    await phone.press("Play with friends")
    await phone.page.get_by_label("Your name").fill("Ana")
    await phone.press("Start a club")
    await phone.press(phone("form .main"))
    await phone.page.wait_for_selector(".club")
    club = phone.page.url.rpartition("=")[2]
    others = [await lobby.enter("join_club", club=club, name=n) for n in ("Cy", "Di", "Ed", "Flo")]
    await phone.press(phone(".bar button").last)
    await add(phone, "Ben")
    await phone.sees("6 people here", ".here")

    async def at_her_table():
        await expect(phone(".uncover")).to_be_visible()
        await expect(phone(".cover .others button")).to_have_count(1)
        await others[0].until(lambda view: len(view["tables"]) == 2)
        members = others[0].view["members"]
        names = {who["name"] for who in members.values() if who["table"] == members["m1"]["table"]}
        await phone.page.reload()
        await expect(phone(".cover .others button")).to_have_count(1)
        await phone.settled()
        await phone.menu("Back to the club")
        await phone.press("Finish now")
        await phone.press(phone("dialog .sheet > .button").last)
        await phone.press(phone("dialog .main"))
        await others[0].until(lambda view: not view["tables"])
        return names

    await phone.press("Seat everyone")
    assert {"Ana", "Ben"} < await at_her_table()
    await phone.press(phone(".bar button").last)
    await phone.press("Arrange the tables")
    for name in ("Ana", "Ben", "Di", "Flo"):
        await phone.page.get_by_label(f"Table for \u2068{name}").select_option("1")
    await phone.press(phone("dialog .main"))
    assert await at_her_table() == {"Ana", "Ben", "Di", "Flo"}
