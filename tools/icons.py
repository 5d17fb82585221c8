"""Draw the home screen's icons from icon.svg.

python -m tools.icons
"""

import asyncio

from tools.browser import chromium
from tools.programs import ROOT

# A launcher may cut the icon to a circle, so the drawing keeps to the middle.
_PAGE = "<body style='margin:0;background:#17172b'><div style='padding:17vw'>{}</div>"


async def main() -> None:
    drawing = (ROOT / "web_client/icon.svg").read_text()
    async with chromium() as browser:
        for size in (192, 512):
            page = await browser.new_page(viewport={"width": size, "height": size})
            await page.set_content(_PAGE.format(drawing))
            await page.screenshot(path=ROOT / f"web_client/icon-{size}.png")


if __name__ == "__main__":
    asyncio.run(main())
