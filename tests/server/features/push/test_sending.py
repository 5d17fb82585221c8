import asyncio
import json
import re
import time
from types import SimpleNamespace
from typing import get_args

import pytest

from server import codes
from server.features.players.record import PlayerRecord
from server.features.players.subscriptions import MAX_BROWSERS, Subscriptions, subscribed
from server.features.push import delivery, payload, signing
from server.features.push.jobs import SendPushes
from server.features.upkeep.expiry import sweep
from server.game.club.summary import ClubSummary
from server.game.notifications import BEING_SENT, UNSENT, Notification, What
from server.settings import Settings
from tests.support.catalogues import LANGUAGES, texts_in
from tests.support.sockets import PATIENCE, Lobby, eventually, fetch, play_moves

WAIT = b"HTTP/1.1 429 X\r\nRetry-After: 600\r\n\r\n"


async def club(lobby, *names):
    """Ana is looking, and the others are not."""
    ana = await lobby.enter("create_club", title="Friday", name="Ana")
    others = [await lobby.enter("join_club", club=ana.club, name=name) for name in names]
    for other in others:
        await other.do("looking", on=False)
    return ana, *others


async def stored(lobby, socket):
    found = await lobby.service.node.store.documents.get(Subscriptions, codes.hashed(socket.token))
    return [browser.endpoint for browser in found.browsers] if found else []


async def leave_notification(lobby, *sockets, age=0):
    node, players = lobby.service.node, tuple(codes.hashed(socket.token) for socket in sockets)
    ((log, _),) = await node.store.documents.lowest(ClubSummary.holding(players[0]), 1)
    change = Notification("seated", log, players, node.store.now() - age).queued(str(age))
    await node.store.documents.write(change)


async def all_sent(lobby):
    documents = lobby.service.node.store.documents
    async with asyncio.timeout(PATIENCE):
        while await documents.lowest(UNSENT, 1) or await documents.lowest(BEING_SENT, 1):  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def test_a_nudge_reaches_each_browser_in_its_language(lobby, service):
    ana, ben, cy = await club(lobby, "Ben", "Cy")
    await ben.do("save_player", token=ben.token, face=1, change={"language": "de"})
    arabic = await service.browser().subscribe(ben, language="ar")
    german, english = await service.browser().subscribe(ben), await service.browser().subscribe(cy)
    await ana.do("nudge")
    push = await english.told()
    assert push.pop("tag").startswith("nudge")
    assert push == {
        "title": "Friday",
        "body": "Ana wants to play.",
        "url": f"?club={ana.club}",
        "lang": "en",
        "dir": "ltr",
    }
    assert (await german.told())["body"] == "Ana möchte spielen."
    assert (await arabic.told())["dir"] == "rtl"
    assert service.keys == {json.loads((await fetch(lobby.port, "/api/push"))[2])["key"]}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_server_reads_each_catalogue_as_the_page_does(language):
    keys = ["direction", *(f"notification.{what}" for what in get_args(What))]
    assert payload.catalogues()[language] == {key: texts_in(language)[key] for key in keys}


async def test_a_retry_after_a_bug_leaves_out_the_browsers_that_were_reached(
    lobby, service, monkeypatch, caplog
):
    ana, ben = await club(lobby, "Ben")
    reached, missed = [await service.browser().subscribe(ben) for _ in range(2)]
    usual, faults = delivery.Deliveries.deliver, [ZeroDivisionError()]

    async def deliver(self, push, key):
        if push.to.endpoint == missed.endpoint and faults:
            raise faults.pop()
        await usual(self, push, key)

    monkeypatch.setattr(delivery.Deliveries, "deliver", deliver)
    monkeypatch.setattr("server.rooms.worker.FIRST_RETRY_SECONDS", 0.01)
    await ana.do("nudge")
    await missed.told()
    await all_sent(lobby)
    assert len(reached.pushes) == 1
    caplog.clear()


async def test_the_next_game_and_a_seat_are_announced(lobby, service):
    ana, ben = await club(lobby, "Ben")
    browser = await service.browser().subscribe(ben)
    await ana.do("set_next_game", at=lobby.service.node.store.now() + 60_000)
    assert (await browser.told())["body"] == "The next game is about to begin."
    await ana.do("seat_all")
    assert (await browser.told(2))["body"] == "You have a seat at a table."


async def test_a_turn_is_announced_and_a_service_that_hangs_holds_up_no_move(lobby, service):
    players = await lobby.pair()
    browser = service.browser("hang")
    waiting = next(p for p in players if p.view["you"] != p.view["turn"])
    await browser.subscribe(waiting)
    await waiting.do("looking", on=False)
    while waiting.view["turn"] != waiting.view["you"]:
        await play_moves(players, 1)
    push = await browser.told()
    assert (push["body"], push["url"]) == ("It is your turn.", f"?table={waiting.table}")
    # It is neither delivered nor left on show once the turn's time is up.
    assert 0 < service.lifetimes[0] * 1000 <= push["lasts"] <= 30_000
    step = waiting.view["step"]
    await waiting.move()
    assert waiting.view["step"] > step


@pytest.mark.parametrize(
    ("turn_seconds", "looked_away_ms", "lasts"),
    [(0, 20_000, 40_000), (0, 90_000, 60_000), (300, 0, 270_000)],
)
async def test_a_turn_with_no_clock_or_a_long_one_is_not_left_on_show(
    serve, service, monkeypatch, turn_seconds, looked_away_ms, lasts
):
    lobby = await serve(push_hosts=("127.0.0.1",), bot_delay=600)
    players = await lobby.pair(rules={"turn_seconds": turn_seconds})
    waiting = next(p for p in players if p.view["you"] != p.view["turn"])
    browser = await service.browser().subscribe(waiting)
    await waiting.do("looking", on=False)
    store = lobby.service.node.store
    monkeypatch.setattr(store, "now", lambda now=store.now: now() + looked_away_ms)
    while waiting.view["turn"] != waiting.view["you"]:
        await play_moves(players, 1)
    assert lasts - 15_000 < (await browser.told())["lasts"] <= lasts


async def test_a_turn_that_is_over_is_not_announced(lobby, service):
    players = await lobby.pair()
    waiting = next(p for p in players if p.view["you"] != p.view["turn"])
    browser = await service.browser().subscribe(waiting)
    await waiting.do("looking", on=False)
    store = lobby.service.node.store
    late = Notification("turn", waiting.table, (codes.hashed(waiting.token),), store.now())
    await store.documents.write(late.queued(""))
    await all_sent(lobby)
    assert browser.pushes == []


async def test_nothing_goes_to_the_looking_silenced_or_banned_and_nothing_stale(lobby, service):
    everyone = _, silenced, banned, last = await club(lobby, "Ben", "Cy", "Di")
    browsers = [await service.browser().subscribe(socket) for socket in everyone]
    await silenced.do("silence", on=True)
    documents = lobby.service.node.store.documents
    await documents.update(PlayerRecord, codes.hashed(banned.token), lambda r: r.but(banned_at=1))
    await leave_notification(lobby, last, age=3_600_000)
    await leave_notification(lobby, *everyone)
    await browsers[-1].told()
    await all_sent(lobby)
    assert [len(browser.pushes) for browser in browsers] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("answers", "requests", "kept", "logged"),
    [
        ((404,), 1, False, False),
        ((410,), 1, False, False),
        ((429, 503), 3, True, False),
        ((500,) * 9, 3, True, True),
        ((403,), 1, True, True),
        ((307,), 1, True, True),
        (("drop",), 1, True, True),
        (("hang",), 1, True, True),
    ],
)
async def test_each_failure(lobby, service, caplog, monkeypatch, answers, requests, kept, logged):
    if "hang" in answers:
        monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 0.3)
    ana, ben = await club(lobby, "Ben")
    browser = await service.browser(*answers).subscribe(ben)
    await ana.do("nudge")
    await browser.told()
    await all_sent(lobby)
    assert (len(browser.pushes), bool(await stored(lobby, ben))) == (requests, kept)
    assert ("not delivered" in caplog.text) == logged
    assert "/secret" not in str([vars(r) for r in caplog.records if r.name == "four_colors"])


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        (b'\r\n{"reason":"BadJwtToken"}', "reason BadJwtToken"),
        (b"\r\nNo key for http://a/secret/0, or secret x9Y_z.", "No key for or"),
        (b"X-WNS-Error-Description: Token expired\r\n\r\n", "Token expired"),
    ],
)
async def test_a_services_reason_is_logged_without_the_endpoint(
    lobby, service, caplog, rest, reason
):
    ana, ben = await club(lobby, "Ben")
    await service.browser(b"HTTP/1.1 403 X\r\n" + rest).subscribe(ben)
    await ana.do("nudge")
    await all_sent(lobby)
    assert [r.cause for r in caplog.records if hasattr(r, "cause")] == [f"status 403 {reason}"]


async def test_an_endpoint_is_gone_until_it_is_replaced_or_turned_off(lobby, service):
    async def status(browser):
        headers = [f"X-Token: {ben.token}", f"X-Endpoint: {browser.endpoint}"]
        answer = json.loads((await fetch(lobby.port, "/api/push", headers=headers))[2])
        return answer["subscribed"], answer.get("gone", False)

    _, ben = await club(lobby, "Ben")
    phone, laptop = [await service.browser(code).subscribe(ben) for code in (410, 404)]
    await leave_notification(lobby, ben)
    await all_sent(lobby)
    assert [await status(phone), await status(laptop)] == [(False, True)] * 2
    assert not await subscribed(lobby.service.node.store.documents, [codes.hashed(ben.token)])
    await phone.subscribe(ben)
    assert [await status(phone), await status(laptop)] == [(True, False), (False, True)]
    await ben.do("unsubscribe_push", token=ben.token)
    assert [await status(phone), await status(laptop)] == [(False, False)] * 2


async def test_a_service_gets_one_token_which_names_the_site(lobby, service, monkeypatch):
    now = time.time()
    monkeypatch.setattr(signing, "time", SimpleNamespace(time=lambda: now))
    _, ben = await club(lobby, "Ben")
    for _ in range(4):
        await service.browser().subscribe(ben, origin="https://cards.example.net:8443")
    for age, hours, tokens in (0, 0, 1), (1, 0, 1), (2, 6, 2):
        now += hours * 3600
        await leave_notification(lobby, ben, age=age)
        await all_sent(lobby)
        assert [one["sub"] for one in service.claims.values()] == [
            "https://cards.example.net"
        ] * tokens


@pytest.mark.parametrize(
    "host", ["localhost", "pi", "pi.local", "a.home.arpa", "10.0.0.2", "[::1]"]
)
def test_a_name_that_only_its_own_network_knows_is_never_the_contact(host):
    settings = Settings(contact=f"me@{host}", public_url=f"https://{host}/")
    assert signing.contact(settings, "https://a.example.net") == "https://a.example.net"
    assert not signing.public_origin(f"https://{host}:8443")


async def test_what_waits_for_a_service_is_bounded(lobby, service, caplog, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_WAITING", 2)
    ana, ben = await club(lobby, "Ben")
    browsers = [await service.browser().subscribe(ben) for _ in range(3)]
    await ana.do("nudge")
    await eventually(lambda: "not delivered" in caplog.text)
    await all_sent(lobby)
    assert [len(browser.pushes) for browser in browsers] == [1, 1, 0]


async def test_two_nodes_share_a_key_and_send_once(serve, redis, service, monkeypatch):
    monkeypatch.setattr(SendPushes, "check_seconds", 0.001)
    nodes = [await serve(store=redis.url, push_hosts=("127.0.0.1",)) for _ in range(2)]
    answers = await asyncio.gather(*(fetch(node.port, "/api/push") for node in nodes))
    _, ben = await club(nodes[0], "Ben")
    browser = await service.browser().subscribe(ben)
    for count in range(1, 11):
        await leave_notification(nodes[count % 2], ben, age=count)
        await browser.told(count)
    await all_sent(nodes[0])
    assert len(browser.pushes) == 10
    assert [{json.loads(body)["key"]} for *_, body in answers] == [service.keys] * 2


@pytest.mark.parametrize("later", [{"push": False, "push_hosts": ("127.0.0.1",)}, {}])
async def test_a_node_that_may_not_send_drains_the_queue(serve, redis, service, monkeypatch, later):
    monkeypatch.setattr(SendPushes, "check_seconds", 600)
    first = await serve(store=redis.url, push_hosts=("127.0.0.1",))
    second = await serve(store=redis.url, **later)
    _, ben = await club(first, "Ben")
    browser = await service.browser().subscribe(ben)
    await leave_notification(second, ben)
    await all_sent(second)
    await leave_notification(first, ben, age=1)
    await browser.told()
    await all_sent(first)
    assert len(browser.pushes) == 1


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
@pytest.mark.parametrize("how", ["kill", "stop"])
async def test_a_push_that_an_ended_node_still_held_is_sent_by_the_next(
    store_url, spawn, service, how
):
    flags = ("--push-hosts", "127.0.0.1", "--node-seconds", 0.3)
    async with Lobby((node := await spawn(*flags, store=store_url)).port) as lobby:
        ana, ben = await club(lobby, "Ben")
        browser = await service.browser("hang" if how == "kill" else WAIT).subscribe(ben)
        await ana.do("nudge")
        first = await browser.told()
        await getattr(node, how)()
    await node.start()
    assert await browser.told(2) == first


async def test_no_push_says_so(serve, service):
    lobby = await serve(push=False)
    ana = await lobby.create()
    fields = service.browser().fields
    assert await ana.refused("subscribe_push", token=ana.token, **fields) == "no_push"
    assert (await fetch(lobby.port, "/api/push"))[0] == 404
    assert re.search(rb"push&quot;:false", (await fetch(lobby.port, "/"))[2])


async def test_a_bad_subscription_is_refused(lobby, service):
    ana = await lobby.create()
    good = service.browser().fields | {"token": ana.token}
    for bad in ({"p256dh": "B" + "A" * 86}, {"p256dh": "é"}, {"auth": "AA"}, {"token": "x"}):
        assert await ana.refused("subscribe_push", **good | bad) == "bad_message"
    assert await ana.refused("subscribe_push", **good | {"endpoint": "x"}) == "bad_endpoint"
    assert not await stored(lobby, ana)


async def test_subscriptions_are_few_and_move_and_end(lobby, service):
    ana, ben = await lobby.create(), await lobby.create("Ben")
    browsers = [await service.browser().subscribe(ana) for _ in range(MAX_BROWSERS + 1)]
    endpoints = [browser.endpoint for browser in browsers]
    await browsers[1].subscribe(ben)
    await ana.do("unsubscribe_push", token=ana.token, endpoint=endpoints[2])
    assert (await stored(lobby, ana), await stored(lobby, ben)) == (endpoints[3:], [endpoints[1]])
    await ana.do("unsubscribe_push", token=ana.token)
    await ana.do("erase_player", token=ben.token)
    assert await stored(lobby, ana) == await stored(lobby, ben) == []
    assert await ana.refused("subscribe_push", token=ben.token, **browsers[0].fields) == "erased"


async def test_subscribers_are_charged_and_trimmed(serve, service):
    lobby = await serve(
        push_hosts=("127.0.0.1",), unlimited=False, tables_per_hour=3, max_players=2
    )
    sockets = [await lobby.connect() for _ in range(3)]
    for socket in sockets:
        socket.token = codes.token_for(None)
        browser = await service.browser().subscribe(socket)
    await browser.subscribe(socket)  # the same again is free
    fields = service.browser().fields
    assert (
        await socket.refused("subscribe_push", token=socket.token, **fields) == "too_many_requests"
    )
    store = lobby.service.node.store
    await sweep(store, lobby.service.settings, store.now())
    assert sum([len(await stored(lobby, socket)) for socket in sockets]) == 2


@pytest.mark.parametrize("silenced", [False, True])
async def test_silencing_a_club_silences_turns_at_its_tables(lobby, service, silenced):
    members = await club(lobby, "Ben")
    await members[0].do("seat_all")
    await eventually(lambda: members[0].view["tables"])
    (code,) = members[0].view["tables"]
    seats = [await lobby.join(code, "X", token=member.token) for member in members]
    await eventually(lambda: all("turn" in seat.view for seat in seats))
    seat, member = next(
        pair
        for pair in zip(seats, members, strict=True)
        if pair[0].view["turn"] == pair[0].view["you"]
    )
    await seat.do("looking", on=False)
    await member.do("silence", on=silenced)
    await all_sent(lobby)
    browser, store = await service.browser().subscribe(member), lobby.service.node.store
    turn = Notification("turn", code, (codes.hashed(member.token),), store.now())
    await store.documents.write(turn.queued(""))
    await all_sent(lobby)
    told = [(push["title"], push["url"]) for push in browser.pushes]
    assert told == ([] if silenced else [("Friday", f"?club={member.club}")])
