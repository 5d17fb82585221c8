"""This stores the browsers to which a player's notifications go."""

from collections.abc import Sequence
from typing import ClassVar, Final

from msgspec import Struct, structs

from server import codes
from server.formats.document import Document, in_pool
from server.store.documents import Documents, Transaction

SUBSCRIBERS: Final = "subscribers"
MAX_BROWSERS: Final = 5


class Subscription(Struct, frozen=True):
    """This is one browser's address at its push service, with the keys to encrypt for it."""

    endpoint: str
    p256dh: bytes
    auth: bytes
    language: str | None


class Subscriptions(Document, frozen=True):
    """These are one player's browsers. They are stored under that player, while there are any."""

    kind: ClassVar[str] = "subscriptions"

    browsers: tuple[Subscription, ...]  # the latest last
    at: int = 0
    source: str = ""

    def indexes(self) -> dict[str, int]:
        holding = {_holding(browser.endpoint): 0 for browser in self.browsers}
        return in_pool(SUBSCRIBERS, self.source, self.at) | holding


async def subscribed(documents: Documents, players: Sequence[str]) -> set[str]:
    """Give those of these players who have a browser that can be told."""
    return set(await documents.get_all(Subscriptions, players))


async def holds(documents: Documents, player: str, endpoint: str) -> bool:
    found = await documents.get(Subscriptions, player)
    return any(one.endpoint == endpoint for one in found.browsers) if found else False


async def add(documents: Documents, player: str, new: Subscription, now: int, source: str) -> None:
    """Subscribe a browser. It has one player, so whoever had it before loses it."""

    def change(old: Subscriptions | None) -> Subscriptions:
        others = [one for one in old.browsers if one.endpoint != new.endpoint] if old else []
        return Subscriptions((*others, new)[-MAX_BROWSERS:], now, source)

    for other, _ in await documents.lowest(_holding(new.endpoint), 10):
        if other != player:
            await forget(documents, other, new.endpoint)
    await documents.update(Subscriptions, player, change)


async def forget(documents: Documents, player: str, endpoint: str | None = None) -> None:
    """Unsubscribe the browser with this endpoint, or with none, all of the player's."""

    async def work(transaction: Transaction) -> None:
        if not (old := await transaction.get(Subscriptions, player)):
            return
        if left := tuple(one for one in old.browsers if endpoint not in (None, one.endpoint)):
            transaction.put(player, structs.replace(old, browsers=left))
        else:
            transaction.delete(Subscriptions, player)

    await documents.transact(work)


def _holding(endpoint: str) -> str:
    return f"subscribers-at:{codes.hashed(endpoint)}"
