"""One player on several devices, and on a browser that has lost what it stored."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.server.features.players.test_everywhere import BENS, HERS, SECRET, ask, get
from tests.support.sockets import PATIENCE

COOKIE = "**/api/cookie/player"
OWL, FOX = 5, 2


def home_of(lobby):
    return f"http://127.0.0.1:{lobby.port}/"


async def cookies(visitor):
    return [cookie["value"] for cookie in await visitor.page.context.cookies()]


async def device_of_ana(lobby, visit):
    """Give a browser that Ana has used, and that now shows an empty page of the same site."""
    await ask(lobby, "save_player", token=HERS, name="Ana", face=OWL)
    device = await visit(f"{home_of(lobby)}#player={HERS}")
    await device.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    await device.page.goto(f"{home_of(lobby)}healthz")
    return device


async def with_only_a_cookie(lobby, visit):
    device = await device_of_ana(lobby, visit)
    await device.page.evaluate("localStorage.clear()")
    return device


@pytest.mark.parametrize("status", [None, 502])
async def test_a_link_waits_for_the_cookie_when_its_request_fails(serve, visit, status):
    lobby = await serve()
    ana, device = await lobby.create(token=HERS), await with_only_a_cookie(lobby, visit)
    await device.page.route(COOKIE, lambda r: r.fulfill(status=status) if status else r.abort())
    await device.page.goto(f"{home_of(lobby)}?table={ana.table}")
    await device.sees("Cannot reach the server", ".banner")
    await device.page.unroute(COOKIE)
    await device.sees("Ana", ".chair.near")
    await expect(device(".banner")).to_be_empty()
    assert await cookies(device) == [HERS]


@pytest.mark.parametrize("answer", ["Become", "Stay"])
async def test_whoever_played_while_the_cookie_was_refused_is_asked_before_it_is_replaced(
    serve, visit, answer
):
    lobby = await serve()
    device = await with_only_a_cookie(lobby, visit)

    async def refuse_to_read(route):
        reads = route.request.headers["x-cookie"] == "get"
        await (route.fulfill(status=429) if reads else route.continue_())

    await device.page.route(COOKIE, refuse_to_read)
    await device.page.goto(home_of(lobby))
    await device.host("Ben")
    bens = json.loads(await device.page.evaluate("localStorage['four-colors.1.token']"))
    await device.page.unroute(COOKIE)
    await device.page.goto(home_of(lobby))
    await device.sees("here?", "h1")
    assert await cookies(device) == [HERS]
    await device.press(device.page.get_by_role("button", name=answer))
    await device.page.wait_for_function("() => localStorage['four-colors.1.cookieAt']")
    assert await cookies(device) == [HERS if answer == "Become" else bens]
    await device.page.reload()
    await device.press("Settings")
    name = "Ana" if answer == "Become" else "Ben"
    await expect(device.page.get_by_label("Your name")).to_have_value(name)


async def test_a_device_that_has_not_heard_of_a_new_name_and_face_does_not_undo_them(serve, visit):
    lobby = await serve()
    old, new = await lobby.create(token=HERS), await lobby.create("Ben")
    device = await device_of_ana(lobby, visit)
    await ask(lobby, "save_player", token=HERS, name="Zoë", face=FOX)
    await device.page.route("**/api/player?*", lambda route: route.abort())
    await device.page.goto(f"{home_of(lobby)}?table={old.table}")
    await device.sees("Zoë", ".chair.near:has([data-face=fox])")
    await device.page.goto(f"{home_of(lobby)}?table={new.table}")
    await device.press("Sit down")
    await device.sees("Zoë", ".chair.near:has([data-face=fox])")


async def test_an_invitation_that_was_drawn_before_a_rename_arrived_does_not_undo_it(serve, visit):
    lobby, held = await serve(), asyncio.Queue()
    ben, device = await lobby.create("Ben"), await device_of_ana(lobby, visit)
    await ask(lobby, "save_player", token=HERS, name="Zoë")
    await device.page.route("**/api/player?*", lambda route: held.put_nowait(route))
    await device.page.goto(f"{home_of(lobby)}?table={ben.table}")
    await expect(device.page.get_by_label("Your name")).to_have_value("Ana")
    await (await held.get()).continue_()
    await device.page.wait_for_function("() => localStorage['four-colors.1.name'].includes('Zo')")
    await device.press("Sit down")
    await device.sees("Zoë", ".chair.near")
    assert (await get(lobby))["profile"]["name"] == "Zoë"


@pytest.mark.parametrize(
    ("kind", "device_of"),
    [("table", device_of_ana), ("club", device_of_ana), ("table", with_only_a_cookie)],
)
async def test_a_link_says_that_this_browsers_player_was_erased(serve, visit, kind, device_of):
    lobby = await serve()
    ben = await lobby.enter("create_club" if kind == "club" else "create", title="T", name="Ben")
    device = await device_of(lobby, visit)
    await ask(lobby, "erase_player", token=HERS)
    await device.page.goto(f"{home_of(lobby)}?{kind}={getattr(ben, kind)}")
    await device.sees("You are invited", "main")
    await device.sees("Your player was erased", "dialog[open]")
    await device.press("OK")
    await device.give_name("Cy")
    await ben.until(lambda view: "Cy" in json.dumps(view))


@pytest.mark.parametrize("kind", ["table", "club"])
async def test_a_link_says_that_the_place_has_moved_to_another_browser(serve, visit, kind):
    lobby, join = await serve(), "join_club" if kind == "club" else "join"
    cy = await lobby.enter("create_club" if kind == "club" else "create", title="T", name="Cy")
    place = {kind: (code := getattr(cy, kind))}
    device = await device_of_ana(lobby, visit)
    ben = await lobby.enter(join, **place, name="Ben", token=BENS)
    if kind == "table":
        await cy.do("start")
    await ben.socket.close()
    async with asyncio.timeout(PATIENCE):
        while (await ask(lobby, "reclaim", code=code, name="Ben", token=HERS))["type"] == "error":
            pass
    await cy.until(lambda view: view.get("to_answer"))
    await cy.do("give_seat", who=cy.view["to_answer"][0])
    await lobby.enter(join, **place, token=BENS, resume=True)

    refusal = await ask(lobby, join, **place, token=HERS, resume=True)
    assert refusal["code"] == ("not_member" if kind == "club" else "no_seat")
    assert "detail" not in await ask(lobby, join, **place, resume=True)
    await device.page.goto(f"{home_of(lobby)}?{kind}={code}")
    await device.sees("You are invited", "main")
    await device.sees("has moved", "dialog[open]")
    await device.press("OK")

    await (await lobby.enter(join, **place, name="Ana", token=HERS)).send("leave")
    async with asyncio.timeout(PATIENCE):
        while (await get(lobby))[f"{kind}s"]:
            pass
    assert "detail" not in await ask(lobby, join, **place, token=HERS, resume=True)


async def test_a_closed_notice_stays_closed_until_it_is_sent_again(serve, visit):
    lobby = await serve(operator_password=SECRET)
    device = await visit(
        f"{home_of(lobby)}?table={(await lobby.create(token=HERS)).table}", name="Ana"
    )
    await device.page.wait_for_selector(".lobby")
    await ask(lobby, "operate", password=SECRET, action="notice", subject="Back at six")
    await device.press(device(".from-operator button"))
    await device.page.reload()
    await device.menu("Settings")
    await device.press("Recovery link")  # by its answer, the notice has long come again
    await device.link()
    await expect(device(".from-operator")).to_be_empty(timeout=1000)
    await ask(lobby, "operate", password=SECRET, action="notice", subject="Back at six")
    await device.sees("Back at six", ".from-operator")


async def test_a_blocked_word_is_blamed_on_the_field_that_has_it(serve, visit):
    device = await visit(home_of(await serve(blocked_words=("rude",))))
    title, name = (device.page.get_by_label(label) for label in ("The club’s title", "Your name"))
    await device.press("Play with friends")
    await device.press("Start a club")
    await title.fill("The rude club")
    await device.give_name("Rude")
    await device.sees("another name", ".toast")
    await expect(title).to_have_value("The rude club")
    await name.fill("Ana")
    await device.enter()
    await device.sees("another title", ".toast")
    await title.fill("The polite club")
    await device.enter()
    await device.sees("The polite club", "h1")
