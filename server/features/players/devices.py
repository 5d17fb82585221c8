"""This hands a token to another device, with a code that works once."""

from hashlib import shake_256
from typing import ClassVar, Final

from server import codes
from server.formats.document import Document
from server.store.documents import Documents, Transaction

OFFERS: Final = "offers"


class Offer(Document, frozen=True):
    """An offer is a token that is sealed with a code, and waits to be claimed.

    It is stored under the hash of that code, so the store never holds a usable token.
    """

    kind: ClassVar[str] = "offer"
    sealed_token: bytes
    until: int

    def indexes(self) -> dict[str, int]:
        return {OFFERS: self.until}


async def offer(
    documents: Documents, token: str, until: int, length: int = codes.PLAYER_CODE_LENGTH
) -> str:
    """Store an offer of this token, and give the code that claims it."""
    code = codes.new_code(length)
    await documents.write(Offer(_sealed(token.encode(), code), until).saved_as(codes.hashed(code)))
    return code


async def claim(documents: Documents, code: str, now: int) -> str | None:
    """Give the token, if the code is right, in time and unused. The code is then used up."""

    async def take(transaction: Transaction) -> Offer | None:
        offered = await transaction.get(Offer, codes.hashed(code))
        transaction.delete(Offer, codes.hashed(code))
        return offered

    offered = await documents.transact(take)
    return _sealed(offered.sealed_token, code).decode() if offered and offered.until > now else None


def _sealed(token: bytes, code: str) -> bytes:
    """Seal a token with a code, or unseal it: this is its own inverse."""
    pad = shake_256(f"seal:{code}".encode()).digest(len(token))
    return bytes(a ^ b for a, b in zip(token, pad, strict=True))
