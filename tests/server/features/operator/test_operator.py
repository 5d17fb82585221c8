import asyncio
import json

import pytest

from server import codes
from server.features.leaderboard import standings
from server.features.operator import jobs
from server.features.players.results import Results
from tests.support.programs import four_colors
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import (
    PATIENCE,
    Lobby,
    eventually,
    everyone_moves,
    fetch,
    play_to_the_end,
)

PASSWORD = "open sesame"
BEN = codes.hashed(token("Ben"))


@pytest.fixture
async def nodes(serve, store_url, monkeypatch):
    monkeypatch.setattr(jobs, "SAMPLE_SECONDS", 0.2)
    count = 2 if "://" in store_url else 1
    return [await serve(store=store_url, operator_password=PASSWORD) for _ in range(count)]


async def operate(lobby, action="look", subject="", password=PASSWORD, **options):
    return await (await lobby.connect(**options)).ask(
        "operate", password=password, action=action, subject=subject
    )


async def seated(lobby, hands=("r1 r2", "b9")):
    await save(evening_of("Ana", "Ben").deal(hands).under_way(), lobby.service.node.store)
    return [await lobby.join(CODE, token=token(name)) for name in ("Ana", "Ben")]


async def hears(socket, type):
    while (message := await socket.hear())["type"] != type:
        pass
    return message


async def test_without_a_password_there_is_no_page_no_command_and_no_report(serve):
    lobby = await serve()
    assert (await fetch(lobby.port, "/operator"))[0] == 404
    assert (await operate(lobby, password=""))["code"] == "no_operator"
    ana, ben = await seated(lobby)
    assert await ana.refused("report", who=ben.view["me"]) == "no_operator"


async def test_guesses_are_limited_never_logged_and_no_other_site_can_act(serve, caplog):
    lobby = await serve(operator_password=PASSWORD, allowed_origins=("https://friend.test/",))
    assert (await operate(lobby, origin="https://friend.test"))["code"] == "no_operator"
    answers = [(await operate(lobby, password=f"guess {n}"))["code"] for n in range(10)]
    assert (set(answers), (await operate(lobby))["code"]) == (
        {"wrong_password"},
        "too_many_guesses",
    )
    assert "guess 1" not in caplog.text


async def test_it_sees_every_nodes_tables_and_reports_but_no_hand_or_token(nodes):
    ana, ben = await seated(nodes[0])
    await ben.do("say", text="you stink")
    await ana.do("report", who=ben.view["me"])
    async with asyncio.timeout(20):
        while not (seen := await operate(nodes[-1]))["places"]:
            pass
    assert [person["name"] for person in seen["places"][0]["people"]] == ["Ana", "Ben"]
    assert (seen["reports"][0]["about"]["id"], seen["reports"][0]["chat"]) == (
        BEN,
        [["Ben", "you stink"]],
    )
    assert not any(secret in json.dumps(seen) for secret in (ana.token, '"r2"', '"b9"'))


async def test_a_ban_takes_a_player_from_their_seat_and_the_board_until_it_is_lifted(nodes, caplog):
    ana, ben = await seated(nodes[0], ("r1", "b9"))
    await ana.move()
    assert [row["name"] for row in (await operate(nodes[-1]))["board"]] == ["Ana", "Ben"]
    seen = await operate(nodes[-1], "ban", BEN)
    assert (len(seen["board"]), seen["banned"]) == (1, [{"id": BEN, "name": "Ben"}])
    assert (await hears(ben, "error"))["code"] == "banned"
    await ana.until(lambda view: "bot" in view["seats"]["1"])
    for type in ("create", "find_table"):
        assert await (await nodes[0].connect()).refused(type, name="B", token=ben.token) == "banned"
    await operate(nodes[0], "unban", BEN)
    await nodes[-1].create(token=ben.token)
    await eventually(lambda: {"ban", "unban"} <= {getattr(r, "action", "") for r in caplog.records})


@pytest.mark.parametrize("where", ["table", "club", "report"])
async def test_a_ban_is_listed_under_the_name_that_the_operator_saw(nodes, where):
    lobby, kind = nodes[0], "club" if where == "club" else "table"
    create, join = ("create_club", "join_club") if kind == "club" else ("create", "join")
    await (await lobby.connect()).ask("save_player", token=token("Ben"), name="Ben")
    first = await lobby.enter(create, title="T", name="Ben")
    second = await lobby.enter(join, **{kind: getattr(first, kind)}, name="Ben", token=token("Ben"))
    if where == "report":
        await first.do("report", who=second.view["me"])
        await second.send("leave")
        await hears(second, "bye")
    assert (await operate(nodes[-1], "ban", BEN))["banned"] == [{"id": BEN, "name": "Ben 2"}]
    await operate(nodes[-1], "unban", BEN)
    await (await lobby.connect()).ask("erase_player", token=token("Ben"))
    assert (await operate(nodes[-1], "ban", BEN))["banned"] == [{"id": BEN, "name": ""}]


async def test_a_notice_reaches_everyone_and_a_table_or_a_club_can_be_closed(nodes):
    ana, club = await nodes[0].create(), await nodes[0].enter("create_club", title="T", name="B")
    await operate(nodes[-1], "notice", "Restarting in five minutes")
    for socket in (ana, club):
        assert (await hears(socket, "notice"))["text"] == "Restarting in five minutes"
    assert await hears(await nodes[0].create(), "notice")
    for socket, link in ((ana, ana.table), (club, f"https://cards.test/?club={club.club}")):
        await operate(nodes[-1], "close", link)
        assert (await hears(socket, "bye"))["why"] == "closed"


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_the_command_line_does_the_same_while_the_server_runs(serve, store_url):
    async def run(*words):
        done = await asyncio.to_thread(four_colors, *words, "--store", store_url)
        return done.stdout + done.stderr

    ana, ben = await (await serve(store=store_url)).pair(rules={"starting_hand": 3})
    await everyone_moves([ana, ben])
    await ben.send("leave")
    await ana.until(lambda view: view.get("result"))
    (row,) = json.loads(await run("board", "list", "--json"))["rows"]
    assert (
        row.items()
        >= {"id": codes.hashed(ben.token), "name": "Ben", "wins": 0, "losses": 1}.items()
    )
    assert [await run(word, row["id"]) for word in ("ban", "unban")] == ["Banned.\n", "Unbanned.\n"]
    assert "32 of 0-9 and a-f" in await run("ban", "Ben")
    await run("notice", "Hello")
    await hears(ana, "notice")
    await run("close", ana.table)
    await hears(ana, "bye")


async def test_each_players_pace_is_measured(nodes):
    players = await nodes[0].pair(rules={"starting_hand": 3})
    await play_to_the_end(players)
    board = (await operate(nodes[0]))["board"]
    assert [type(row["seconds_a_round"]) for row in board] == [float, float]


async def test_blocked_words_cover_names_titles_and_chat(spawn, tmp_path):
    (words := tmp_path / "words.txt").write_bytes("\ufefftwit\r\n\r\n total dolt \r\n".encode())
    async with Lobby((await spawn("--blocked-words", words)).port) as lobby:
        ana, stranger = await lobby.create("Twitty"), await lobby.connect()
        assert await stranger.refused("join", table=ana.table, name="Twít") == "bad_name"
        assert (
            await stranger.refused("create_club", title="Total Dolt club", name="B") == "bad_name"
        )
        assert await ana.refused("rename", name="twit") == "bad_name"
        assert await ana.refused("say", text="what a TWIT!") == "blocked_word"


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), ("twit".encode("utf-16"), "UTF-8")]
)
def test_an_unreadable_list_stops_the_start(tmp_path, content, cause):
    if content:
        (tmp_path / "words.txt").write_bytes(content)
    done = four_colors("serve", "--host", "127.0.0.1", "--blocked-words", tmp_path / "words.txt")
    assert (done.returncode, cause in done.stderr) == (2, True)


async def test_a_school_turns_off_typing_and_the_leaderboard(serve):
    lobby = await serve(chat=False, leaderboard=False, site_name='Oak "School" <cards>')
    ana, _ = await seated(lobby, ("r1", "b9"))
    assert await ana.refused("say", text="hi") == "no_chat"
    await ana.do("react", emoji="👍")
    await ana.move()
    assert (await fetch(lobby.port, "/api/leaderboard"))[0] == 404
    documents = lobby.service.node.store.documents
    await Results(documents).count()
    assert await standings.for_the_operator(documents) == []
    assert b"<title>Oak &quot;School&quot; &lt;cards&gt;<" in (await fetch(lobby.port, "/"))[2]


async def a_founder_in_a_new_browser(lobby, *browsers):
    """The link of a club that has nobody in it, and a way to ask how each request stands."""

    async def reclaim(browser, action):
        asking = {"code": club, "name": "ana maria", "token": token(browser), "action": action}
        return (await (await lobby.connect()).ask("reclaim", **asking)).get("state")

    async def answer(browser):
        async with asyncio.timeout(PATIENCE):
            while (state := await reclaim(browser, "check")) == "waiting":
                pass
        return state

    ana = await lobby.enter("create_club", title="T", name="Ana Maria")
    club = ana.club
    await ana.socket.close()
    for browser in browsers:
        async with asyncio.timeout(PATIENCE):
            while await reclaim(browser, "ask") != "waiting":  # until she is known to be away
                pass
    return f"http://cards.test/?club={club}", answer


async def test_the_operator_vouches_where_nobody_else_can(nodes):
    link, answer = await a_founder_in_a_new_browser(nodes[0], "New")
    wrong = await operate(nodes[-1], "vouch", f"{link} Ben")
    assert (wrong["code"], wrong["message"].endswith("Ana Maria.")) == ("not_asked", True)
    await operate(nodes[-1], "vouch", f"{link} Ana Maria")
    assert await answer("New") == "yours"


async def test_the_command_vouches_and_turns_down_several_who_say_the_same(serve, tmp_path):
    store = str(tmp_path / "tables.db")
    lobby = await serve(store=store)
    for browsers, words, state in [(["A"], "lets them in", "yours"), ("AB", "2 browsers", "none")]:
        link, answer = await a_founder_in_a_new_browser(lobby, *browsers)
        done = await asyncio.to_thread(four_colors, "vouch", link, "Ana", "Maria", "--store", store)
        assert words in done.stdout, done.stderr
        assert {await answer(browser) for browser in browsers} == {state}
