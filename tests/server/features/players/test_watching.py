"""An open home page is sent what changes, on every store and across nodes."""

import asyncio

import pytest

from server.features.players import home, watching
from server.features.upkeep.expiry import _expire_logs
from server.game.table.summary import TableSummary
from tests.server.features.players.test_everywhere import BENS, HERS, SECRET, ask, get
from tests.support.saved import token
from tests.support.sockets import eventually, fetch, play_moves


@pytest.fixture(autouse=True)
def reads(monkeypatch):
    """Shorten the pause between reads, and list the players who are read."""
    read, usual = [], home.read

    async def noting(store, player, day):
        read.append(player)
        return await usual(store, player, day)

    monkeypatch.setattr(watching, "BETWEEN_READS_SECONDS", 0.01)
    monkeypatch.setattr(home, "read", noting)
    return read


async def watch(lobby, *tokens):
    page = await lobby.connect("/ws?watch")
    await page.send("watch_players", tokens=tokens)
    return page


async def shows(page, condition, whose=HERS):
    """Wait until the latest that the page was sent of a player meets the condition."""
    while True:
        sent = [message for message in page.heard if message.get("token") == whose]
        if sent and condition(sent[-1]):
            return sent[-1]
        await page.hear()


async def at_rest(lobby, reads):
    """Wait until no watch has anything left to read, and forget the reads so far."""
    events = lobby.service.node.news._events
    await eventually(lambda: events and all(one._waiters for on in events.values() for one in on))
    reads.clear()


def in_her_club(player):
    return [name for club in player["clubs"] for name in club.get("names", ())]


async def test_a_malformed_token_is_not_read_again_and_again(serve, reads):
    lobby = await serve()
    await shows(await watch(lobby, "x"), lambda nobody: nobody["clubs"] == [], "x")
    await at_rest(lobby, reads)


async def test_it_follows_who_is_in_a_club_and_what_they_are_called(nodes):
    page, there = await watch(nodes[0], HERS), nodes[-1]
    await shows(page, lambda her: her["clubs"] == [])
    her = await there.enter("create_club", title="Friday", name="Ana", token=HERS)
    await her.socket.close()
    await shows(page, lambda her: [club["here"] for club in her["clubs"]] == [0])
    ben = await there.enter("join_club", club=her.club, name="Ben", token=BENS)
    await shows(page, lambda her: in_her_club(her) == ["Ben"])
    await ask(there, "save_player", token=BENS, name="Benno")
    await shows(page, lambda her: in_her_club(her) == ["Benno"])
    await ben.do("say", text="Anyone?")
    latest = await shows(page, lambda her: her["clubs"][0]["unread"] == 1)
    assert latest == await get(there) | {"token": HERS}
    await (await there.enter("join_club", club=her.club, token=HERS)).send("leave")
    await shows(page, lambda her: her["clubs"] == [])
    assert all(one != next for one, next in zip(page.heard, page.heard[1:], strict=False))


async def test_it_follows_a_table_until_it_expires(nodes, reads):
    page, there = await watch(nodes[0], HERS), nodes[-1]
    ana, ben = await there.pair(token=HERS)
    await shows(page, lambda her: [table.get("round") for table in her["tables"]] == [1])
    for player in (ana, ben):
        await player.socket.close()
    await eventually(lambda: not there.service.node.rooms)
    await at_rest(nodes[0], reads)
    store = there.service.node.store
    assert await _expire_logs(store, TableSummary, store.now() + 10**10)
    await shows(page, lambda her: her["tables"] == [])


async def test_each_player_of_a_phone_is_followed_to_the_end_of_their_token(nodes):
    page, there = await watch(nodes[0], HERS, BENS), nodes[-1]
    for secret, name in ((HERS, "Ana"), (BENS, "Ben"), (BENS, "Benno")):
        await ask(there, "save_player", token=secret, name=name, face=1)
        await shows(page, lambda one, name=name: one.get("profile", {}).get("name") == name, secret)
    await ask(there, "erase_player", token=HERS)
    await shows(page, lambda her: her.get("erased"))
    new = (await ask(there, "replace_token", token=BENS))["token"]
    await shows(page, lambda ben: ben == {"type": "player", "token": BENS, "replaced": True}, BENS)
    await page.send("watch_players", tokens=[new])
    await shows(page, lambda ben: ben["profile"]["name"] == "Benno", new)


async def test_a_notice_reaches_a_page_with_no_player_and_one_that_opens_later(nodes):
    page = await watch(nodes[0])
    await page.sync()
    operator = await nodes[-1].connect()
    await operator.do("operate", password=SECRET, action="notice", subject="Back at six")
    assert (await page.hear())["text"] == "Back at six"
    assert (await (await watch(nodes[0])).hear())["text"] == "Back at six"


async def test_moves_and_other_peoples_changes_cause_no_read(serve, reads):
    lobby = await serve()
    players = await lobby.pair(token=HERS, rules={"starting_hand": 15})
    await play_moves(players, 4)
    await watch(lobby, HERS)
    await at_rest(lobby, reads)
    await play_moves(players, 4)
    await lobby.enter("create_club", title="Others", name="Cy")
    await asyncio.sleep(5 * watching.BETWEEN_READS_SECONDS)
    assert reads == []


async def test_a_burst_of_changes_waits_for_the_pause(serve, reads, monkeypatch):
    monkeypatch.setattr(watching, "BETWEEN_READS_SECONDS", 3600)
    lobby = await serve()
    await shows(await watch(lobby, HERS), bool)
    for face in range(5):
        await ask(lobby, "save_player", token=HERS, face=face)
    assert len(reads) == 1


async def test_a_change_that_is_made_during_a_read_is_not_missed(serve, monkeypatch):
    lobby, usual = await serve(), home.read

    async def overtaken(store, player, day):
        monkeypatch.setattr(home, "read", usual)
        shown = await usual(store, player, day)
        await ask(lobby, "save_player", token=HERS, name="Ana", face=1)
        return shown

    monkeypatch.setattr(home, "read", overtaken)
    await shows(await watch(lobby, HERS), lambda her: "profile" in her)


async def test_what_changed_while_the_subscription_was_lost_is_sent(serve, redis, reads):
    here, there = await serve(store=redis.url), await serve(store=redis.url)
    page, node = await watch(here, HERS), here.service.node
    await at_rest(here, reads)
    node.documents_published = lambda changes: None
    await ask(there, "save_player", token=HERS, name="Ana", face=1)
    await redis.tell("CLIENT", "KILL", "TYPE", "pubsub")
    await shows(page, lambda her: "profile" in her)


async def test_the_members_on_a_node_that_dies_are_no_longer_here(serve, spawn, redis, reads):
    here = await serve(store=redis.url, node_seconds=2)
    doomed = await spawn("--node-seconds", "2", store=redis.url)
    her = await here.enter("create_club", title="Friday", name="Ana", token=HERS)
    await her.socket.close()
    await eventually(lambda: not here.service.node.rooms)
    async with type(here)(doomed.port) as there:
        await there.enter("join_club", club=her.club, name="Ben")
        page = await watch(here, HERS)
        await shows(page, lambda her: in_her_club(her) == ["Ben"])
        await doomed.kill()
    await shows(page, lambda her: in_her_club(her) == [])


async def test_a_watch_outlasts_the_time_to_join_and_ends_with_its_socket(serve, reads):
    lobby = await serve(join_seconds=1)
    page = await watch(lobby, BENS)
    await page.do("watch_players", tokens=[HERS])
    await (await lobby.connect("/ws?watch")).closed()
    assert await page.refused("create", name="Ana") == "bad_message"
    assert await page.refused("watch_players", tokens=[HERS] * 9) == "bad_message"
    await at_rest(lobby, reads)
    await page.socket.close()
    await eventually(lambda: not lobby.service.node.news._events)


async def test_home_pages_have_a_limit_of_their_own(serve):
    lobby = await serve(unlimited=False, sockets_per_address=1)
    for _ in range(2):
        await shows(await watch(lobby, HERS), bool)
    assert (await (await lobby.connect("/ws?watch")).hear())["code"] == "too_many_sockets"
    assert await lobby.create()


async def test_200_home_pages_and_100_arrivals_at_one_address_meet_no_refusal(serve):
    lobby = await serve(unlimited=False)

    async def open_home(secret):
        for path in ("/", "/api/cookie/player", "/api/player"):
            headers = [f"X-Token: {secret}", "X-Cookie: get"]
            assert (await fetch(lobby.port, path, headers=headers))[0] == 200
        page = await watch(lobby, secret)
        await shows(page, bool, secret)
        return page

    async def arrive(secret):
        page = await open_home(secret)
        await lobby.create(token=secret)
        await shows(page, lambda player: player["tables"], secret)
        return page

    pages = []
    for visit, first, last in ((open_home, 0, 200), (arrive, 200, 300)):
        for start in range(first, last, 50):
            pages += await asyncio.gather(*(visit(token(f"P{start + n}-")) for n in range(50)))
    await asyncio.gather(*(page.sync() for page in pages))
    assert {message["type"] for page in pages for message in page.heard} == {"player", "pong"}
