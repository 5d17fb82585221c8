from playwright.async_api import expect

from tests.support.saved import evening_of
from tests.support.sockets import Lobby

TELEVISION = {"viewport": {"width": 1280, "height": 720}}


async def test_a_television_takes_a_code_shows_no_hand_and_outlasts_a_lock(sit, visit):
    hands = ["r2 r7 yS", "W4 g2 g4"]
    ana = await sit(evening_of("Ana", "Ben").deal(hands, top="r5", lead=1, pile="b3 g9 y6 r8 g7"))
    await ana.menu("Put on a television")
    tv = await visit(f"http://127.0.0.1:{ana.lobby.port}/tv", TELEVISION)
    await tv("input:focus").press_sequentially((await ana(".short-code").inner_text()).lower())
    await expect(tv(".tv-seats b")).to_have_text(["3", "3"])
    await expect(tv(".hand")).to_have_count(0)

    ben = await ana.friend("Ben")
    await ben.do("play", step=1, card="W4", color="b")
    await tv.sees("Wild Draw Four", ".shout")
    host = await ana.friend("Ana")
    await host.do("lock", locked=True)
    await tv.page.reload()
    await tv.sees("Blue", ".in-force")
    await host.do("finish")
    await expect(tv(".podium .name").first).to_have_css("color", "rgb(255, 255, 255)")


async def test_a_television_follows_a_split_and_outlasts_a_restart(spawn, visit):
    """Following and reconnecting are both the page's doing."""
    server = await spawn("--unlimited")
    async with Lobby(server.port) as lobby:
        ana = await lobby.create("Ana")
        for name in ("Ben", "Cy", "Di", "Eve"):
            await lobby.join(ana.table, name)
        await ana.do("lock", locked=True)
        (offer,) = [one for one in await ana.do("offer_screen") if one["type"] == "move_code"]
        tv = await visit(f"http://127.0.0.1:{server.port}/tv", TELEVISION)
        await tv("input:focus").press_sequentially(offer["code"])
        await tv.sees("Ana", ".tv-seats")
        await ana.do("split", title="Friday")
        await expect(tv(".live-table .top-card")).to_have_count(2)

        await server.kill()
        await tv.sees("Reconnecting", ".banner")
        await server.start()
        host = await lobby.enter("join_club", club=ana.view["new_club"], token=ana.token)
        await host.do("set_title", title="Saturday")
        await tv.sees("Saturday")
        await expect(tv(".banner")).to_be_empty()
        await host.do("lock", locked=True)
        await tv.page.reload()
        await tv.sees("Saturday")
        await expect(tv(".live-table .top-card")).to_have_count(2)
