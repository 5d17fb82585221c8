import pytest
from playwright.async_api import expect

from server import codes
from tests.support.replays import FIXTURES
from tests.support.saved import evening_of, token


async def shows(visitor, figures):
    await visitor.menu("Settings")
    await expect(visitor("dd")).to_have_text([str(figure) for figure in figures])


def about_to_win():
    return evening_of("Ana", "Ben", target=0).deal(["r1", "b9 W"])


async def test_a_reload_or_a_second_tab_never_counts_a_round_twice_and_stats_can_be_reset(sit):
    ana = await sit(about_to_win())
    tab = await ana.page.context.new_page()
    await tab.goto(ana.page.url)
    await tab.wait_for_selector(".mine")
    await ana.page.bring_to_front()
    await ana.play("r1")
    await tab.wait_for_selector(".result.final")
    await ana.page.reload()
    await shows(ana, [1, 1, 1, 59, 1, 1])
    await ana.press("Reset")
    await ana.press(ana("dialog .main"))
    await expect(ana("dd")).to_have_text(["0"] * 6)
    await ana.page.reload()
    await shows(ana, [0] * 6)


async def test_a_lost_round_ends_the_streak(sit):
    earlier = """localStorage['four-colors.1.stats'] ??= '{"rounds":2,"streak":2,"bestStreak":2}'"""
    ana = await sit(evening_of("Ana", "easy").deal(["b9", "r1"], lead=1), script=earlier)
    await ana.page.wait_for_selector(".result")
    await shows(ana, [3, 0, 0, 0, 0, 2])


BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})"
NO_ANSWERS = "window.fetch = () => new Promise(() => {})"
KEYS = "token name stats game bots level muted chatMuted rules games face recent tips"
DAMAGED = f"for (const key of {KEYS.split()}) localStorage['four-colors.1.' + key] ??= "


@pytest.mark.parametrize(
    "script", [BLOCKED, DAMAGED + "'{oops'", DAMAGED + """'{"rounds":"x","counted":7,"at":[]}'"""]
)
async def test_with_storage_blocked_or_damaged_the_game_plays_and_survives_a_reload(
    serve, visit, script
):
    ana = await visit(f"http://127.0.0.1:{(await serve()).port}/", script=script)
    await ana.press("Play now")
    await ana.page.wait_for_selector(".mine")
    before = await ana.position()
    await ana.page.reload()
    await ana.page.wait_for_selector(".mine")
    assert await ana.position() == before
    await shows(ana, [0] * 6)


async def test_what_version_1_stored_in_a_browser_still_opens(serve, visit):
    stored = (FIXTURES / "browser-1.json").read_text(encoding="utf-8")
    lobby = await serve()
    zoe = await visit(
        f"http://127.0.0.1:{lobby.port}/", script=f"Object.assign(localStorage, {stored})"
    )
    await zoe.page.wait_for_function("() => localStorage['four-colors.1.ownTables'] === '[]'")
    await expect(zoe.button("Back to your game")).to_have_count(0)  # this server has no such table
    assert await zoe.page.evaluate("localStorage['four-colors.1.game']") is None
    await zoe.press("Play now")
    await zoe.sees("Zoë", ".seat.near")
    await expect(zoe(".hand button")).to_have_count(5)
    await expect(zoe.button("Sound")).to_have_attribute("aria-pressed", "false")
    await shows(zoe, [9, 4, 1, 87, 2, 3])
    assert [who.bot for who in lobby.room.state.occupied.values()] == [None, "hard", "hard"]
    assert lobby.room.state.who(0).player == codes.hashed(token("Ana"))


async def test_stored_choices_are_taken_up_and_the_old_lists_of_places_go(serve, visit):
    stored = (FIXTURES / "browser-1-clubs.json").read_text(encoding="utf-8")
    home = f"http://127.0.0.1:{(await serve()).port}/"
    zoe = await visit(home, script=f"Object.assign(localStorage, {stored}); {NO_ANSWERS}")
    await expect(zoe("html.large")).to_have_attribute("lang", "de")
    kept = await zoe.page.evaluate("({...localStorage})")
    assert not {f"four-colors.1.{key}" for key in ("games", "clubs", "unsaved")} & kept.keys()
    assert "language" in kept["four-colors.1.changed"]  # it had not been saved, and still will be
    await zoe.press(zoe(".home .main"))
    await expect(zoe(".seat .team")).to_have_count(4)
