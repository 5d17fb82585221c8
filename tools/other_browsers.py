"""Play a whole match, from a friend's link, in Firefox and in WebKit.

xvfb-run python -m tools.other_browsers [FOLDER_FOR_SCREENSHOTS]

On Debian it needs firefox-esr, webkit2gtk-driver, xvfb and xauth, and a geckodriver.
"""

import asyncio
import shutil
import sys
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from four_colors import Client, Rules
from tools.autoplay import AUTOPLAY
from tools.processes import Node
from tools.programs import find

_HAND_IS_SPREAD = """const cards = [...document.querySelectorAll('.hand button')];
return new Set(cards.map((card) => card.style.cssText)).size === cards.length
    && cards.every((card) => card.offsetWidth < innerWidth / 3)"""


def firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    return webdriver.Firefox(options, webdriver.FirefoxService(find("geckodriver")))


def webkit() -> WebDriver:
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver") or "WebKitWebDriver")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


def play(browser: WebDriver, link: str, pictures: Path | None) -> None:
    name = f"{browser.capabilities['browserName']} {browser.capabilities['browserVersion']}"

    def wait_for(css: str, picture: str) -> None:
        WebDriverWait(browser, 600, 0.1).until(lambda b: b.find_elements(By.CSS_SELECTOR, css))
        if pictures:
            time.sleep(2)
            browser.save_screenshot(str(pictures / f"{name.split()[0]}-{picture}.png"))

    browser.set_window_size(500, 900)
    browser.get(link)
    wait_for("form input", "name")
    browser.find_element(By.CSS_SELECTOR, "form input").send_keys("Zoë")
    browser.find_element(By.CSS_SELECTOR, "form .main").click()
    wait_for(".mine .hand button", "table")
    assert browser.execute_script(_HAND_IS_SPREAD)
    browser.refresh()
    wait_for(".hand button", "reloaded")
    browser.find_element(By.CSS_SELECTOR, ".pile").click()
    browser.execute_script(f"({AUTOPLAY})(40)")
    wait_for(".result.final:not([hidden])", "podium")
    problems = browser.execute_script("return problems")
    print(f"{name}: {browser.find_element(By.CSS_SELECTOR, '.result h2').text} Errors: {problems}")
    assert not problems


async def host(table: Client) -> None:
    await table.until(lambda view: len(view.seats) == 2)
    await table.start(["normal", "hard"])
    async for view in table.turns():
        await (table.play(view.playable[0], "g") if view.playable else table.draw())


async def main(pictures: Path | None) -> None:
    async with Node("memory", "--unlimited", "--bot-delay", 0.02, "--result-seconds", 1) as node:
        for start in (firefox, webkit):
            async with Client(node.url, "Ana", rules=Rules(target=200)) as table:
                hosting = asyncio.create_task(host(table))
                with await asyncio.to_thread(start) as browser:
                    await asyncio.to_thread(play, browser, table.link, pictures)
                hosting.cancel()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]) if sys.argv[1:] else None))
