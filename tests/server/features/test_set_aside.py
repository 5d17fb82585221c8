"""What cannot be read is kept and reported, holds up nothing else, and is taken up again."""

import asyncio
import json

import msgspec
import pytest

from server import codes
from server.features.clubs.jobs import SettleClubs
from server.features.clubs.tables import ClubTables
from server.features.players import changes
from server.features.players.record import NEWCOMERS, PlayerRecord
from server.features.players.results import Results
from server.features.players.tokens import StoredToken
from server.features.upkeep.expiry import sweep
from server.formats.document import EVERYONE, Change
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.notifications import UNSENT, Notification
from server.game.table import club_table
from server.game.table.record import OUTBOX, RoundRecord, StoredReplay
from server.game.table.summary import TableSummary
from server.settings import Settings
from server.store import open_store, set_aside, site
from server.store.set_aside import DAMAGED, NEWER, Unreadable
from tests.server.features.clubs.test_clubs import gather, play_out, sit_down
from tests.support.rounds import credit
from tests.support.saved import token
from tests.support.sockets import eventually, fetch, until
from tests.test_stored_formats import document_types

LATER = msgspec.msgpack.encode({"v": 2})
ANA, BEN = codes.hashed(token("Ana")), codes.hashed(token("Ben"))
PASSWORD = "secret!"


@pytest.fixture
async def store(store_url):
    store = await open_store(Settings(store=store_url))
    yield store
    await store.close()


async def spoil(store, id, document):
    """Store it as a later version would. Gives the change that makes it readable."""
    change = document.saved_as(id)
    await store.documents.write(msgspec.structs.replace(change, body=LATER))
    return change


async def listed(store):
    return {(item.kind, item.id) for item in await store.documents.set_aside()}


def time_passes(store):
    """Everything that is set aside is due for another try."""
    for items in store.documents.aside._items.values():
        for id, item in items.items():
            items[id] = msgspec.structs.replace(
                item, tried_at=item.tried_at - set_aside.RETRY_SECONDS
            )


async def get(lobby, path, name):
    status, _, body = await fetch(lobby.port, path, headers=[f"X-Token: {token(name)}"])
    return json.loads(body) if status == 200 else status


async def test_no_kind_of_document_is_taken_for_missing(store, caplog):
    documents, types = store.documents, document_types().values()
    for type in types:
        for body, cause in ((LATER, NEWER), (b"\xc1", DAMAGED), (b"\x81\xa1\xff\x01", DAMAGED)):
            await documents.write(Change(type.kind, "id", body))

            async def delete(transaction, type=type):
                assert await transaction.get_all(type, ["id"]) == {}
                transaction.delete(type, "id")

            for attempt in (
                documents.get(type, "id"),
                documents.update(type, "id", pytest.fail),
                documents.transact(delete),
            ):
                with pytest.raises(Unreadable, match=cause):
                    await attempt
            assert await documents.read(type.kind, ["id"]) == [body]
    assert await listed(store) == {(type.kind, "id") for type in types}
    assert len(caplog.records) == len(types)
    await documents.write(*(type.deleted("id") for type in types))
    time_passes(store)
    assert not await listed(store)


async def test_an_unreadable_token_is_not_taken_for_a_replaced_one(serve):
    lobby = await serve()
    await spoil(lobby.service.node.store, ANA, StoredToken(BEN, 1))
    assert await get(lobby, "/api/player", "Ana") == 503


async def test_a_round_counts_for_the_others_now_and_for_its_unreadable_player_later(
    serve, store_url
):
    lobby = await serve(store=store_url, operator_password=PASSWORD)
    store = lobby.service.node.store
    mended = await spoil(store, ANA, PlayerRecord(1, name="Ana", face=1))
    replay = StoredReplay(b"file", store.now() + 10**6)
    for number in range(12):  # more than are counted at once
        await credit(store, ("Ana", "Ana", 1), ("Ben", "Ben", 2), id=f"r{number}", replay=replay)

    async def board():
        rows = (await get(lobby, "/api/leaderboard", "Ana"))["rows"]
        return {row["name"]: row["points"] for row in rows}

    assert await board() == {"Ben": 24}
    assert (await get(lobby, "/api/player", "Ben"))["type"] == "player"
    assert await get(lobby, "/api/player", "Ana") == 503
    socket = await lobby.connect()
    for type in ("create", "save_player"):
        assert await socket.refused(type, name="Ana", token=token("Ana")) == "unreadable"
    overview = await socket.ask("operate", password=PASSWORD)
    assert overview["set_aside"] == {"player": 1, "round": 12}
    assert b"four_colors_set_aside 13.0" in (await fetch(lobby.port, "/metrics"))[2]
    time_passes(store)
    assert await board() == {"Ben": 24}
    assert await store.documents.read("player", [ANA]) == [LATER]

    await store.documents.write(mended)
    time_passes(store)
    assert await board() == {"Ben": 24, "Ana": 12}
    assert len((await get(lobby, "/api/player", "Ana"))["profile"]["recent"]) == 10
    assert await store.documents.get(StoredReplay, "r0") == replay
    assert not await store.documents.lowest(OUTBOX, 1)
    assert not await listed(store)


async def test_unreadable_rounds_hold_up_no_other_and_are_not_read_over_and_over(
    store, monkeypatch
):
    for number in range(25):
        await spoil(store, f"old{number}", RoundRecord("", 1, ()))
    await credit(store, ("Ben", "Ben", 2))
    assert await store.documents.get(PlayerRecord, BEN)
    assert len(await store.documents.lowest(OUTBOX, 99)) == 25
    monkeypatch.setattr(store.documents, "decode", pytest.fail)
    await Results(store.documents).count()


async def test_the_sweep_keeps_what_it_cannot_read_and_deletes_what_is_behind_it(store):
    kept = []
    for number in range(30):
        for id, document in (
            (f"r{number}", StoredReplay(b"", 1)),
            (f"p{number}", PlayerRecord(1)),
            (f"t{number}", TableSummary(used=1)),
        ):
            kept.append(await spoil(store, id, document))
    old = [StoredReplay(b"", 2), PlayerRecord(2), TableSummary(used=2)]
    await store.documents.write(*(document.saved_as("behind") for document in old))
    await sweep(store, Settings(max_players=10), store.now())
    for change in kept:
        assert await store.documents.read(change.kind, [change.id, "behind"]) == [LATER, None]
    assert await store.documents.size(NEWCOMERS, EVERYONE) == 30


async def test_what_is_due_or_unsent_goes_on_behind_what_is_unreadable(serve):
    store = (await serve()).service.node.store
    documents, now = store.documents, store.now()
    for number in range(25):
        await spoil(store, f"T{number}", TableSummary(used=now, due=1))
        await spoil(store, f"n{number}", Notification("turn", "T0", (), 1))
    behind = Notification("turn", "T0", (), now).saved_as("behind")
    await documents.write(TableSummary(used=now, due=2).saved_as("behind"), behind)

    async def done():
        unsent = await documents.lowest(UNSENT, 99)
        return len(unsent) == 25 and not (await documents.get(TableSummary, "behind")).due

    await until(done)
    assert len(await listed(store)) == 50


async def test_an_erasure_does_what_it_can_and_the_rest_once_that_is_readable(serve):
    lobby = await serve()
    store = lobby.service.node.store
    documents = store.documents
    await spoil(store, "r", StoredReplay(b"", store.now() + 10**6, seats={ANA: 0}))
    ana = await lobby.create(token=token("Ana"))
    await changes.erase(documents, ANA, "", store.now())
    await ana.closed()

    async def waits():
        return ("player's update", ANA) in await listed(store)

    async def is_finished():
        return not (await documents.get(PlayerRecord, ANA)).changes

    await until(waits)
    assert not await is_finished()
    assert await documents.read("replay", ["r"]) == [LATER]
    await documents.write(StoredReplay.deleted("r"))
    time_passes(store)
    await until(is_finished)
    await eventually(lambda: not documents.aside.ids("player's update"))
    assert not await listed(store)


async def test_an_unreadable_club_or_site_leaves_the_lists_and_play_working(serve):
    lobby = await serve(operator_password=PASSWORD)
    store = lobby.service.node.store
    clubs = [
        await lobby.enter("create_club", title=title, name="Ana", token=token("Ana"))
        for title in ("One", "Two")
    ]
    log = log_of(clubs[0].club)
    await spoil(store, log, await store.documents.get(ClubSummary, log))
    await spoil(store, site.ID, site.Site(""))
    assert [club["title"] for club in (await get(lobby, "/api/player", "Ana"))["clubs"]] == ["Two"]
    overview = await (await lobby.connect()).ask("operate", password=PASSWORD)
    assert [club["title"] for club in overview["clubs"]] == ["Two"]
    assert overview["set_aside"] == {"club": 1, "site": 1}
    assert await site.Sources(store.documents).of("127.0.0.1")
    assert await store.documents.read("site", [site.ID]) == [LATER]


async def test_a_clubs_unreadable_mail_is_kept_and_its_result_counts_later(
    serve, store_url, monkeypatch
):
    lobby = await serve(store=store_url)
    store, members = lobby.service.node.store, await gather([lobby], 5)
    await members[0].do("seat_all")
    first, second = await sit_down([lobby], members)
    log, usual = log_of(members[0].club), club_table.TableStatus
    with monkeypatch.context() as patch:
        later = lambda _, *given, **named: usual(2, *given, **named)  # noqa: E731
        patch.setattr(club_table, "TableStatus", later)
        patch.setattr(ClubTables, "_read_mail", lambda *_: asyncio.sleep(0))
        await play_out(first)

    def matches(view):
        return sum(row["matches"] for row in view["standings"].values())

    await play_out(second)
    await members[0].until(lambda view: matches(view) == len(second))
    assert {kind for kind, _ in await listed(store)} == {"club's mail"}
    assert 2 in {json.loads(body)["v"] for _, body in await store.mail(log)}
    monkeypatch.setattr("server.features.clubs.tables._STATUS_VERSION", 2)  # an upgrade
    for job in lobby.service.worker.jobs:
        if isinstance(job, SettleClubs):
            job.add(log)  # as its next check does, which on SQLite is a minute away
    await members[0].until(lambda view: matches(view) == 5)
    assert not await listed(store)
