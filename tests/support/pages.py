"""A person at the page."""

import asyncio
import re
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.support.catalogues import texts_in
from tests.support.saved import CODE, token

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SMALL = PHONE | {"viewport": {"width": 320, "height": 568}}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
DESKTOP = {"viewport": {"width": 1440, "height": 900}}

PLAYABLE = '.hand [aria-disabled="false"]'
CORNER = {"x": 22, "y": 28}  # the part of a card that its neighbours leave showing
POSITION = """() => [...document.querySelectorAll('.hand button, .top, .pile, .count')]
    .map((el) => el.getAttribute('aria-label'))"""

# On a busy machine a scripted press can arrive seconds late, as no person's does. While a script
# plays towards a goal, a press that has missed the controls of play, or the moment, is dropped.
PLAYER = """
lastClick = -1e9;
goal = null;
const CONTROLS = ['.choice', ...['.call', '.hand button', '.draw', '.result:not(.final) .main']
    .map((css) => `${css}[aria-disabled="false"]`)];
showing = (css) => [...document.querySelectorAll(css)].find((el) => el.checkVisibility());
nextTap = () => {
    if (showing(goal)) return 'done';
    const box = CONTROLS.map(showing).find((el) => el && !el.closest('[data-sudden], [inert]'))
        ?.getBoundingClientRect();
    return box && [box.x + 22, box.y + 26];
};
for (const type of ['click', 'keydown']) addEventListener(type, (event) => {
    if (goal && (showing(goal) || (type === 'click' && !event.target.closest(CONTROLS)))) {
        event.stopImmediatePropagation();
        event.preventDefault();
    } else if (type === 'click' || [' ', 'Enter'].includes(event.key)) lastClick = event.timeStamp;
}, true);
"""

SEEN_THE_TIPS = """try {
    localStorage['four-colors.1.tips'] ??= '["play", "draw", "call", "catch", "wild"]';
} catch {}"""


class Visitor:
    def __init__(self, page, url, touch):
        self.page, self.touch, self.problems = page, touch, []
        self.language = "en"
        home = urlsplit(url).netloc
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", lambda r: home in r.url or self.problems.append(r.url))
        page.on("console", lambda m: "Security Policy" in m.text and self.problems.append(m.text))

    def __call__(self, selector):
        return self.page.locator(selector)

    def say(self, english):
        """A pattern for this text in the visitor's language."""
        if self.language == "en":
            return english
        theirs = texts_in(self.language)
        meant = [theirs[key] for key, text in texts_in("en").items() if text == english]
        either = "|".join(re.sub(r"\\?\s", r"\\s", re.escape(text)) for text in meant)  # any space
        return re.compile(f"^({either})$")

    def button(self, name):
        return self.page.get_by_role("button", name=self.say(name), exact=True)

    async def press(self, target, **options):
        target = self.button(target) if isinstance(target, str) else target
        await self.pause()
        await (target.tap if self.touch else target.click)(**options)

    async def play(self, card):
        await self.press(self(f'.hand [data-card="{card}"]').last, position=CORNER)

    async def pause(self):
        """Until the next tap would not be half of a double tap."""
        await self.page.wait_for_function("() => new Event('now').timeStamp - lastClick > 300")

    async def settled(self):
        """Until whatever has just appeared is ready for a tap."""
        await expect(self("[data-sudden]")).to_have_count(0)

    async def sees(self, text, within="body"):
        await expect(self(within)).to_contain_text(text)

    async def give_name(self, name):
        await self.page.get_by_label(self.say("Your name")).fill(name)
        await self.page.keyboard.press("Enter")

    async def host(self, name):
        """Open a table from the home screen, and return its link."""
        await self.press("Play with friends")
        await self.give_name(name)
        await self.page.wait_for_selector(".lobby")
        return self.page.url

    async def menu(self, *path):
        for label in ("Menu", *path):
            await self.press(label)

    async def link(self):
        """The one that a dialog is showing."""
        return await self("dialog .invite input").last.input_value()

    async def close_dialogs(self):
        while await self("dialog").count():
            await self.page.keyboard.press("Escape")

    async def enter(self, key="Enter"):
        """Not so soon after the last that it would be half of a double press."""
        await self.pause()
        await self.page.keyboard.press(key)

    async def friend(self, name):
        """A socket in another seat of the prepared table."""
        return await self.lobby.join(CODE, name, token=token(name))

    async def position(self):
        return await self.page.evaluate(POSITION)

    @asynccontextmanager
    async def playing_towards(self, goal):
        await self.page.evaluate("(css) => { goal = css; }", goal)
        async with asyncio.timeout(240):
            yield
        await self.page.evaluate("goal = null")

    async def play_until(self, goal):
        """Play by pointer until `goal` shows."""
        pointer = self.page.touchscreen.tap if self.touch else self.page.mouse.click
        async with self.playing_towards(goal):
            while True:
                spot = await self.page.wait_for_function("() => nextTap()", timeout=0)
                if (spot := await spot.json_value()) == "done":
                    return
                await pointer(*spot)
