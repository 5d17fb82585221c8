"""Every screen at three sizes. With SCREENSHOTS=folder, each is saved there too."""

import os

import pytest

from tests.support.pages import DESKTOP, PHONE, SIDEWAYS
from tests.support.saved import evening_of

SIZES = {"phone": PHONE, "sideways": SIDEWAYS, "desktop": DESKTOP}
HANDS = ["r2 r7 yS y3 g5 gD b8 W", "g1 g2 g4 y8 b9", "b1 b2", "y1 y2 y4 rS W4 bD"]
THIRTY = " ".join(color + face for color in "ygb" for face in "012345SRD") + " r1 W W4"

FITS = """() => [...document.querySelectorAll('.table :is(.seat, .pile, .top, .hand button, .actions button)')]
    .map((el) => el.getBoundingClientRect())
    .every((box) => box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight)
    && document.documentElement.scrollWidth <= innerWidth"""

# How many cards show their corner, with room for a finger.
TAPPABLE = """() => [...document.querySelectorAll('.hand button')].filter((card) => {
    const {x, y} = card.getBoundingClientRect();
    return [[4, 4], [28, 4], [4, 28], [28, 28]].every(([dx, dy]) => card.contains(document.elementFromPoint(x + dx, y + dy)));
}).length"""


@pytest.fixture(params=SIZES)
def size(request):
    return request.param


@pytest.fixture
def look(size):
    async def check(visitor, name, selector):
        page = visitor.page
        await page.wait_for_selector(selector)
        await page.wait_for_function(
            "() => document.getAnimations().every((a) => a.effect.getTiming().iterations > 9)"
        )
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/{size}-{name}.png")
        assert await page.evaluate(FITS), name

    return check


async def test_the_way_in(serve, visit, size, look):
    lobby = await serve(public_url="https://cards.example.org/")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", SIZES[size])
    await look(ana, "home", ".door")
    await ana.press("Play with friends")
    await look(ana, "name", "form")
    await ana.give_name("Ana")
    await ana.press(ana.button("Add bot").last)
    await look(ana, "lobby", ".bot")
    await ana.page.goto(f"http://127.0.0.1:{lobby.port}/?table=AAAAAAAAAA")
    await look(ana, "gone", "text=This table is gone")


async def test_the_table(sit, size, look):
    evening = evening_of("Ana", "Ben", "normal", "Cy").deal(
        HANDS, top="r5", lead=3, pile="b3 g9 y6 r8 g7"
    )
    ana = await sit(evening, SIZES[size])
    cy = await ana.friend("Cy")
    await cy.do("play", step=1, card="W4", color="b")
    ben = await ana.friend("Ben")
    await ben.do("play", step=2, card="b9")
    await ben.until(lambda view: view["turn"] == 3)
    await cy.do("draw", step=4)
    await look(ana, "table", ".mine")
    await ana.play("W")
    await look(ana, "picker", ".picker")
    await ana.press("Cancel")
    await ana.press("Menu")
    await look(ana, "menu", "dialog")
    for page in ("Players", "House rules", "Invite friends"):
        await ana.press(page)
        await look(ana, page.split()[0].lower(), f"dialog[aria-label='{page}']")
        await ana.page.keyboard.press("Escape")


async def test_a_hand_of_thirty(sit, size, look):
    ana = await sit(
        evening_of("Ana", "Maximiliana Lengthy", "Cy").deal([THIRTY, "r5", "r6"]), SIZES[size]
    )
    await look(ana, "thirty", ".mine")
    assert await ana.page.evaluate(TAPPABLE) == 30


async def test_the_results(sit, size, look):
    evening = evening_of("Ana", "Ben", "normal", "Cy", target=100).deal(["r1", *HANDS[1:]])
    ana = await sit(evening, SIZES[size])
    await ana.play("r1")
    await look(ana, "match", ".result.final")
    ana = await sit(evening_of("Ana", "Ben", "Cy").deal(["r1", THIRTY[:50], "W4"]), SIZES[size])
    await ana.play("r1")
    await look(ana, "round", ".result")
