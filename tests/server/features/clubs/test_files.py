"""Who can fetch a club's files, and what a bad request for one is told."""

from urllib.parse import urlencode

import pytest

from server.features.clubs.results_file import as_csv
from tests.support.sockets import fetch


async def club(serve, **settings):
    lobby = await serve(**settings)
    ana = await lobby.enter("create_club", title='Café "1/2"', name="Ana")
    ben = await lobby.enter("join_club", club=ana.club, name="Ben")
    await ana.do("set_next_game", at=lobby.service.node.store.now() + 86_400_000)
    return lobby, ana, ben


async def statuses(lobby, code, shown):
    query = urlencode({"club": code, "pass": shown})
    return [(await fetch(lobby.port, f"/api/{one}?{query}"))[0] for one in ("calendar", "results")]


async def test_a_locked_club_gives_its_files_only_to_members(serve, store_url):
    lobby, ana, ben = await club(serve, store=store_url)
    assert await statuses(lobby, ana.club, "") == [200, 404]
    await ana.do("lock", locked=True)
    stranger = await lobby.enter("create_club", title="Other", name="Cy")
    for shown in ("", "é", stranger.view["file_pass"]):
        assert await statuses(lobby, ana.club, shown) == [404, 404]
    assert await statuses(lobby, ana.club, ben.view["file_pass"]) == [200, 200]


@pytest.mark.parametrize("end", ["remove", "new_link", "replace_token"])
async def test_a_pass_ends(serve, end):
    lobby, ana, ben = await club(serve)
    await ana.do("lock", locked=True)
    old, token = ben.view["file_pass"], ben.token
    if end == "replace_token":
        await (await lobby.connect()).do(end, token=token, new_token=(token := "n" * len(token)))
    else:
        await ana.do(end, **{"who": ben.view["you"]} if end == "remove" else {})
    if end == "replace_token":
        ben = await lobby.enter("join_club", club=ana.club, token=token)
    if end != "remove":
        await ben.until(lambda view: view["file_pass"] != old)
        assert await statuses(lobby, ana.view["code"], ben.view["file_pass"]) == [200, 200]
    assert await statuses(lobby, ana.view["code"], old) == [404, 404]


async def test_a_file_is_named_for_its_club_and_a_bad_request_is_told_why(serve):
    lobby, ana, _ = await club(serve)
    path = f"/api/results?club={ana.club}&pass={ana.view['file_pass']}"
    _, headers, _ = await fetch(lobby.port, f"{path}&name=a%0D%0Ab&zone=Mars&offset=%2B01:00")
    assert headers["content-disposition"].endswith("Caf%C3%A9%20_1_2_%20-%20a__b.csv")
    for name in ("table", "separator", "zone", "offset"):
        status, _, body = await fetch(lobby.port, f"{path}&{name}=%2B99:99")
        assert (status, name.encode() in body) == (400, True)


def test_a_spreadsheet_keeps_text_as_text():
    row = ["=1+1", " @a", "\uff1dA1", "007", "1/2", 'A "b", c', "7 Up", -3]
    expected = """"'=1+1";"' @a";"'\uff1dA1";"'007";"'1/2";"A ""b"", c";"7 Up";-3\r\n"""
    assert as_csv([row], ";") == expected.encode("utf-8-sig")
