"""This module keeps what the whole site has one of: its secret, and the leaderboard's season."""

import hmac
from contextlib import suppress
from typing import ClassVar, Final

from msgspec import structs

from server import codes
from server.formats.document import Document
from server.store.documents import Documents
from server.store.set_aside import Unreadable

ID: Final = "site"
_SOURCE_DIGITS: Final = 5


class Site(Document, frozen=True):
    """This is the one document that describes the site. It is made when it is first needed."""

    kind: ClassVar[str] = "site"
    secret: str
    season: int = 1


def _or_new(site: Site | None) -> Site:
    return site or Site(codes.new_seed())


async def season(documents: Documents) -> int:
    return _or_new(await documents.get(Site, ID)).season


async def new_season(documents: Documents) -> int:
    """Start the leaderboard's next season, and give its number."""

    def next_season(site: Site | None) -> Site:
        return structs.replace(_or_new(site), season=_or_new(site).season + 1)

    return (await documents.update(Site, ID, next_season)).season


async def secret(documents: Documents) -> str:
    """Give the site's secret, and make one if there is none yet."""
    return (await documents.update(Site, ID, _or_new)).secret


class Sources:
    """This turns network addresses into sources, which stand for them in the store.

    Sources let a bound be shared fairly, though no address is stored. Each is so short that
    thousands of addresses give the same one, even to whoever has the secret.
    """

    def __init__(self, documents: Documents) -> None:
        self._documents, self._secret = documents, ""
        self._stand_in = codes.new_seed()  # so that people can play while the secret is unreadable

    async def of(self, address: str) -> str:
        with suppress(Unreadable):
            self._secret = self._secret or await secret(self._documents)
        key = self._secret or self._stand_in
        digest = hmac.digest(key.encode(), f"source:{address}".encode(), "sha256")
        return digest.hex()[:_SOURCE_DIGITS]
