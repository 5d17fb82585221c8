"""Cookies bring a device's players back to a browser that has deleted what scripts stored."""

import re
from typing import Final

import msgspec
from websockets.http11 import Request

from engine.refusal import Refusal
from protocol.messages import Player
from server import codes
from server.features.players import tokens
from server.features.players.record import PlayerRecord
from server.store.documents import Documents
from server.web.http.route import Reply
from server.web.origins import header

# With no Path, a cookie is sent only to its route's own folder, under whatever sub-path that is.
ROUTE: Final = "/api/cookie/player"
_LIFE_SECONDS: Final = 400 * 86_400  # the most that browsers allow
_SLOTS: Final = tuple(map(str, range(8)))  # one for each player on a device


async def answer(documents: Documents, request: Request, query: dict[str, str]) -> Reply:
    """Get all the cookies, or set or clear one slot's, as the request's `X-Cookie` header says.

    Another site cannot send that header without asking first, and is never allowed to.
    """
    action, offered = header(request, "X-Cookie"), header(request, "X-Token")
    if action not in ("get", "set", "clear") or (action == "set" and not codes.is_token(offered)):
        raise Refusal("bad_request", "X-Cookie is get, clear, or set with an X-Token.")
    if (chosen := query.get("slot", "0")) not in _SLOTS:
        raise Refusal("bad_request", f"slot is a number from 0 to {_SLOTS[-1]}.")
    if action == "get":
        held = {slot: token for slot in _SLOTS if (token := _held(request, slot)) or slot == "0"}
    else:
        held = {chosen: offered if action == "set" else None}
    fates = {slot: await _fate(documents, token) for slot, token in held.items()}
    kept = {slot: None if fates[slot] else token for slot, token in held.items()}
    secure = "; Secure" * ("secure" in query)  # only the page knows what is in front of us
    cookies = (
        f"{_name(request, slot)}={token or ''}; Max-Age={_LIFE_SECONDS if token else 0}; "
        f"HttpOnly; SameSite=Strict{secure}"
        for slot, token in kept.items()
    )
    fate = next(iter(fates.values()))
    found = {int(slot): token for slot, token in kept.items() if token and action == "get"}
    first = found.pop(0, None)
    body = Player(
        token=first, others=found or None, erased=fate == "erased", replaced=fate == "replaced"
    )
    headers = tuple(("Set-Cookie", cookie) for cookie in cookies)
    return Reply(msgspec.json.encode(body), "application/json", headers=headers)


def _name(request: Request, slot: str) -> str:
    """Give a slot's cookie's name. Cookies ignore the port, so two servers need two names."""
    port = "".join(re.findall(r":(\d{1,5})$", header(request, "Host")))
    return f"four-colors{port}" + f"-{slot}" * (slot != "0")


def _held(request: Request, slot: str) -> str | None:
    pattern = rf"(?:^|[;,] ?){_name(request, slot)}=([\w-]{{32}})(?:[;,]|$)"
    held = re.search(pattern, header(request, "Cookie"), re.ASCII)
    return held and held[1]


async def _fate(documents: Documents, token: str | None) -> str | None:
    """Say why a token no longer works, if it does not."""
    if not token:
        return None
    if not (player := await tokens.player_or_nobody(documents, token)):
        return "replaced"
    record = await documents.get(PlayerRecord, player)
    return "erased" if record and record.erased else None
