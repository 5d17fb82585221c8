"""What can be measured of the look: the cards, the room on the table, and the order of things."""

import colorsys
import re
from io import BytesIO
from itertools import product

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.support.pages import DESKTOP, PHONE, SIDEWAYS, SMALL
from tests.support.saved import evening_of

SIZES = [(320, 568), (360, 640), (390, 844), (667, 375), (844, 390), (820, 1180), (1440, 900)]
TWELVE = "r2 r7 rD y1 y6 yS g4 g9 gR b3 b8 W4"
OTHERS = ["g1 g2 g4 y8 b9", "b1 b2", "y1 y2 y4 rS W4 bD"]
LARGE = """if (location.host) localStorage['four-colors.1.largeText'] = 'true'"""

# The cards whose number is small, or whose number or small shape is under another card.
HARD_TO_READ = """() => [...document.querySelectorAll('.hand button')].filter((card) => {
    const [sign, pip] = ['.sign, .stop', '.pip path'].map((css) => card.querySelector(css));
    const covered = (part) => {
        const {x, y, width, height} = part.getBBox();
        return [[x, y], [x + width, y], [x, y + height], [x + width, y + height]].some((corner) => {
            const at = new DOMPoint(...corner).matrixTransform(part.getScreenCTM());
            return !card.contains(document.elementFromPoint(at.x, at.y));
        });
    };
    return sign.getBoundingClientRect().height < 17 || covered(sign) || (pip && covered(pip));
}).map((card) => card.dataset.card)"""

# The pairs, one from each selector, that are closer than the gap.
CROWDED = """([first, second, gap]) => {
    const shown = (css) => [...document.querySelectorAll(css)].filter((el) => el.checkVisibility());
    const name = (el) => el.getAttribute('class') ?? el.tagName;
    return shown(first).flatMap((one) => shown(second).filter((other) => {
        const [a, b] = [one, other].map((el) => el.getBoundingClientRect());
        const apart = [a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom];
        return Math.max(...apart) < gap;
    }).map((other) => `${name(one)} / ${name(other)}`));
}"""


def four_with(hand, top="g7", **rules):
    evening = evening_of("Ana", "Maximiliane", "normal", "Christopher", turn_seconds=0, **rules)
    return evening.deal([hand, *OTHERS], top=top)


async def resize(visitor, width, height):
    """The table and the hand are laid out over the next few frames."""
    await visitor.page.set_viewport_size({"width": width, "height": height})
    for _ in range(5):
        await visitor.page.evaluate("() => new Promise(requestAnimationFrame)")


def contrast(*colors):
    """The ratio that WCAG defines, from 1 to 21."""

    def light(color):
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    return max(map(light, colors)) / min(map(light, colors))


async def painted(visitor, selector, x, y):
    """The colour on the screen, at these fractions of an element's width and height."""
    box = await visitor(selector).bounding_box()
    x, y = box["x"] + x * box["width"], box["y"] + y * box["height"]
    picture = await visitor.page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return [part / 255 for part in Image.open(BytesIO(picture)).convert("RGB").getpixel((0, 0))]


@pytest.mark.parametrize("script", [None, LARGE], ids=["usual", "large"])
async def test_each_of_twelve_cards_shows_a_large_number_and_its_shape(sit, script):
    ana = await sit(four_with(TWELVE), script=script, reduced_motion="reduce")
    await expect(ana(".hand button")).to_have_count(12)
    for size in SIZES:
        await resize(ana, *size)
        assert await ana.page.evaluate(HARD_TO_READ) == [], size


@pytest.mark.parametrize("color", "rygb")
async def test_a_colour_stays_itself_when_dimmed_and_stands_out_on_its_cloth(sit, color):
    # A card that was drawn is the only one that can be played, so its colour shows both ways.
    other = "r" if color == "b" else "b"
    evening = evening_of("Ana", "Ben", turn_seconds=0)
    evening.deal([f"{color}1 {other}2", "W"], top=f"{color}5", pile=f"{color}8")
    ana = await sit(evening, DESKTOP, reduced_motion="reduce")
    await ana.press("Draw")
    dim, bright = f'.hand [data-card="{color}1"]', f'.hand [data-card="{color}8"]'
    await expect(ana(dim)).to_have_attribute("aria-disabled", "true")
    await expect(ana(bright)).to_have_attribute("aria-disabled", "false")
    dimmed, lit = [await painted(ana, card, 0.65, 0.3) for card in (dim, bright)]
    (hue, saturation, value), (lit_hue, lit_saturation, lit_value) = (
        colorsys.rgb_to_hsv(*surface) for surface in (dimmed, lit)
    )
    assert abs(hue - lit_hue) * 360 < 3
    assert saturation > lit_saturation - 0.02
    assert 0.75 < value / lit_value < 0.95
    ink = await ana(f"{dim} .sign").first.evaluate("(el) => getComputedStyle(el).stroke")
    ink = [int(part) / 255 for part in re.findall(r"\d+", ink)]
    assert min(contrast(ink, dimmed), contrast(ink, lit)) >= 4.5
    assert max(ink) > 0.4, "no number is black"
    cloth = await painted(ana, ".cloth", 0.7, 0.5)
    assert contrast(lit, cloth) >= (4.5 if color == "y" else 2.2)


async def test_the_middle_has_room_and_the_bar_keeps_off_the_table(sit):
    tables = [
        await sit(four_with(TWELVE, match_seconds=limit), language=code, reduced_motion="reduce")
        for limit, code in [(0, "de"), (3600, "ar")]
    ]
    await expect(tables[1](".match-clock")).to_be_visible()
    for ana, size in product(tables, SIZES):
        await resize(ana, *size)
        for check in [
            (".pile, .top, .direction svg", ":is(.left, .right) :is(.face, .count, .label)", 12),
            (".direction svg", ".pile, .top, .in-force, .far .figure", 2),
            (".bar > *", ".cloth, .felt :is(.face, .count, .label)", 0),
        ]:
            assert await ana.page.evaluate(CROWDED, check) == [], (size, ana.language)


@pytest.mark.parametrize("device", [SMALL, SIDEWAYS], ids=["upright", "sideways"])
async def test_home_shows_every_way_to_play_at_once_and_in_order(serve, visit, device):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/", device)
    await resize(ana, *device["viewport"].values())
    order = ["Play now", "Play with friends", "Today’s deal", "How to play"]
    tops = [(await ana.button(name).bounding_box())["y"] for name in order]
    assert tops == sorted(set(tops))
    await expect(ana(".links .button")).to_have_text(["How to play", "Leaderboard", "Privacy"])
    assert await ana.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert await ana.page.evaluate(CROWDED, [".me", ".home .button", 0]) == []


async def test_the_house_rules_open_with_a_few_and_the_rest_are_one_tap_further(sit):
    ana = await sit(evening_of("Ana"))
    await ana.press("Customize")
    shown = ana(".rule:visible")
    await expect(shown).to_contain_text(["Time limit", "Stacking", "Jump-in", "Seven-zero"])
    assert await shown.count() <= 6
    await ana.press(ana("summary"))
    await expect(shown).to_have_count(await ana(".rule").count())


async def test_a_time_limit_outlasts_a_preset_and_is_shown_to_everyone(sit, visit):
    ana = await sit(evening_of("Ana", "Ben"), PHONE)
    ben = await visit(ana.page.url, name="Ben")
    await expect(ben(".presets")).to_contain_text("Classic")
    await expect(ben(".limit")).to_be_hidden()
    await ana.press("Customize")
    await ana.page.get_by_label("Time limit in minutes").fill("10")
    await ana.enter()
    await ana.press("Party")
    await expect(ben(".presets b")).to_have_text("Party")
    await expect(ben(".limit")).to_have_text("Time limit: 10 minutes")
    assert ana.lobby.room.state.rules.match_seconds == 600
    await ana.close_dialogs()
    await ana.press("Start")
    await expect(ben(".match-clock")).to_be_visible()
    await expect(ben(".bar h1")).to_have_text("Round 1")


async def test_home_says_that_a_solo_game_has_a_time_limit(serve, visit):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/")
    await ana.press("Against 3 bots")
    await ana.press("Customize")
    await ana.page.get_by_label("Time limit in minutes").fill("5")
    await ana.enter()
    await ana.close_dialogs()
    await expect(ana(".chosen")).to_have_text("Time limit: 5 minutes")
