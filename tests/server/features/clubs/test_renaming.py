"""What a rename costs in a club that is as full, and has as much history, as any."""

import json
import time
from random import Random

import psutil

from protocol import commands as c
from protocol.club import PastMatch, Sitter
from server import codes
from server.game.club.facts import Counted, Met
from server.game.club.kind import CLUB_LOG, log_of
from server.game.club.members import MOST_MEMBERS, MOST_PRESENT
from server.game.club.summary import ClubSummary, MemberNames
from server.store.base import Write
from tests.support.clubs import GameNight
from tests.support.saved import CODE, token
from tests.support.sockets import fetch

MATCHES = 52 * 3 * MOST_PRESENT // 4  # three seatings of a full house, every week


def a_years_club():
    night, rng = GameNight(), Random(1)
    night.now, night.club.key, night.club.invitation = time.time_ns() // 10**6, CODE, "AEFHK2"
    for number in range(MOST_MEMBERS):
        player = codes.hashed(token(f"P{number}"))
        night.join(player, invitation="AEFHK2").send(player, c.Rename(f"Member number {number}"))
        night.send(player, c.Say("See you all next week, then!")).drop(player)
    for number in range(MATCHES):
        ids = tuple(rng.sample(list(night.club.members), 4))
        sitters = tuple(Sitter("", 40 - place, id, place=place + 1) for place, id in enumerate(ids))
        replays = tuple(f"{number:016}{round:08}" for round in range(8))
        for fact in (Met(ids), Counted(PastMatch(night.now, sitters, replays))):
            fact.apply(night.club)
    return night.club


async def test_a_rename_writes_one_row_and_shows_in_all_history(serve, tmp_path):
    def written():
        return psutil.Process().io_counters().write_chars

    club, lobby = a_years_club(), await serve(store=str(tmp_path / "store.db"))
    entry = CLUB_LOG.encode(CLUB_LOG.new_entry(1, "1", "", club.at, (), club))
    assert len(entry) > 300_000
    summary = ClubSummary.of(club, club.at).saved_as(log_of(CODE))
    names = MemberNames.changes(log_of(CODE), GameNight().club, club)
    write = Write(log_of(CODE), 1, "1", "", club.at, entry, True, documents=(summary, *names))
    assert await lobby.service.node.store.append(write)
    id = next(
        one.member for past in club.recent.values() for one in past.sitters if one.member > "m2"
    )
    ana = await lobby.enter("join_club", club=club.code, token=token(f"P{int(id[1:]) - 1}"))

    costs = []
    for name in ("Anabel", "Annie", "Ana"):  # the store's own tidying may fall within one of them
        before = written()
        await ana.do("rename", name=name, face=7)
        costs.append(written() - before)
    print(f"A rename wrote {min(costs)} bytes")
    assert min(costs) <= 50_000
    sitters = [one for past in ana.view["recent"].values() for one in past["sitters"]]
    assert {one["name"] for one in sitters if one["member"] == id} == {"Ana"}
    home = json.loads(
        (await fetch(lobby.port, "/api/player", headers=[f"X-Token: {token('P0')}"]))[2]
    )
    assert home["clubs"][0]["names"] == ["Ana"]


async def test_a_club_that_is_deleted_leaves_no_names(serve):
    lobby = await serve()
    ana = await lobby.enter("create_club", title="Fridays", name="Ana")
    id = MemberNames.id_for(log_of(ana.club), codes.hashed(ana.token))
    assert await lobby.service.node.store.documents.get(MemberNames, id)
    await ana.send("delete_club")
    await ana.closed()
    assert not await lobby.service.node.store.documents.get(MemberNames, id)
