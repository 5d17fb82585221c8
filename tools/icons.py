"""Draw the home screen's icons from icon.svg, and a link's preview from the home page.

python -m tools.icons
"""

import asyncio
from io import BytesIO

from PIL import Image
from playwright.async_api import Browser

from tools.browser import chromium
from tools.processes import Node
from tools.programs import ROOT

# A launcher may cut the icon to a circle, so the drawing keeps to the middle.
_PAGE = "<body style='margin:0;background:#17172b'><div style='padding:17vw'>{}</div>"
# Only the cards and the name stay, on a flat colour that keeps the file small.
_PREVIEW_STYLE = """body {background: #17172b}
.home {display: grid; grid-template-columns: 1fr}
.home > :not(.hero), .hero p {display: none}
.spread {margin-bottom: 44px}
.spread .card {width: 104px}
.hero h1 {font-size: 48px}"""


async def draw_preview(browser: Browser) -> None:
    async with Node("memory") as node:
        page = await browser.new_page(
            viewport={"width": 600, "height": 315}, reduced_motion="reduce", bypass_csp=True
        )
        await page.goto(node.url)
        await page.wait_for_selector(".hero")
        await page.add_style_tag(content=_PREVIEW_STYLE)
        picture = Image.open(BytesIO(await page.screenshot())).convert("RGB")
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(ROOT / "web_client/preview.png")


async def main() -> None:
    drawing = (ROOT / "web_client/icon.svg").read_text()
    async with chromium() as browser:
        for size in (192, 512):
            page = await browser.new_page(viewport={"width": size, "height": size})
            await page.set_content(_PAGE.format(drawing))
            await page.screenshot(path=ROOT / f"web_client/icon-{size}.png")
        await draw_preview(browser)


if __name__ == "__main__":
    asyncio.run(main())
