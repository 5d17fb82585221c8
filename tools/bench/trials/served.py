"""These trials go through the socket and through HTTP."""

import asyncio
from collections.abc import Sequence
from time import time
from typing import Any, Final

from tools.bench.support import clients
from tools.bench.trials.site import PASSWORD, Site, somebody, words
from tools.costs.bench import Client

_RULES: Final = {"turn_seconds": 0}
_PART: Final = 900  # characters of a replay in one frame


async def play(site: Site) -> None:
    await _alone(site)
    await _in_a_long_round(site)
    await _in_a_crowded_lobby(site)
    await _in_a_club(site)
    for _ in range(site.size.clubs - 1):
        await (await site.enter("create_club", title=words(2), **site.host)).socket.close()


async def _alone(site: Site) -> None:
    with site.timing("play now, against bots", "players"):
        client = await site.enter("create", bots=["hard"] * 3, rules=_RULES, **somebody())
    while "draw" not in client.view.get("can", ()):
        await client.do("start", restart=True)
    with site.timing("a hint", "players"):
        await client.do("hint")
    with site.timing("the day's deal, for its first player", "players"):
        await site.enter("create", daily=True, **somebody())
    with site.timing("a step of the ladder", "players"):
        await site.enter("create", challenge=1, **somebody())
    with site.timing("find an open table", "players"):
        await site.enter("find_table", **somebody())


async def _in_a_long_round(site: Site) -> None:
    url, size = site.node.url, site.size
    async with clients.dealt_pair(url) as pair:
        for _ in range(size.watchers - 1):
            await site.enter("join", table=pair[0].table, watch=True, **somebody())
        with site.timing("all the moves of a watched round", "moves watchers"):
            await clients.play_until(pair, size.moves)
        with site.timing("come to watch it", "moves watchers"):
            watcher = await site.enter("join", table=pair[0].table, watch=True, **somebody())
        with site.timing("its recap", "moves"):
            await watcher.do("recap")
        with site.timing("chat at its table", "moves watchers"):
            await watcher.do("say", text=words(10))
    site.replay, text = await clients.long_replay_file(url, size.moves)
    site.replay_file.write_text(text)
    with site.timing("open a replay file", "moves"):
        client = await site.connect()
        for start in range(0, len(text), _PART):
            more = start + _PART < len(text)
            await client.do("show_replay", text=text[start : start + _PART], more=more)


async def _in_a_crowded_lobby(site: Site) -> None:
    host = await site.enter("create", rules=_RULES, **somebody())
    for _ in range(3 + site.size.watchers):
        await site.enter("join", table=host.last["welcome"]["table"], **somebody())
    with site.timing("split a table into a club", "watchers"):
        await host.do("split", title=words(2))


async def _in_a_club(site: Site) -> None:
    size = site.size
    host = await site.enter("create_club", title=words(2), rules=_RULES, **site.host)
    site.club, site.file_pass = host.view["code"], host.view["file_pass"]
    # The pushes go to the server's own port, so that none leaves this machine.
    push = {"type": "subscribe_push", "endpoint": f"{site.node.url}push", **clients.push_keys()}
    for absent in (somebody() for _ in range(size.members - size.present)):
        join = {"type": "join_club", "club": site.club, **absent}
        await clients.ask(site.node.url, join, {**push, "token": absent["token"]})
    members = [host]
    for _ in range(size.present - 1):
        with site.timing("join a club", "members"):
            members.append(await site.enter("join_club", club=site.club, **somebody()))
    for _ in range(size.seatings):
        await _one_seating(site, members)
    for number in range(size.lines):
        with site.timing("chat in a club", "present lines"):
            await members[number % size.present].do("say", text=words(10))
    with site.timing("set the next game", "members"):
        await host.do("set_next_game", at=round(time() + 86_400) * 1000, weekly=True, zone="UTC")
    with site.timing("nudge a club", "members"):
        await host.do("nudge")
    with site.timing("announce a tournament", "present"):
        await host.do("set_tournament", seatings=3)
    await members[-1].socket.close()  # the page's trials need room for a screen


async def _one_seating(site: Site, members: Sequence[Client]) -> None:
    async def sit_down(member: Client) -> Client:
        while not (table := member.view["members"][member.view["you"]].get("table")):
            await member.sync()
        token = member.last["welcome"]["token"]
        return await site.enter("join", table=table, name=words(1), token=token)

    host, tables = members[0], dict[str, list[Client]]()
    with site.timing("seat everyone, until all have hands", "present seatings"):
        await host.do("seat_all")
        seats = await asyncio.gather(*map(sit_down, members))
    for seat in seats:
        tables.setdefault(seat.last["welcome"]["table"], []).append(seat)
    await asyncio.gather(*map(_move_once_each, tables.values()))
    with site.timing("end every match, until the standings", "present seatings"):
        await host.do("finish")
        while host.view.get("tables"):
            await asyncio.sleep(0.005)
            await host.sync()
    await asyncio.gather(*(seat.socket.close() for seat in seats), *(m.sync() for m in members))


async def _move_once_each(seats: Sequence[Client]) -> None:
    """A match counts only for those who have moved in it."""
    by_seat: dict[int, Client] = {seat.view["you"]: seat for seat in seats}
    waiting, last = set(by_seat), seats[0]
    while waiting:
        last = by_seat[last.view["turn"]]
        await last.sync()
        waiting.discard(last.view["you"])
        await last.do("keep" if "keep" in last.view["can"] else "draw", step=last.view["step"])


async def fetch(site: Site) -> None:
    club = f"club={site.club}&pass={site.file_pass}"
    for path, sizes in (
        ("", "players"),
        ("api/player", "clubs"),
        (f"api/solo?club={site.club}", "members"),
        ("api/leaderboard?games=all", "players"),
        (f"api/invitation?club={site.club}&away=1", "members"),
        (f"qr.svg?link={site.node.url}%3Fclub={site.club}", "members"),
        (f"api/calendar?{club}", "members"),
        (f"api/results?{club}&table=recent", "present seatings"),
        (f"api/replay?id={site.replay}", "moves"),
        (f"api/replay/views?id={site.replay}", "moves"),
        (f"api/replay/review?id={site.replay}&seat=0", "moves"),
        ("metrics", "players"),
    ):
        with site.timing(f"`/{path.partition('?')[0]}`", sizes, "HTTP"):
            await clients.get(site.node.url + path, site.host["token"])


async def part(site: Site) -> None:
    """These trials come last, because the host is erased in them."""
    client = await site.connect()
    host: dict[str, Any] = {"token": site.host["token"]}
    with site.timing("the operator's overview", "clubs present"):
        await client.do("operate", password=PASSWORD)
    with site.timing("rename a player everywhere", "clubs"):
        await client.do("save_player", name=words(2), **host)
    with site.timing("move a player to another device", "clubs"):
        await client.do("offer_player", **host)
        await client.do("claim_player", code=client.last["move_code"]["code"])
    with site.timing("replace a token", "clubs"):
        await client.do("replace_token", **host)
    with site.timing("erase a player", "clubs"):
        await client.do("erase_player", token=client.last["player"]["token"])
    await asyncio.gather(*(one.socket.close() for one in site.sockets))
