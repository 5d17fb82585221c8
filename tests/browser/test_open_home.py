"""A home page that is left open stays up to date without asking."""

from playwright.async_api import expect

from tests.server.features.players.test_everywhere import BENS, HERS, ask
from tests.support.sockets import eventually

SHOW = """(shown) => {
    Object.defineProperty(document, 'hidden', {value: !shown, configurable: true});
    document.dispatchEvent(new Event('visibilitychange', {bubbles: true}))}"""
COUNT_SOCKETS = """() => {
    sockets = 0;
    WebSocket = class extends WebSocket {constructor(url) {super(url); sockets++}}}"""


def watchers(lobby):
    return [viewer for viewer in lobby.service.web.viewers if viewer.watching]


async def home_of_ana(lobby, visit):
    """Give her open home page, on a clock that the test can move, and her club's code."""
    her = await lobby.enter("create_club", title="Friday", name="Ana", token=HERS)
    await her.socket.close()
    ana = await visit(f"http://127.0.0.1:{lobby.port}/healthz", name="Ana")
    await ana.page.clock.install(time="2030-01-01T12:00:00")
    await ana.page.goto(f"http://127.0.0.1:{lobby.port}/")
    await ana.sees("Friday", ".my-club")
    await eventually(lambda: watchers(lobby))
    return ana, her.club


async def test_it_shows_who_comes_with_no_request_and_has_no_socket_while_hidden(serve, visit):
    lobby, asked = await serve(), []
    ana, club = await home_of_ana(lobby, visit)
    ana.page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    await ana.page.clock.run_for(30_000)
    ben = await lobby.enter("join_club", club=club, name="Ben", token=BENS)
    await ana.sees("Ben", ".my-club")
    await ana.page.evaluate(SHOW, False)
    await eventually(lambda: not watchers(lobby))
    await ben.socket.close()
    await ana.page.clock.run_for(30_000)
    assert (asked, watchers(lobby)) == ([], [])
    await ana.page.evaluate(COUNT_SOCKETS)
    await ana.page.evaluate(SHOW, True)
    await expect(ana(".my-club")).not_to_contain_text("Ben")
    await eventually(lambda: watchers(lobby))
    assert await ana.page.evaluate("sockets") == 1


async def test_it_opens_a_new_socket_after_a_sleep_and_after_a_restart(serve, visit):
    lobby = await serve()
    ana, club = await home_of_ana(lobby, visit)
    before = watchers(lobby)
    await ana.page.clock.set_system_time("2030-01-01T13:00:00")
    await eventually(lambda: set(watchers(lobby)) - set(before))
    lobby.service._sockets.ask_all_to_reconnect()
    await lobby.enter("join_club", club=club, name="Ben", token=BENS)
    await ana.sees("Ben", ".my-club")


async def test_it_follows_a_player_of_this_phone_who_is_not_the_one_playing(serve, visit):
    lobby = await serve()
    ana, _ = await home_of_ana(lobby, visit)
    await ask(lobby, "save_player", token=BENS, name="Ben", face=2)
    for name, value in (("token", f'"{BENS}"'), ("known", "true")):
        await ana.page.evaluate(f"localStorage['four-colors.1.player1.{name}'] = '{value}'")
    await ana.page.reload()
    await ana.sees("Ben", ".who-plays")
    await ask(lobby, "save_player", token=BENS, name="Benno")
    await ana.sees("Benno", ".who-plays")
    await ask(lobby, "erase_player", token=BENS)
    await expect(ana(".who-plays")).to_have_count(0)
