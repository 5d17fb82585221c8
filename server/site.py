"""What the whole site has one of: its secret, and the leaderboard's season."""

import hmac
from typing import ClassVar, Final

from msgspec import structs

from server import codes
from server.documents import Document
from server.store.documents import Documents

ID: Final = "site"
_SOURCE_DIGITS: Final = 5


class Site(Document, frozen=True):
    kind: ClassVar[str] = "site"
    secret: str
    season: int = 1


def _or_new(site: Site | None) -> Site:
    return site or Site(codes.new_seed())


async def season(documents: Documents) -> int:
    return _or_new(await documents.get(Site, ID)).season


async def new_season(documents: Documents) -> int:
    def next_season(site: Site | None) -> Site:
        return structs.replace(_or_new(site), season=_or_new(site).season + 1)

    return (await documents.update(Site, ID, next_season)).season


async def secret(documents: Documents) -> str:
    return (await documents.update(Site, ID, _or_new)).secret


class Sources:
    """A source stands for a network address in the store, so that bounds can be shared fairly.

    It is so short that thousands of addresses give each one, even to whoever has the secret.
    """

    def __init__(self, documents: Documents) -> None:
        self._documents, self._secret = documents, ""

    async def of(self, address: str) -> str:
        self._secret = self._secret or await secret(self._documents)
        digest = hmac.digest(self._secret.encode(), f"source:{address}".encode(), "sha256")
        return digest.hex()[:_SOURCE_DIGITS]
