import pytest
from playwright.async_api import expect

from tests.support.catalogues import texts_in
from tests.support.pages import DESKTOP, PHONE
from tests.support.saved import CODE, evening_of
from tools.bench.page_load import FETCHED

CATALOGUES = """() => performance.getEntriesByType('resource')
    .flatMap(({name}) => name.match(/locales.(.*)\\.js/)?.[1] ?? [])"""
EVER_SHOWN = """shown = '';
new MutationObserver(() => { shown += document.querySelector('main')?.textContent ?? ''; })
    .observe(document, {childList: true, subtree: true});"""
HANDS = ["r1 r2 r4", "g1 g2 g4", "b1 b2 b4"]


@pytest.mark.parametrize(
    ("locale", "language"),
    [("es-MX", "es"), ("fr-CA", "fr"), ("pt-PT", "pt-BR"), ("zh-CN", "zh-Hans"), ("ar-EG", "ar")],
)
async def test_the_browser_chooses_and_only_that_catalogue_is_fetched(
    serve, visit, locale, language
):
    home = f"http://127.0.0.1:{(await serve()).port}/"
    ana = await visit(home, language=language, locale=locale, script=EVER_SHOWN)
    await ana.press("Play now")
    await ana.page.wait_for_selector(".hand button")
    await expect(ana("html")).to_have_attribute("lang", language)
    assert await ana.page.evaluate(CATALOGUES) == [language]
    assert sum(await ana.page.evaluate(FETCHED)) <= 120_000
    assert "Play now" not in await ana.page.evaluate("shown")


async def test_two_people_read_one_table_each_in_their_own_language(sit, visit):
    ana = await sit(evening_of("Ana", "Ben", "Cy").deal(HANDS), PHONE | {"language": "pt-BR"})
    ben = await visit(f"http://127.0.0.1:{ana.lobby.port}/?table={CODE}", name="Ben", locale="nl")
    await ben.menu("Settings")
    await ben.press(ben(".language"))
    await ben.press("Deutsch")
    await expect(ben("html")).to_have_attribute("lang", "de")
    await ben.page.wait_for_selector(".hand button")
    await ana.play("r1")
    await ben.sees(texts_in("de")["prompt.yourTurn"], ".prompt")
    await ana.sees(texts_in("pt-BR")["prompt.turnOf"].format(name="Ben"), ".prompt")
    await ben.page.reload()
    await ben.sees(texts_in("de")["prompt.yourTurn"], ".prompt")
    assert await ben.page.evaluate(CATALOGUES) == ["de"]


async def test_in_arabic_the_page_turns_round_but_clockwise_stays_clockwise(sit):
    ana = await sit(evening_of("Ana", "Ben", "Cy").deal(HANDS), PHONE | {"language": "ar"})
    await ana.play("r1")
    await expect(ana("html")).to_have_attribute("dir", "rtl")
    await expect(ana(".prompt bdi")).to_have_text("Ben")
    boxes = [await ana(f'.seat[data-seat="{seat}"]').bounding_box() for seat in (1, 2)]
    assert boxes[0]["x"] < boxes[1]["x"]


async def test_an_enter_that_picks_a_word_in_an_input_method_sends_nothing(sit):
    ana = await sit(evening_of("Ana", "Ben"), DESKTOP | {"language": "zh-Hans"})
    await ana.press("Chat")
    await ana("dialog form input").focus()
    keyboard = await ana.page.context.new_cdp_session(ana.page)
    await keyboard.send(
        "Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2}
    )
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    await keyboard.send("Input.dispatchKeyEvent", enter)
    await keyboard.send("Input.insertText", {"text": "你好"})
    await ana.enter()
    await expect(ana(".lines li bdi:not(.name)")).to_have_text(["你好"])
