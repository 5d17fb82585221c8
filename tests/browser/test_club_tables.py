"""A club's table is shown within its club, however it was reached."""

import time

import pytest
from playwright.async_api import expect

from tests.browser.test_gathering_page import SUBSCRIBABLE
from tests.server.features.clubs.test_clubs import gather, sit_down, table_of
from tests.support.saved import token
from tests.support.sockets import everyone_moves


@pytest.fixture
async def seated(serve):
    """The server, and the club's socket of each of two members who are in a match."""
    lobby = await serve(result_seconds=600)
    members = await gather([lobby], 2, token=token("Ana"))
    await members[0].do("save_player", token=token("Ana"), name="Ana")
    await members[0].do("seat_all")
    await sit_down([lobby], members)
    return lobby, members


@pytest.mark.parametrize("way", ["home", "link", "another device"])
async def test_a_member_who_comes_straight_to_a_table_is_taken_to_the_next(seated, visit, way):
    lobby, (host, _) = seated
    home, first = f"http://127.0.0.1:{lobby.port}/", table_of(host)
    if way == "home":
        ana = await visit(home, name="Ana")
        await ana.press("Back to your game")
    elif way == "link":
        ana = await visit(f"{home}?table={first}", name="Ana")
    else:
        offer = await (await lobby.connect()).ask("offer_player", token=token("Ana"))
        ana = await visit(f"{home}#move={offer['code']}")
    await expect(ana(".hand button")).to_have_count(3)
    await expect(ana.page).to_have_url(f"{home}?club={host.club}")

    await host.do("finish")
    await expect(ana(".result")).to_be_visible()
    await host.until(lambda view: not view["tables"])
    await host.do("set_rules", rules={"starting_hand": 5})
    await host.do("seat_all")
    await expect(ana(".hand button")).to_have_count(5)
    await ana.settled()
    await ana.menu("Back to the club")
    await ana.sees("Friday cards", "h1")


async def test_tonight_goes_by_the_servers_clock(seated, visit):
    lobby, members = seated
    host = members[0]
    await everyone_moves([await lobby.join(*host.view["tables"], token=m.token) for m in members])
    await host.do("finish")
    await host.until(lambda view: view["tonight"] and not view["tables"])
    tomorrow = f"Date.now = () => {round(time.time() + 86_400) * 1000}"
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    ana = await visit(link, name="Ana", script=tomorrow)
    await expect(ana(".standings h2")).to_have_text("Tonight")


async def test_the_clubs_menu_follows_the_switch_in_settings(serve, visit):
    lobby = await serve(push_hosts=("127.0.0.1",))
    (host,) = await gather([lobby], 1, token=token("Ana"))
    link = f"http://127.0.0.1:{lobby.port}/?club={host.club}"
    ana = await visit(link, name="Ana", script=SUBSCRIBABLE, service_workers="allow")
    await ana.press("Club menu")
    of_the_club = ana.page.get_by_label("Notifications from this club")
    await ana.press(of_the_club)
    await ana.sees("Notifications are on")
    await ana.press("Settings")
    await ana.pause()
    await expect(of_the_club).to_be_checked()
    await ana.page.get_by_label("Notifications", exact=True).uncheck()
    await expect(of_the_club).not_to_be_checked()
