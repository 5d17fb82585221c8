"""What any version stored must open in every later one. These fixtures are never rewritten."""

import json

import msgspec
import pytest

from server.features.replays.checking import check
from server.features.replays.reading import read_replay
from server.formats.document import Document
from server.formats.entries import UnreadableLog
from server.game.club.kind import CLUB_LOG
from server.game.table.log import TABLE_LOG
from tests.support.clubs import GameNight
from tests.support.released import without_new
from tests.support.replays import FIXTURES
from tests.support.saved import CODE, token
from tests.support.sockets import fetch
from tests.support.stored import fixture, restore
from tests.support.tables import Evening

# In these logs of version 1, a player who was dealt in as Ana has since come back as Ben. The
# entries say that it is one player, who is shown by their present name. A checkpoint has "Ana".
BACK_AS_BEN = (1, 7, 9)


def sample_logs():
    for number, one in enumerate(fixture("logs-1.json")):
        renamed = {"Ana": "Ben"} if number in BACK_AS_BEN else {}
        yield "table", 1, one["entries"], one["table"], renamed
    for version in (2, 3, 4):
        for kind, one in fixture(f"logs-{version}.json").items():
            yield kind, version, one["entries"], one["state"], {}


def former_rows(place, version, name_of):
    """What a checkpoint of this version knew of those who have gone.

    Before version 4 it kept only those whom history names. Before 3 it did not say which player
    each was, and in version 1 it gave them no id.
    """
    if version >= 4:
        return place.roster.former
    rows = {id: who for id, who in place.roster.former.items() if id in place.history()}
    if version == 3:
        return rows
    shown = {id: (name_of(id), who.face, who.banned) for id, who in rows.items()}
    return shown if version == 2 else sorted(shown.values())


@pytest.mark.parametrize(
    ("kind", "version", "entries", "state", "renamed"), [*sample_logs()], ids=lambda _: ""
)
def test_logs_that_hold_every_kind_of_fact_reload_to_the_same_state(
    kind, version, entries, state, renamed
):
    def read(entry):
        return log.decode(json.dumps(entry).encode())

    def comparable(place, renamed=None):
        """A checkpoint in version 1 knew a round's players only by name, so compare names."""

        def present(name):
            return (renamed or {}).get(name, name)

        def name_of(id):
            return present((place if kind == "table" else place.roster).shown(id).name)

        setattr(reader, kind, place)
        whole, view = msgspec.to_builtins(place), reader.view()
        whole["roster"] |= {
            "former": former_rows(place, version, name_of),
            "host": place.roster.people.get(place.roster.host),
        }
        if version < 4:  # its checkpoints did not say who had made the moves of earlier rounds
            view.pop("stand_in_moves", None)
            for field in ("efforts", *(() if whole.get("phase") == "playing" else ("own_moves",))):
                whole.pop(field, None)
        if version == 1:
            whole["scored"] = {seat: name_of(id) for seat, id in place.scored.items()}
            whole["dealt_in"] = [
                one and (name_of(one.who), one.score, one.bot) for one in place.dealt_in
            ]
            if result := view.get("result"):
                result["names"] = {seat: present(name) for seat, name in result["names"].items()}
        return whole, view

    log, reader = (TABLE_LOG, Evening()) if kind == "table" else (CLUB_LOG, GameNight())
    first, *rest = map(read, entries)
    loaded = first.checkpoint
    for entry in rest:
        loaded = log.follow(loaded, msgspec.structs.replace(entry, checkpoint=None))
    expected = read(entries[-1] | {"checkpoint": state}).checkpoint
    assert comparable(loaded) == comparable(expected, renamed)
    assert comparable(log.load([first, *rest])) == comparable(expected, renamed)


def test_an_entry_from_a_newer_version_is_refused():
    with pytest.raises(UnreadableLog, match="newer version"):
        TABLE_LOG.decode(b'{"v": 99, "anything": "else"}')


@pytest.mark.parametrize(("version", "points"), [(1, 87), (2, 124), (3, 216), (4, 23)])
def test_a_replay_file_verifies(version, points):
    file = FIXTURES / f"replay-{version}.json"
    assert check(read_replay(file.read_bytes())).end.points == points


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_opens_with_its_club_its_player_its_ban_and_its_report(store_url, serve):
    expected = await restore(store_url, "1-clubs")
    lobby = await serve(store=store_url, club_days=100_000, operator_password="secret!")
    ana = await lobby.enter("join_club", club=expected["club"], token=token("Ana"), resume=True)
    assert ana.view["standings"] == expected["standings"]
    player = await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('Ana')}"])
    profile = json.loads(player[2])["profile"]
    assert (profile["face"], profile["stats"]["rounds"]) == (5, 1)
    socket = await lobby.connect()
    assert await socket.refused("create", name="Cy", token=token("Cy")) == "banned"
    (report,) = (await socket.ask("operate", password="secret!"))["reports"]
    assert report["about"]["name"] == "Ben"


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_opens_with_its_table_its_leaderboard_and_its_replay(store_url, serve):
    expected = await restore(store_url, "1")
    lobby = await serve(store=store_url, table_hours=1_000_000)
    ana = await lobby.join(CODE, token=token("Ana"))
    assert expected["view"].items() <= ana.view.items()
    rows = json.loads((await fetch(lobby.port, "/api/leaderboard"))[2])["rows"]
    assert [(row["name"], row["points"]) for row in rows] == [("Ana", 59), ("Ben", 0)]
    assert (await fetch(lobby.port, f"/api/replay/views?id={expected['replay']}"))[0] == 200


def document_types(base=Document):
    kinds = {type.kind: type for type in base.__subclasses__() if hasattr(type, "kind")}
    return kinds | {k: v for type in base.__subclasses__() for k, v in document_types(type).items()}


def test_a_sample_of_every_kind_of_document_reads_whole():
    """A kind that is added later fails this until it has a sample."""
    files, types = FIXTURES.glob("documents-*.json"), document_types()
    samples = [sample for file in files for sample in fixture(file.name).items()]
    assert {kind for kind, _ in samples} == types.keys()
    for kind, stored in samples:
        body = bytes.fromhex(stored)
        document = msgspec.msgpack.decode(body, type=types[kind])
        assert msgspec.msgpack.decode(document.saved_as("id").body) == msgspec.msgpack.decode(body)


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_store_in_format_2_opens_with_its_player_and_their_places(store_url, serve):
    expected = await restore(store_url, "2")
    lobby = await serve(store=store_url, club_days=100_000, table_hours=1_000_000)
    player = await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('Ana')}"])
    assert json.loads(player[2]).items() >= expected["player"].items()
    ana = await lobby.enter("join_club", club=expected["club"], token=token("Ana"), resume=True)
    club_view = {field: ana.view.get(field) for field in expected["club_view"]}
    assert without_new(club_view, expected["club_view"]) == expected["club_view"]
    assert (await lobby.join(expected["table"], token=token("Ana"))).view["hand"] == expected[
        "hand"
    ]
