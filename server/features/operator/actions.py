"""These are the operator's actions, from the page or the command line.

Each one is checked, does what it can in the store, and then posts an order, which every node finds.
"""

import re
from collections.abc import Awaitable, Callable
from time import time
from typing import Final

import msgspec
from msgspec import Struct

from engine.refusal import Refusal
from server import codes
from server.features.operator import vouching
from server.features.players import changes, places, reports
from server.features.players.record import PlayerRecord
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.roster.names import tidy
from server.game.table.summary import TableSummary
from server.store import site
from server.store.base import Store


class Order(Struct, frozen=True):
    """An order tells every node of an action. A node passes over one that it does not know."""

    v: int
    at: int  # in seconds, by the clock of whoever gave it
    action: str
    subject: str


async def act(store: Store, action: str, subject: str) -> str:
    """Do an action and say what was done, or refuse with the reason why nothing was."""
    subject, done = await _ACTIONS[action](store, subject)
    await store.post("orders", msgspec.json.encode(Order(1, int(time()), action, subject)))
    await store.wake_all()
    return done


def _code_in(link: str) -> str:
    typed = re.sub(r".*(?:table|club)=|[&#].*", "", link)
    if code := codes.read_code(typed) or codes.read_code(typed, codes.CLUB_CODE_LENGTH):
        return code
    raise Refusal("bad_message", "That is not the code or the link of a table or a club.")


async def _close(store: Store, text: str) -> tuple[str, str]:
    code, get = _code_in(text), store.documents.get
    is_club = len(code) == codes.CLUB_CODE_LENGTH
    if not (await get(ClubSummary, log_of(code)) if is_club else await get(TableSummary, code)):
        raise Refusal("no_table", "There is no table or club with that code. Nothing was closed.")
    return code, "A running server closes it within a second or two."


async def _vouch(store: Store, text: str) -> tuple[str, str]:
    """Find who is asking, given a link, a space and a name. The order names each of them."""
    link, _, name = text.strip().partition(" ")
    askers = await vouching.askers(store, code := _code_in(link), name)
    done = "A running server lets them in within a second or two."
    if len(askers) > 1:
        done = (
            f"{len(askers)} browsers say that they are that person, so all are turned down. "
            "Ask the right one to ask again, and then repeat this."
        )
    return " ".join((code, *askers)), done


async def _notice(_: Store, text: str) -> tuple[str, str]:
    if not (text := tidy(text, 200)):
        raise Refusal("bad_message", "A notice needs some text.")
    return text, "The notice is on its way."


async def _new_season(store: Store, _: str) -> tuple[str, str]:
    return "", f"Season {await site.new_season(store.documents)} has begun."


async def _ban(store: Store, typed: str) -> tuple[str, str]:
    documents, player = store.documents, _player_id(typed)
    reported = (one.report.about for one in (await reports.latest(documents)).values())
    reported_as = {who.name for who in reported if who.id == player}
    known = reported_as or await documents.get(PlayerRecord, player)
    if not known and not await places.logs_naming(documents, player):
        raise Refusal("no_player", "There is no player with that id. Nobody was banned.")
    names = reported_as | await places.names_of(documents, player)
    await changes.set_ban(documents, player, True, store.now(), names)
    return player, "Banned."


async def _unban(store: Store, typed: str) -> tuple[str, str]:
    await changes.set_ban(store.documents, player := _player_id(typed), False, store.now())
    return player, "Unbanned."


async def _dismiss(store: Store, id: str) -> tuple[str, str]:
    if id not in await reports.latest(store.documents):
        raise Refusal("no_report", "There is no such report. It may have been dismissed.")
    await store.documents.write(reports.StoredReport.deleted(id))
    return id, "Dismissed."


def _player_id(typed: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{32}", id := typed.strip().lower()):
        raise Refusal("bad_message", "A player's id is 32 of 0-9 and a-f, as `board list` shows.")
    return id


_ACTIONS: Final[dict[str, Callable[[Store, str], Awaitable[tuple[str, str]]]]] = {
    "close": _close,
    "vouch": _vouch,
    "notice": _notice,
    "new_season": _new_season,
    "ban": _ban,
    "unban": _unban,
    "dismiss": _dismiss,
}
