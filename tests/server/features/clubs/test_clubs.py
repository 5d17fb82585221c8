"""Clubs and their tables, over sockets, on every store and across nodes."""

import json

import pytest

from protocol import commands as c
from server.features.clubs.jobs import SettleClubs
from server.game.club import commands
from tests.support.sockets import Lobby, play_moves

QUICK = {"target": 0, "starting_hand": 3, "last_call": "off"}


async def gather(lobbies, count, **fields):
    host = await lobbies[0].enter(
        "create_club", title="Friday cards", name="P0", rules=QUICK, **fields
    )
    others = [
        await lobbies[n % len(lobbies)].enter("join_club", club=host.club, name=f"P{n}")
        for n in range(1, count)
    ]
    return [host, *others]


def table_of(member):
    return member.view["members"][member.view["you"]].get("table")


async def sit_down(lobbies, members):
    tables = {}
    for number, member in enumerate(members):
        await member.until(lambda _, member=member: table_of(member))
        seat = await lobbies[-number % len(lobbies)].join(table_of(member), token=member.token)
        tables.setdefault(seat.table, []).append(seat)
    return list(tables.values())


async def play_out(seats):
    for seat in seats:
        await seat.sync()
    while seats[0].view["phase"] == "playing":
        await play_moves(seats, 100)
    return seats[0].view["result"]


@pytest.fixture
async def lobbies(serve, store_url):
    return [await serve(store=store_url) for _ in range(2 if "://" in store_url else 1)]


async def test_everyone_is_seated_and_results_count_though_nobody_has_the_club_open(lobbies):
    members = await gather(lobbies, 5)
    host, code = members[0], members[0].club
    assert (host.view["title"], host.view["you"], host.view["host"]) == ("Friday cards", "m1", "m1")
    await host.do("seat_all")
    tables = await sit_down(lobbies, members)
    assert sorted(map(len, tables)) == [2, 3]
    for member in members:
        await member.socket.close()
    points = sum([(await play_out(seats))["points"] for seats in tables])
    screen = await lobbies[-1].enter("join_club", club=code, watch=True, token=host.token)
    totals = [
        sum(row[key] for row in screen.view["standings"].values())
        for key in ("matches", "wins", "points")
    ]
    assert (totals, screen.view["tables"], screen.view.get("you")) == ([5, 2, points], {}, None)
    assert not any(member.token in json.dumps(screen.view) for member in members)


async def test_a_member_opens_a_table_with_the_host_away_and_another_takes_a_seat(lobbies):
    host, ana, ben = await gather(lobbies, 3)
    await host.socket.close()
    await ana.do("open_table")
    await ben.do("take_seat", table=table_of(ana))
    ((first, second),) = await sit_down(lobbies, [ana, ben])
    await first.do("start")
    await play_out([first, second])
    await ben.until(lambda view: len(view["standings"]) == 2)
    assert not table_of(ben)


@pytest.mark.parametrize(("target", "another_deal"), [(0, False), (250, True)])
async def test_a_match_offers_a_seat_only_if_it_may_have_another_deal(serve, target, another_deal):
    lobby = await serve()
    host, _ = await gather([lobby], 2)
    await host.do("set_rules", rules={"target": target})
    await host.do("seat_all")
    await host.until(lambda view: any(table.get("round") for table in view["tables"].values()))
    late = await lobby.enter("join_club", club=host.club, name="Late")
    assert late.view["tables"][table_of(host)].get("has_room", False) == another_deal
    assert ("take_seat" in late.view["may"]) == another_deal


async def test_a_table_becomes_a_club_with_its_people(lobbies):
    ana, ben = await lobbies[0].pair(lobbies[-1], rules=QUICK)
    assert await ben.refused("make_club", title="Ours") == "not_host"
    await ana.do("make_club", title="Ours")
    await ben.until(lambda view: "new_club" in view)
    club = await lobbies[-1].enter(
        "join_club", club=ben.view["new_club"], token=ben.token, resume=True
    )
    assert [who["name"] for who in club.view["members"].values()] == ["Ana", "Ben"]
    assert club.view["rules"]["starting_hand"] == 3


async def test_a_seating_that_a_crash_left_half_done_is_finished_by_whoever_comes_next(
    lobbies, monkeypatch
):
    monkeypatch.setattr(SettleClubs, "check_seconds", 600)
    members = await gather(lobbies[:1], 6)
    room, player = lobbies[0].room, lobbies[0].room.state.members["m1"].player
    await room.submit(lambda draft: commands.obey(draft, player, c.SeatAll()))
    await lobbies[-1].enter("join_club", club=members[0].club, name="Late")
    assert [len(seats) for seats in await sit_down(lobbies, members)] == [3, 3]


@pytest.mark.parametrize("store_url", ["sqlite", "redis"], indirect=True)
async def test_a_kill_just_as_a_match_ends_loses_nothing_and_counts_nothing_twice(spawn, store_url):
    node = await spawn("--unlimited", store=store_url)
    async with Lobby(node.port) as lobby:
        members = await gather([lobby], 2)
        await members[0].do("seat_all")
        result = await play_out(*await sit_down([lobby], members))
        for _ in range(2):
            await node.kill()
            await node.start()
            back = await lobby.enter("join_club", club=members[0].club, token=members[0].token)
            assert sorted(tuple(row.values()) for row in back.view["standings"].values()) == [
                (1, 0, 0),
                (1, 1, result["points"]),
            ]


async def test_clubs_are_rate_limited_and_commands_keep_to_their_kind_of_socket(serve):
    lobby = await serve(unlimited=False, clubs_per_hour=1)
    (host,) = await gather([lobby], 1)
    assert (
        await (await lobby.connect()).refused("create_club", title="B", name="B")
        == "too_many_clubs"
    )
    assert await host.refused("draw", step=1) == "not_at_table"
    assert await (await lobby.create()).refused("seat_all") == "not_in_club"
    assert (
        await (await lobby.connect()).refused("join", table=host.club[:10], name="B") == "no_table"
    )
    await host.send("delete_club")
    assert (await host.hear()) == {"type": "bye", "why": "closed"}
