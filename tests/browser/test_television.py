from playwright.async_api import expect

from tests.support.saved import CODE, evening_of

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
OFFER = """async (table) => {
    const main = document.querySelector('script[type=module]').src;
    const { openTelevision } = await import(new URL('dialogs/television.js', main));
    openTelevision({ link: location.href, table, view: { you: 0 } });
}"""


async def test_a_television_takes_a_code_shows_no_hand_and_outlasts_a_lock(sit, visit):
    hands = ["r2 r7 yS", "W4 g2 g4"]
    ana = await sit(evening_of("Ana", "Ben").deal(hands, top="r5", lead=1, pile="b3 g9 y6 r8 g7"))
    await ana.page.evaluate(OFFER, CODE)
    tv = await visit(f"http://127.0.0.1:{ana.lobby.port}/tv", TELEVISION)
    await tv("input:focus").press_sequentially((await ana(".short-code").inner_text()).lower())
    await expect(tv(".tv-seats b")).to_have_text(["3", "3"])
    await expect(tv(".hand")).to_have_count(0)

    ben = await ana.friend("Ben")
    await ben.do("play", step=1, card="W4", color="b")
    await tv.sees("Wild Draw Four", ".shout")
    await (await ana.friend("Ana")).do("lock", locked=True)
    await tv.page.reload()
    await tv.sees("Blue", ".in-force")
