"""A name is never cut or covered, and a word of eleven letters stays on one line."""

import pytest

from tests.browser.test_large_text import LARGE
from tests.support.pages import SMALL
from tests.support.saved import evening_of

NAMES = {
    "de": ["Maximiliane", "Großmutter Erna", "Bartholomew"],
    "zh-Hans": ["司马相如和卓文君一家", "爱新觉罗启星", "诸葛孔明先生的好朋友们"],
    "ar": ["فاطمة الزهراء", "عبدالرحمن المستنصر", "شمس الدين الأندلسي"],
}
HANDS = ["g1 g2", "b1 b2", "r9 W4"]
SIZES = [(320, 568), (390, 844), (640, 360), (1440, 900)]

NOT_WHOLE = r"""(names) => names.filter((el) => {
    const linesOf = (from, to) => {
        const range = new Range();
        range.setStart(el.firstChild, from);
        range.setEnd(el.firstChild, to);
        return [...range.getClientRects()];
    };
    const meets = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
    const above = el.closest('.seat')
        ? [...document.querySelectorAll('.prompt, .asking, .reacting, .actions .button')]
        : [];
    const covered = (line) => above.some((other) =>
        other.checkVisibility({visibilityProperty: true})
        && meets(line, other.getBoundingClientRect()));
    return el.scrollWidth > el.clientWidth + 1
        || linesOf(0, el.textContent.length)
            .some((line) => line.left < 0 || line.right > innerWidth || covered(line))
        || [...el.textContent.matchAll(/[^\s\p{sc=Han}]+/gu)].some(({0: word, index}) =>
            new Set(linesOf(index, index + word.length).map(({top}) => top)).size > 1);
}).map((el) => el.textContent)"""


async def assert_whole(visitor, within):
    names = visitor(f"{within} .name:visible")
    await names.first.wait_for()
    for width, height in reversed(SIZES):
        await visitor.page.set_viewport_size({"width": width, "height": height})
        await visitor.page.evaluate("new Promise(requestAnimationFrame)")
        assert await names.evaluate_all(NOT_WHOLE) == [], (within, width)


@pytest.mark.parametrize("script", [LARGE, None], ids=["large", "usual"])
@pytest.mark.parametrize("language", NAMES)
async def test_names_are_whole_from_the_lobby_to_the_replay(sit, language, script):
    people, options = ["Ana", *NAMES[language]], {"language": language, "script": script}
    await assert_whole(await sit(evening_of(*people), SMALL, **options), ".chairs")

    evening = evening_of(*people, wild_four="challenge", seven_zero=True, turn_seconds=99)
    evening.deal(["g7 g1 b2", *HANDS], top="r5", lead=3).play(people[3], "W4", "g")
    ana = await sit(evening, SMALL, **options)
    await (await ana.friend("Ana")).do("rename", name="Alexandrina")
    await ana.sees("Alexandrina", ".seat.near")
    await assert_whole(ana, ".with-challenge .seat")
    await ana.settled()
    for label in ("Challenge", "Close"):
        await ana.press(label)
    await ana.play("g7")
    await assert_whole(ana, ".choice")

    ana = await sit(evening_of(*people, target=0).deal(["r1", *HANDS]), SMALL, **options)
    await ana.play("r1")
    await assert_whole(ana, ".podium")
    await ana.page.goto(await ana(".result a").evaluate("(a) => a.href"))
    await assert_whole(ana, ".replay")
