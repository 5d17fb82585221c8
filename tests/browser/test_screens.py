"""Every screen at three sizes, and stretched. With SCREENSHOTS=folder, each is saved there too.

LANGUAGES=de,ar adds those languages, on the smallest phone.
"""

import os
import re
from functools import partial
from pathlib import Path

import pytest

from engine import facts as f
from server import codes
from server.game.table import play
from tests.server.features.clubs.test_clubs import play_out, sit_down
from tests.support import saved
from tests.support.pages import DESKTOP, SIDEWAYS, SMALL
from tests.support.programs import missing
from tests.support.saved import save, token

MOVING = {"reduced_motion": "no-preference"}  # what motion leaves behind must fit the smallest too
SIZES = {"phone": SMALL | MOVING, "sideways": SIDEWAYS, "desktop": DESKTOP}
for _language in ["stretched", *filter(None, os.environ.get("LANGUAGES", "").split(","))]:
    SIZES[_language] = SMALL | {"language": _language}
HANDS = ["r2 r7 yS y3 g5 gD b8 W", "g1 g2 g4 y8 b9", "b1 b2", "y1 y2 y4 rS W4 bD"]
THIRTY = " ".join(color + face for color in "ygb" for face in "012345SRD") + " r1 W W4"

DIALOGS = [
    ["Players"],
    ["How to play", "House rules"],
    ["How to play", "Keyboard"],
    ["Settings", "Change device"],
    ["Settings", "Erase me"],
    ["Leave the table"],
]

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"

VIOLATIONS = """async () => (await axe.run({resultTypes: ['violations']})).violations
    .flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 120)}`))"""

SETTLED = """() => !document.querySelector('.motion > :not(.spent), .worth:not(.up)')
    && document.getAnimations().every((a) => a.effect.getComputedTiming().endTime > 4000
        || a.playState === 'finished')
    && [...document.images].every((image) => image.naturalWidth)"""

FITS = """() => [...document.querySelectorAll('.seat, .pile, .top, .hand button, .actions button')]
    .map((el) => el.getBoundingClientRect())
    .every((b) => b.left >= 0 && b.top >= 0 && b.right <= innerWidth && b.bottom <= innerHeight)
    && document.documentElement.scrollWidth <= innerWidth
    && (!document.querySelector('.table') || document.documentElement.scrollHeight <= innerHeight)
"""

# Text that is cut off, or runs out of its box or off the screen. What players typed may be cut.
SPILLED = """() => {
    const scope = [...document.querySelectorAll('dialog')].at(-1) ?? document.body;
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT), spilled = [];
    while (walker.nextNode()) {
        const node = walker.currentNode, el = node.parentElement, range = new Range();
        if (!el.checkVisibility() || el.closest('bdi, .unseen, option, .log, .spent')) continue;
        range.selectNode(node);
        const text = range.getBoundingClientRect();
        let box = el;
        while (getComputedStyle(box).display === 'inline') box = box.parentElement;
        const {left, right} = box.getBoundingClientRect();
        const [from, to] = [Math.max(0, left) - 1, Math.min(innerWidth, right) + 1];
        if (text.width && (text.left < from || text.right > to)) spilled.push(node.data);
    }
    return spilled;
}"""

# Buttons that are too low for a finger, and text that is too small to read.
TOO_SMALL = """() => [...document.querySelectorAll('body *')].filter((el) => {
    if (!el.checkVisibility() || el.closest('.unseen, .spent')) return false;
    const hasText = [...el.childNodes].some((node) => node.data?.trim());
    return (el.matches('.button') && el.offsetHeight < 44)
        || (hasText && parseFloat(getComputedStyle(el).fontSize) < 11);
}).map((el) => el.outerHTML)"""

# In the stretched language, a plain letter can only come from outside the catalogue.
PLAIN_WORDS = """() => {
    const copy = document.body.cloneNode(true);
    for (const el of copy.querySelectorAll('[translate=no], kbd, code, noscript')) el.remove();
    const labels = [...copy.querySelectorAll('*')].flatMap((el) =>
        ['aria-label', 'title', 'placeholder', 'alt'].map((name) => el.getAttribute(name)));
    for (const el of copy.querySelectorAll('*')) el.append(' ');
    return [document.title, copy.textContent, ...labels].join(' ').match(/[A-Za-z]{3,}/g) ?? [];
}"""
NAMES_AND_UNITS = re.compile(
    "Ana|Ben|Eve|Flo|Dot|Pip|Zig|Maximiliana|Lengthy|Friday|cards|and|(second|hour|day)s"
    "|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
)

# How many cards show their corner, with room for a finger.
TAPPABLE = """() => [...document.querySelectorAll('.hand button')].filter((card) => {
    const {x, y} = card.getBoundingClientRect();
    return [[5, 5], [28, 5], [5, 28], [28, 28]]
        .every(([dx, dy]) => card.contains(document.elementFromPoint(x + dx, y + dy)));
}).length"""


evening_of = partial(saved.evening_of, turn_seconds=99)  # looking takes longer than a turn


@pytest.fixture(params=SIZES)
def size(request):
    return request.param


@pytest.fixture
def look(size):
    if not AXE.exists():
        missing("axe-core", "install Node.js and run `npm ci`")
    axe = AXE.read_text()

    async def check(visitor, name, selector):
        page = visitor.page
        await page.wait_for_selector(selector)
        await page.wait_for_function(SETTLED)
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/{size}-{name}.png")
        assert await page.evaluate(FITS), name
        assert await page.evaluate(SPILLED) == [], name
        if name != "screen":  # a television's text goes by the size of its screen
            assert await page.evaluate(TOO_SMALL) == [], name
        if size == "stretched":
            words = await page.evaluate(PLAIN_WORDS)
            assert [word for word in words if not NAMES_AND_UNITS.fullmatch(word)] == [], name
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(axe)
        assert await page.evaluate(VIOLATIONS) == [], name

    return check


async def test_the_way_in(serve, visit, size, look):
    lobby = await serve(public_url="https://cards.example.org/")
    ana = await visit(f"http://127.0.0.1:{lobby.port}/", SIZES[size])
    await look(ana, "home", ".plain-screen")
    for page in ("How to play", "Settings", "Privacy"):
        await ana.press(page)
        await look(ana, page.split()[-1], "dialog")
        await ana.press("Close")
    await ana.press(ana(".company"))
    await look(ana, "bots", "dialog .chip")
    await ana.press("Close")
    await ana.press("Play with friends")
    await look(ana, "name", "form")
    await ana.give_name("Ana")
    await ana.press(ana.button("Add bot").last)
    await look(ana, "lobby", ".bot")
    for page in ("Invite friends", "Customize"):
        await ana.press(page)
        await look(ana, page.split()[0].lower(), "dialog")
        if page == "Customize":
            await ana.press(ana("summary"))
            await look(ana, "more-rules", "details[open]")
        await ana.press("Close")
    await ana.page.goto(f"http://127.0.0.1:{lobby.port}/?table=AAAAAAAAAA")
    await look(ana, "gone", ".plain-screen .main")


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
    await look(ana, "picker", ".choice")
    await ana.press("Cancel")
    await ana.press("Menu")
    await look(ana, "menu", "dialog")
    await ana.press("Close")
    for *path, page in DIALOGS:
        await ana.menu(*path, page)
        await look(ana, page.split()[0].lower(), "dialog" + " ~ dialog" * len(path))
        await ana.close_dialogs()
    await ben.do("say", text="Good luck, everyone!")
    await ana.press("Chat")
    await look(ana, "chat", ".lines li")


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
    ana = await sit(evening_of("Ana", "Ben", "normal", "Cy").deal(HANDS).under_way(), SIZES[size])
    await ana.lobby.room.submit(play.finish)
    await look(ana, "ended-early", ".result.final")


async def test_the_house_rules(sit, size, look):
    rules = {"stacking": True, "wild_four": "challenge", "seven_zero": True, "jump_in": True}
    hands = ["g7 g7 g1 b2 W4", "r1 r2 r4", "W4 r9 b1 y5 yS"]
    ana = await sit(evening_of("Ana", "Ben", "Cy", **rules).deal(hands, lead=2), SIZES[size])
    await (await ana.friend("Cy")).do("play", step=1, card="W4", color="g")
    await look(ana, "challenge", ".asking")
    await ana.press("Challenge")
    await look(ana, "shown", ".asking .small")
    await ana.press("Close")
    await ana.play("g7")
    await look(ana, "swap", ".choice")
    evening = evening_of("Ana", "Ben", "Cy", **rules).deal(["rD g1 b2", "rD r1 r2", "y1"], lead=1)
    ana = await sit(evening.play("Ben", "rD"), SIZES[size])
    await look(ana, "jump", ".jump")


async def test_teams_and_a_review(sit, size, look):
    await look(
        await sit(evening_of("Ana", "Ben", "hard", teams=True), SIZES[size]), "partners", ".team"
    )
    evening = evening_of("Ana", "Ben", "Cy", "normal", teams=True, target=0, first_card="any")
    hands = ["W4 r1 r5 g2 W", "b1 b2 b4 b5", "y1", "g1 g4 g5"]
    ana = await sit(evening.deal(hands, top="W"), SIZES[size])
    await look(ana, "teams", ".mine")
    for action in (f.Play(0, "W4", "y"), f.Play(2, "y1")):
        await ana.lobby.room.submit(lambda draft, action=action: play.act(draft, action))
    await look(ana, "team-win", ".result.final")
    await ana.settled()
    await ana.press("Review")
    await look(ana, "review", ".review li")


async def test_the_board_and_a_replay(sit, size, look):
    ana = await sit(
        evening_of("Ana", "Ben", "hard", "Cy")
        .deal(["rS r1", "g1 g2 g4 y8 b9", "b1 b2 W", "y1 y2 y4 gS W4 bD"])
        .under_way(),
        SIZES[size],
    )
    for action in (f.Play(0, "rS", call=True), f.TimeOut(2), f.TimeOut(3), f.Play(0, "r1")):
        await ana.lobby.room.submit(lambda draft, action=action: play.act(draft, action))
    await ana.menu("How to play", "Is the deal fair?")
    await look(ana, "fair", "code")
    await ana.close_dialogs()
    await ana.menu("Leaderboard")
    await look(ana, "board", "table")
    await ana.page.goto(await ana(".result a").evaluate("(a) => a.href"))
    await ana.press("Next move")
    await look(ana, "replay", ".replay")


async def test_a_club(serve, visit, size, look):
    lobby = await serve(public_url="https://cards.example.org/")
    rules = {"target": 0, "starting_hand": 3, "last_call": "off"}
    host = await lobby.enter(
        "create_club", title="Friday cards", name="Ana", rules=rules, token=token("Ana")
    )
    ana = await visit(f"http://127.0.0.1:{lobby.port}/?club={host.club}", SIZES[size], "Ana")
    names = ["Ben", "Maximiliana Lengthy", "Cy", "Di", "Eve", "Flo"]
    members = [await lobby.enter("join_club", club=host.club, name=name) for name in names]
    await host.do("sit_out", on=True)
    await host.do("set_tournament", seatings=3)
    await host.do("seat_all")
    await play_out((await sit_down([lobby], members))[0])
    await look(ana, "club", ".standings td")
    await ana.press("All results")
    await look(ana, "results", ".records td")
    await ana.close_dialogs()
    await ana.press("Club menu")
    await look(ana, "club-menu", "dialog .menu")
    await ana.press("Members")
    await look(ana, "members", ".players")
    await ana.page.goto(f"{ana.page.url}&screen")
    await look(ana, "screen", ".top-card")


async def test_a_television_can_be_read_on_the_cloth_of_every_colour(serve, visit):
    lobby = await serve()
    screen = await visit(f"http://127.0.0.1:{lobby.port}/healthz", DESKTOP)
    for color in "yrgb":
        evening = evening_of("Ana", "Ben", turn_seconds=0).deal(["W W", "W4"], top=f"{color}5")
        await save(evening, lobby.service.node.store, code := codes.new_code())
        await screen.page.goto(f"http://127.0.0.1:{lobby.port}/?table={code}&screen")
        await screen.page.wait_for_selector(".top-card")
        await screen.page.evaluate(AXE.read_text())
        assert await screen.page.evaluate(VIOLATIONS) == [], color
