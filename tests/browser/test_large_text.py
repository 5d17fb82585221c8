import pytest
from playwright.async_api import expect

from tests.support.pages import SMALL
from tests.support.saved import evening_of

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
