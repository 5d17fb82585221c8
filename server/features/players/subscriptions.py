"""This stores the browsers to which a player's notifications go."""

from collections.abc import Sequence
from typing import ClassVar, Final

from msgspec import Struct, structs

from server import codes
from server.formats.document import Document, in_pool
from server.store.documents import Documents, Transaction

SUBSCRIBERS: Final = "subscribers"
MAX_BROWSERS: Final = 5


class Subscription(Struct, frozen=True, omit_defaults=True):
    """This is one browser's address at its push service, with the keys to encrypt for it."""

    endpoint: str
    p256dh: bytes
    auth: bytes
    language: str | None
    origin: str = ""  # the page's, if a push service would take it as the sender's address


class Subscriptions(Document, frozen=True):
    """These are one player's browsers. They are stored under that player, until turned off."""

    kind: ClassVar[str] = "subscriptions"

    browsers: tuple[Subscription, ...]  # the latest last
    at: int = 0
    source: str = ""
    # These are the hashes of endpoints that their services ended, and nobody turned off.
    gone: tuple[str, ...] = ()

    def indexes(self) -> dict[str, int]:
        holding = {_holding(browser.endpoint): 0 for browser in self.browsers}
        return in_pool(SUBSCRIBERS, self.source, self.at) | holding

    def holds(self, endpoint: str) -> bool:
        return any(one.endpoint == endpoint for one in self.browsers)


async def subscribed(documents: Documents, players: Sequence[str]) -> set[str]:
    """Give those of these players who have a browser that can be told."""
    found = await documents.get_all(Subscriptions, players)
    return {player for player, theirs in found.items() if theirs.browsers}


async def add(documents: Documents, player: str, new: Subscription, now: int, source: str) -> None:
    """Subscribe a browser. It has one player, so whoever had it before loses it."""

    def change(old: Subscriptions | None) -> Subscriptions:
        others = [one for one in old.browsers if one.endpoint != new.endpoint] if old else []
        gone = _gone_but(old, new.endpoint) if old else ()
        return Subscriptions((*others, new)[-MAX_BROWSERS:], now, source, gone)

    for other, _ in await documents.lowest(_holding(new.endpoint), 10):
        if other != player:
            await forget(documents, other, new.endpoint)
    await documents.update(Subscriptions, player, change)


async def forget(documents: Documents, player: str, endpoint: str | None = None) -> None:
    """Unsubscribe the browser with this endpoint, or with none, all of the player's."""

    async def work(transaction: Transaction) -> None:
        if not (old := await transaction.get(Subscriptions, player)):
            return
        left = tuple(one for one in old.browsers if endpoint not in (None, one.endpoint))
        gone = _gone_but(old, endpoint) if endpoint is not None else ()
        if left or gone:
            transaction.put(player, structs.replace(old, browsers=left, gone=gone))
        else:
            transaction.delete(Subscriptions, player)

    await documents.transact(work)


async def mark_gone(documents: Documents, player: str, endpoint: str) -> None:
    """Stop sending to an endpoint that its service has ended. Its page will subscribe again."""

    async def work(transaction: Transaction) -> None:
        old = await transaction.get(Subscriptions, player)
        if old and old.holds(endpoint):
            left = tuple(one for one in old.browsers if one.endpoint != endpoint)
            gone = (*old.gone, codes.hashed(endpoint))[-MAX_BROWSERS:]
            transaction.put(player, structs.replace(old, browsers=left, gone=gone))

    await documents.transact(work)


def _gone_but(old: Subscriptions, endpoint: str) -> tuple[str, ...]:
    return tuple(one for one in old.gone if one != codes.hashed(endpoint))


def _holding(endpoint: str) -> str:
    return f"subscribers-at:{codes.hashed(endpoint)}"
