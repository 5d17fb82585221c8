"""A cookie brings a player back to a browser that has deleted what scripts stored."""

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


async def answer(documents: Documents, request: Request, query: dict[str, str]) -> Reply:
    """Get, set or clear the cookie, as the request's `X-Cookie` header says.

    Another site cannot send that header without asking first, and is never allowed to.
    """
    action, offered = header(request, "X-Cookie"), header(request, "X-Token")
    if action not in ("get", "set", "clear") or (
        action == "set" and codes.token_for(offered) != offered
    ):
        raise Refusal("bad_request", "X-Cookie is get, clear, or set with an X-Token.")
    # Cookies ignore the port, so two servers on one machine need two names.
    name = "four-colors" + "".join(re.findall(r":(\d{1,5})$", header(request, "Host")))
    held = re.search(
        rf"(?:^|[;,] ?){name}=([\w-]{{32}})(?:[;,]|$)", header(request, "Cookie"), re.ASCII
    )
    token = {"set": offered, "get": held and held[1], "clear": None}[action]
    player = token and await tokens.player_or_nobody(documents, token)
    record = await documents.get(PlayerRecord, player) if player else None
    erased, replaced = bool(record and record.erased), bool(token and not player)
    if erased or replaced:
        token = None
    cookie = (
        f"{name}={token or ''}; Max-Age={_LIFE_SECONDS if token else 0}; HttpOnly; SameSite=Strict"
    )
    cookie += "; Secure" * ("secure" in query)  # only the page knows what is in front of us
    body = Player(token=token if action == "get" else None, erased=erased, replaced=replaced)
    return Reply(msgspec.json.encode(body), "application/json", headers=(("Set-Cookie", cookie),))
