"""This has the key with which the server signs its pushes (VAPID), and checks browsers' keys."""

import asyncio
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import ClassVar, Final

from engine.refusal import Refusal
from server.formats.document import Document
from server.store.documents import Documents

_ID: Final = "vapid"


class ServerKey(Document, frozen=True):
    """This is the site's one signing key, which every node shares."""

    kind: ClassVar[str] = "push-key"

    private: bytes
    public: bytes

    @property
    def shown(self) -> str:
        return urlsafe_b64encode(self.public).rstrip(b"=").decode()


async def server_key(documents: Documents) -> ServerKey:
    """Give the key, and make it on first use. If two nodes make one, the first stored counts."""
    if key := await documents.get(ServerKey, _ID):
        return key
    new = await asyncio.to_thread(_new_key)
    return await documents.update(ServerKey, _ID, lambda stored: stored or new)


def _new_key() -> ServerKey:
    from server.features.push import crypto

    return ServerKey(*crypto.new_key())


def browser_keys(p256dh: str, auth: str) -> tuple[bytes, bytes]:
    """Decode the two keys that a browser gives, or refuse them."""
    from server.features.push import crypto

    if not (point := _decoded(p256dh, 87)) or not crypto.is_public_key(point):
        raise Refusal("bad_message", "p256dh is a P-256 public key of 65 bytes, in base64url.")
    if not (secret := _decoded(auth, 22)):
        raise Refusal("bad_message", "auth is 16 bytes, in base64url.")
    return point, secret


def _decoded(text: str, length: int) -> bytes | None:
    usable = re.fullmatch(rf"[A-Za-z0-9_-]{{{length}}}={{0,2}}", text)
    return urlsafe_b64decode(text + "==") if usable else None
