import pytest
from playwright.async_api import expect

from tests.browser.test_screens import SPILLED
from tests.support.pages import SMALL
from tests.support.saved import evening_of, token
from tests.support.sockets import fetch

LARGE = """if (location.host) localStorage['four-colors.1.largeText'] = 'true'"""
HANDS = ["r2 r7 yS y3 g5 gD b8", "g1 g2", "b1 b2", "y1 y2"]
CUT_OFF = """() => [...document.querySelectorAll('main :is(.name, .button, .prompt, .count)')]
    .filter((el) => {
        const box = el.getBoundingClientRect();
        return box.width && (box.left < 0 || box.right > 320 || el.scrollWidth > el.clientWidth + 6)
    }).map((el) => el.textContent)"""


@pytest.mark.parametrize("dealt", [False, True])
async def test_large_german_text_is_not_cut_off_on_a_small_phone(sit, dealt):
    evening = evening_of("Ana", "Maximiliane", "Großmutter Erna", "Christopher")
    if dealt:
        evening.deal(HANDS, top="r5", lead=0)
    ana = await sit(evening, SMALL, language="de", script=LARGE, reduced_motion="reduce")
    await expect(ana("html.large")).to_be_attached()
    assert await ana.page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("script", [LARGE, None], ids=["large", "usual"])
async def test_sideways_the_buttons_hold_their_words(sit, script):
    evening = evening_of("Ana", "Maximiliane", "Bartholomew", "Christopher")
    evening.deal(HANDS, top="r5", lead=0, pile="r1")
    sideways = SMALL | {"viewport": {"width": 640, "height": 360}}
    ana = await sit(evening, sideways, language="de", script=script, reduced_motion="reduce")
    await ana.press("Draw")
    await expect(ana.button("Keep")).to_be_visible()
    spilling = "(all) => all.filter((el) => el.scrollWidth > el.clientWidth).length"
    assert await ana(".actions .button").evaluate_all(spilling) == 0
    if script:
        assert await ana.page.evaluate(BROKEN_WORDS, ".felt .name") == []


async def test_a_pause_and_a_request_for_a_seat_fit_together(sit, visit):
    evening = evening_of("Ana", "Ben", "Cy").deal(HANDS[:3], top="r5", lead=0)
    ana = await sit(evening, SMALL, language="de", script=LARGE, reduced_motion="reduce")
    await (await ana.friend("Ben")).do("pause")
    stranger = await visit(ana.page.url)
    await stranger.press(stranger(".pick-name button"))
    await expect(ana(".paused .vouch button")).to_have_count(2)
    assert await ana.page.evaluate(SPILLED) == []
    assert await ana.page.evaluate(BROKEN_WORDS, ".seat .name") == []


BROKEN_WORDS = """(css) => [...document.querySelectorAll(css)].flatMap((el) =>
    [...el.textContent.matchAll(/\\S+/g)].filter(({ 0: word, index }) => {
        const range = new Range();
        range.setStart(el.firstChild, index);
        range.setEnd(el.firstChild, index + word.length);
        const [line, ...more] = range.getClientRects();
        return more.length || line.left < 0 || line.right > innerWidth
            || [el, el.parentNode].some((box) => box.scrollWidth > box.clientWidth + 1);
    }).map(([word]) => word))"""


@pytest.mark.parametrize(
    ("script", "language"),
    [(LARGE, "de"), (LARGE, "ar"), (None, "de")],
    ids=["large", "large in Arabic", "usual"],
)
async def test_lists_show_whole_names_on_a_small_phone(sit, visit, script, language):
    names = ["Maximiliane", "Bartholomew", "Christopher"]
    evening = evening_of("Ana", *names, target=0).deal(["r1", *HANDS[1:]], top="r5", lead=0)
    settings = {"operator_password": "open sesame"}
    ana = await sit(evening.under_way(), SMALL, settings, language=language, script=script)
    for name in names:
        await (await ana.friend(name)).do("save_player", token=token(name), name=name)
    await ana.menu("Players")
    await expect(ana(".players bdi")).to_have_text(["Ana", *names])
    assert await ana.page.evaluate(BROKEN_WORDS, ".players bdi") == []
    await ana.close_dialogs()
    await ana.play("r1")
    await ana.page.wait_for_selector(".result.final")
    assert b"Christopher" in (await fetch(ana.lobby.port, "/api/leaderboard"))[2]
    await ana.settled()
    await ana.menu("Leaderboard")
    await ana.sees("Christopher", ".board")
    assert await ana.page.evaluate(BROKEN_WORDS, ".board bdi") == []

    operator = await visit(f"http://127.0.0.1:{ana.lobby.port}/operator", SMALL, script=script)
    await operator.page.get_by_label("Password").fill("open sesame")
    await operator.press("Enter")
    await operator.sees("Christopher", ".board")
    assert await operator.page.evaluate(BROKEN_WORDS, ".board :is(.chip, bdi)") == []
