"""This leads from a token to its player, and replaces a token that may have leaked.

A player's id is the hash of their first token, and stays so. Only a player who has replaced that
token has anything stored here.
"""

from typing import ClassVar, Final, NamedTuple

from msgspec import structs

from engine.refusal import Refusal
from server import codes
from server.features.players.record import PlayerRecord
from server.features.players.subscriptions import Subscriptions
from server.formats.document import Document, in_pool
from server.game.roster.identity import REFUSALS
from server.store.documents import Documents, Transaction
from server.store.set_aside import Unreadable

TOKENS: Final = "tokens"


class StoredToken(Document, frozen=True):
    """This is a token that was replaced, or that replaced another. It is stored under its hash.

    None is ever dropped, because a player's first token would then work again.
    """

    kind: ClassVar[str] = "token"

    player: str
    generation: int = 0  # how many of the player's tokens came before it
    replaced: bool = False
    at: int = 0
    source: str = ""

    def indexes(self) -> dict[str, int]:
        return in_pool(TOKENS, self.source, self.at)


class Holder(NamedTuple):
    """This says whose a token is, and which of theirs."""

    player: str
    generation: int


async def holder_of(documents: Documents, token: str) -> Holder:
    """Give a token's holder, or raise the refusal `replaced` if it no longer works."""
    key = codes.hashed(token)
    stored = await documents.get(StoredToken, key) or StoredToken(key)
    if stored.replaced:
        raise Refusal("replaced", REFUSALS["replaced"])
    return Holder(stored.player, stored.generation)


async def player_of(documents: Documents, token: str) -> str:
    return (await holder_of(documents, token)).player


async def player_or_nobody(documents: Documents, token: str) -> str:
    """Give a token's player, or an empty id if it was replaced. This is for routes that read."""
    try:
        return await player_of(documents, token)
    except Unreadable:  # a device that was told "replaced" would forget its player
        raise
    except Refusal:
        return ""


async def replace(documents: Documents, old: str, new: str, source: str, now: int) -> str:
    """Replace a token and give its player, who is marked so that their old sockets are closed.

    Sent again with the same two tokens, it changes nothing: the first answer may have been lost.
    """

    async def work(transaction: Transaction) -> str:
        old_key, new_key = codes.hashed(old), codes.hashed(new)
        found = await transaction.get_all(StoredToken, [old_key, new_key])
        was = found.get(old_key) or StoredToken(old_key, at=now, source=source)
        taken = found.get(new_key)
        if was.replaced and taken and taken.player == was.player and not taken.replaced:
            return was.player
        if was.replaced:
            raise Refusal("replaced", REFUSALS["replaced"])
        records = await transaction.get_all(PlayerRecord, [was.player, new_key])
        if taken or new_key in (old_key, *records):
            raise Refusal("bad_message", "new_token must be one that has never been used.")
        record = records.get(was.player) or PlayerRecord(now, source)
        record.refuse_if("erased")
        generation = was.generation + 1
        transaction.put(old_key, structs.replace(was, replaced=True))
        transaction.put(new_key, StoredToken(was.player, generation, at=now, source=source))
        transaction.put(was.player, record.changed(generation=generation))
        transaction.delete(Subscriptions, was.player)
        return was.player

    return await documents.transact(work)
