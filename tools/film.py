"""Film real play against bots, for the README.

python -m tools.film
"""

import asyncio
from base64 import b64decode
from io import BytesIO
from itertools import pairwise
from typing import Any, Final

from PIL import Image

from tools.autoplay import AUTOPLAY
from tools.browser import chromium
from tools.processes import Node
from tools.programs import ROOT

FILE: Final = ROOT / "docs/pictures/play.webp"
SECONDS: Final = 10
FRAME_SECONDS: Final = 0.06

# A short round, so that its end is in the film.
_PLAYER: Final = """for (const [name, value] of Object.entries({
    name: 'Ana', face: 2, tips: ['play', 'draw', 'call', 'catch', 'wild'],
    soloRules: {target: 0, starting_hand: 5, turn_seconds: 0},
})) localStorage[`four-colors.1.${name}`] = JSON.stringify(value)"""


async def film() -> list[tuple[float, bytes]]:
    frames: list[tuple[float, bytes]] = []
    async with Node("memory", "--bot-delay", 0.8) as node, chromium() as browser:
        page = await browser.new_page(viewport={"width": 380, "height": 700})
        await page.add_init_script(_PLAYER)
        await page.goto(node.url)
        devtools = await page.context.new_cdp_session(page)

        async def keep(frame: dict[str, Any]) -> None:
            at = frame["metadata"]["timestamp"]
            if not frames or at - frames[-1][0] >= FRAME_SECONDS:
                frames.append((at, b64decode(frame["data"])))
            await devtools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

        devtools.on("Page.screencastFrame", keep)
        await devtools.send("Page.startScreencast", {"quality": 95})
        await page.get_by_role("button", name="Play now").click()
        await page.evaluate(AUTOPLAY, 800)
        await page.wait_for_selector(".result.final", timeout=300_000)
        await asyncio.sleep(3)
        devtools.remove_listener("Page.screencastFrame", keep)
    return [frame for frame in frames if frame[0] > frames[-1][0] - SECONDS]


def main() -> None:
    frames = asyncio.run(film())
    first, *rest = (Image.open(BytesIO(picture)).resize((304, 560)) for _, picture in frames)
    lengths = [round((after[0] - before[0]) * 1000) for before, after in pairwise(frames)]
    first.save(
        FILE,
        save_all=True,
        append_images=rest,
        duration=[*lengths, 1500],
        quality=40,
        minimize_size=True,
    )
    print(f"{FILE.name}: {len(frames)} frames, {FILE.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
