"""What a link tells someone who has not joined."""

import json

import pytest

from tests.support.sockets import fetch


async def invitation(lobby, query):
    status, _, body = await fetch(lobby.port, f"/api/invitation?{query}")
    return json.loads(body) if status == 200 else status


async def test_a_table_names_four_of_its_people_and_its_rules_on_any_node(serve, store_url):
    lobby = await serve(store=store_url)
    other = await serve(store=store_url) if "://" in store_url else lobby
    rules = {"stacking": True, "seven_zero": True, "jump_in": True, "match_seconds": 600}
    ana = await lobby.enter("create", name="Ana", face=2, rules=rules)
    await ana.do("add_bot", level="easy")
    await lobby.join(ana.table, "Wes", watch=True)
    for name in ("Ben", "Cy", "Di", "Ed"):
        await lobby.join(ana.table, name)
    await ana.socket.close()  # she is off sending the link
    told = await invitation(other, f"table={ana.table.lower()}")
    assert (told["names"][0], set(told["names"]), told["more"]) == (
        "Ana",
        {"Ana", "Ben", "Cy", "Di"},
        1,
    )
    assert (told["faces"][0], told["preset"], told["changed"]) == (2, "party", ["match_seconds"])
    assert "away" not in told


async def test_a_club_gives_its_title_and_those_who_are_there_until_it_is_locked(serve):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="Fridays", name="Ana")
    ben = await lobby.enter("join_club", club=ana.club, name="Ben", face=3)
    await ben.socket.close()
    await ana.until(lambda view: "m2" in view["members"] and not view["members"]["m2"].get("here"))
    told = await invitation(lobby, f"club={ana.club}&away=1")
    assert (told["title"], told["names"]) == ("Fridays", ["Ana"])
    assert told["away"] == [{"name": "Ben", "face": 3}]
    await ana.do("lock", locked=True)
    assert await invitation(lobby, f"club={ana.club}&away=1") == {}
    await ana.do("new_link")
    assert await invitation(lobby, f"club={ana.club}") == 404


@pytest.mark.parametrize("kind", ["locked", "open"])
async def test_a_table_that_the_link_would_not_open_tells_nothing(serve, kind):
    lobby = await serve(open_tables=True)
    ana = await lobby.enter("find_table" if kind == "open" else "create", name="Ana")
    if kind == "locked":
        await ana.do("lock", locked=True)
    assert await invitation(lobby, f"table={ana.table}&away=1") == {}


async def test_a_wrong_code_counts_as_a_guess_and_a_links_preview_names_nobody(serve):
    lobby = await serve(unlimited=False, wrong_codes_per_hour=2)
    ana = await lobby.enter("create", name="Anastasia")
    assert b"Anastasia" not in (await fetch(lobby.port, f"/?table={ana.table}"))[2]
    answers = [await invitation(lobby, query) for query in ("table=AAAAAAAAAA", "club=x", "")]
    assert answers == [404, 404, 429]
