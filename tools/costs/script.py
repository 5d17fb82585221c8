"""Every command, sent where it costs most: in a full club, and at a full table in a long round."""

import asyncio
import secrets
import time
from base64 import urlsafe_b64encode
from typing import Any, NamedTuple
from urllib.request import ProxyHandler, build_opener

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from protocol.commands import SETTINGS_LIMIT
from server.game.club.members import MOST_MEMBERS, MOST_PRESENT
from server.game.club.titles import TITLE_LIMIT
from server.game.roster.chat import LINE_LIMIT
from server.game.roster.names import NAME_LIMIT
from server.settings import Settings
from tools.costs.bench import PASSWORD, Bench, Client

RULES = {"target": 1000, "turn_seconds": 0, "wild_four": "challenge", "last_call": "catch"}
_LONGEST_LETTER = "\U0001d11e" + "\U0001d167" * 8  # 36 bytes
_LETTERS_IN_A_FRAME = 110
LINE = _LONGEST_LETTER * min(LINE_LIMIT, _LETTERS_IN_A_FRAME)
TITLE = _LONGEST_LETTER * TITLE_LIMIT


class Size(NamedTuple):
    members: int = MOST_MEMBERS
    present: int = MOST_PRESENT
    guests: int = 2 * Settings.max_watchers
    lines: int = 50
    moves: int = 900  # about the most that a replay to show may have


def somebody() -> dict[str, Any]:
    name = chr(0x20000 + secrets.randbelow(40_000)) + _LONGEST_LETTER * (NAME_LIMIT - 1)
    return {"name": name, "token": secrets.token_urlsafe(24)}


async def send_every_command(bench: Bench, size: Size) -> None:
    player = somebody()
    await _in_a_club(bench, size, player)
    await _at_a_table(bench, size, player)
    await _in_a_lobby(bench, size)
    await _on_one_phone(bench)
    await _alone(bench)
    await _anywhere(bench, player)


async def _in_a_club(bench: Bench, size: Size, player: dict[str, Any]) -> None:
    """It leaves `player` in a full club, so that their later renames have to reach it."""
    for is_kept in (False, True):
        host = await bench.enter("create_club", title=TITLE, rules=RULES, **somebody())
        code = host.view["code"]
        for _ in range(size.members - size.present):
            await (await bench.enter("join_club", club=code, **somebody())).socket.close()
        people = [player, *(somebody() for _ in range(size.present - 2))]
        members = [await bench.enter("join_club", club=code, **one) for one in people]
        for number in range(size.lines):
            await bench.measure(members[number % 2], "say", text=LINE)
        if not is_kept:
            await _run_a_club(bench, host, *members[:3])
        await asyncio.gather(*(one.socket.close() for one in (host, *members)))


async def _run_a_club(bench: Bench, host: Client, ana: Client, ben: Client, cy: Client) -> None:
    measure = bench.measure
    await measure(ana, "rename", name=somebody()["name"], face=2)
    await measure(ana, "react", emoji="🎉")
    await measure(ana, "looking", on=False)
    await _subscribe(bench, ana, ana.last["welcome"]["token"])
    await measure(ben, "nudge")
    await measure(ben, "mark_unread", since=1)
    await measure(host, "set_next_game", at=round(time.time() + 86_400) * 1000)
    for command in ("coming", "silence", "sit_out"):
        await measure(ana, command, on=True)
    await measure(ben, "report", who=ana.view["you"])
    await measure(host, "offer_screen")
    await bench.enter("claim_screen", code=host.last["move_code"]["code"])
    await measure(host, "set_title", title=TITLE[9:])
    await measure(host, "set_rules", rules=RULES | {"stacking": True})
    await measure(host, "set_role", who=ben.view["you"], role="cohost")
    await measure(host, "give_time", who=ben.view["you"], time="double")
    await measure(host, "remove", who=cy.view["you"])
    await measure(host, "readmit", who=cy.view["you"])
    away = next(who["name"] for who in host.view["members"].values() if not who.get("here"))
    await bench.enter("reclaim", code=host.view["code"], **somebody() | {"name": away})
    await host.sync()
    await measure(host, "give_seat", who=next(iter(host.view["requests"])), agree=False)
    await measure(host, "new_link")
    await measure(host, "lock", locked=True)
    await measure(ana, "open_table")
    await measure(ben, "take_seat", table=next(iter(ana.view["tables"])))
    await measure(host, "seat_all", fill=True)
    await measure(host, "finish")
    await measure(host, "set_tournament", seatings=10)
    await measure(ben, "leave")
    await measure(host, "delete_club")


async def _crowded_table(bench: Bench, size: Size, player: dict[str, Any]) -> list[Client]:
    """The first four are seated. Half of the guests wait for a seat."""
    people = [await bench.enter("create", rules=RULES, **player)]
    code = people[0].last["welcome"]["table"]
    for number in range(3 + size.guests):
        watch = 3 <= number < 3 + size.guests // 2
        people.append(await bench.enter("join", table=code, watch=watch, **somebody()))
    for number in range(size.lines):
        await bench.measure(people[number % 2], "say", text=LINE)
    return people


async def _at_a_table(bench: Bench, size: Size, player: dict[str, Any]) -> None:
    people = await _crowded_table(bench, size, player)
    seated, host, guest = people[:4], people[0], people[-1]
    await bench.measure(host, "start")
    wanted = {"play", "draw", "keep", "challenge", "call", "catch"}
    while host.view["step"] < size.moves or wanted - bench.costs.keys():
        await _move(bench, seated, may_win=False)
    await bench.measure(host, "recap")
    bench.skip(61)
    await bench.measure(seated[host.view["turn"] - 1], "stand_in", seat=host.view["turn"])
    await bench.measure(seated[host.view["turn"]], "back")
    await bench.measure(host, "rename", name=somebody()["name"], face=3)
    while "result" not in host.view:
        await _move(bench, seated, may_win=True)
    if replay := host.view["result"].get("replay"):  # a round that ran too long has none
        await _show_replay(bench, replay)
    await bench.measure(host, "ready")
    await seated[3].socket.close()
    while not host.view["seats"]["3"].get("away"):
        await host.sync()
    await bench.measure(host, "wait", seat=3)
    await bench.measure(guest, "ask_seat", seat=3)


async def _on_one_phone(bench: Bench) -> None:
    device = secrets.token_urlsafe(12)
    host = await bench.enter("create", device=device, **somebody())
    code = host.last["welcome"]["table"]
    seated = [host, await bench.enter("join", table=code, device=device, **somebody())]
    await bench.measure(host, "start", fill=False)
    await bench.measure(host, "pause")
    await host.do("hold", on=False)
    await bench.measure(seated[host.view["turn"]], "pick_up")
    await bench.measure(host, "finish")
    await bench.measure(host, "one_more")


async def _move(bench: Bench, seated: list[Client], *, may_win: bool) -> None:
    await asyncio.gather(*(one.sync() for one in seated))
    mover = seated[seated[0].view["turn"]]
    view, step = mover.view, mover.view["step"]
    for command in {"call", "catch"} - bench.costs.keys():
        if able := [one for one in seated if command in one.view.get("can", ())]:
            await bench.measure(able[0], command)
            return
    can = set(view.get("can", ()))
    if rare := can & {"keep", "challenge"} - bench.costs.keys():
        await bench.measure(mover, rare.pop(), step=step)
    elif view.get("playable") and (may_win or len(view["hand"]) > 1):
        await bench.measure(mover, "play", step=step, card=view["playable"][0], color="g")
    else:
        await bench.measure(mover, "keep" if "keep" in can else "draw", step=step)
    await seated[0].sync()


async def _show_replay(bench: Bench, id: str) -> None:
    address = f"http://127.0.0.1:{bench.port}/api/replay?id={id}"
    reply = await asyncio.to_thread(build_opener(ProxyHandler({})).open, address)
    text, client = reply.read().decode(), await bench.connect()
    *parts, last = (text[start : start + 900] for start in range(0, len(text), 900))
    for part in parts:
        await client.do("show_replay", text=part, more=True)
    await bench.measure(client, "show_replay", text=last)


async def _in_a_lobby(bench: Bench, size: Size) -> None:
    host, *_, waiting = await _crowded_table(bench, size, somebody())
    await bench.measure(host, "arrange", swap=[1, 2])
    await bench.measure(host, "take_turns", on=True)
    await bench.measure(waiting, "sit", want=False)
    await bench.measure(host, "make_club", title=TITLE)
    await bench.measure(host, "split", title=TITLE)


async def _alone(bench: Bench) -> None:
    await bench.enter("find_table", **somebody())
    await bench.enter("create", daily=True, try_id="first", **somebody())
    client = await bench.enter("create", rules=RULES | {"play_drawn": False}, **somebody())
    await bench.measure(client, "add_bot", level="hard")
    await bench.measure(client, "start")
    while client.view["turn"] != client.view["you"]:
        await client.do("start", restart=True)
    await bench.measure(client, "hint")
    await client.do("draw", step=client.view["step"])
    await bench.measure(client, "hurry")
    await bench.measure(client, "set_pace", pace="slow")
    await bench.measure(client, "hold", on=True)


async def _anywhere(bench: Bench, player: dict[str, Any]) -> None:
    await bench.enter("ping")
    client, token = await bench.connect(), player["token"]
    change = {"a": "\U0001d11e" * (SETTINGS_LIMIT // 4)}  # as much as a frame holds
    await bench.measure(client, "save_player", face=5, change=change, **player)
    await bench.measure(client, "listing", token=token, listed=False)
    await bench.measure(await bench.connect(), "watch_players", tokens=[token])
    await bench.measure(client, "offer_player", token=token)
    await bench.measure(client, "claim_player", code=client.last["move_code"]["code"])
    await _subscribe(bench, client, token)
    await bench.measure(client, "unsubscribe_push", token=token)
    await bench.measure(client, "operate", password=PASSWORD)
    await bench.measure(client, "replace_token", token=token)
    await bench.measure(client, "erase_player", token=client.last["player"]["token"])


async def _subscribe(bench: Bench, client: Client, token: str) -> None:
    """The endpoint is the server's own port, so no push leaves this machine."""
    key = ec.generate_private_key(ec.SECP256R1()).public_key()
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    p256dh, auth = (urlsafe_b64encode(one).decode() for one in (point, bytes(16)))
    endpoint = f"http://127.0.0.1:{bench.port}/{'a' * 2000}"
    await bench.measure(
        client, "subscribe_push", token=token, endpoint=endpoint, p256dh=p256dh, auth=auth
    )
