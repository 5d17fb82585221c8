"""This signs the tokens by which push services know this server, and whom to contact about it."""

import re
import time
from functools import lru_cache
from threading import Lock
from typing import Final

from server.features.push.keys import ServerKey
from server.settings import Settings

_USED_FOR_SECONDS: Final = 6 * 3600  # and it is good for as long again, in case of a wrong clock
_EMAIL: Final = re.compile(r"[\w.+-]+@([\w.-]+)", re.ASCII)
_HTTPS: Final = re.compile(r"https://([^/:]+)(?:[:/].*)?")
_DOMAIN: Final = re.compile(r"(?:[a-z0-9-]+\.)+([a-z][a-z0-9-]+)")
_NOT_PUBLIC: Final = ("arpa", "home", "internal", "invalid", "lan", "local", "localhost", "test")
_NOBODY: Final = "mailto:nobody@example.org"

_signing: Final = Lock()


def public_origin(url: str) -> str:
    """Give an HTTPS address's origin, less any port, or "" if only its own network knows it."""
    found = _HTTPS.fullmatch(url.lower())
    return f"https://{found[1]}" if found and _is_public(found[1]) else ""


def _is_public(host: str) -> bool:
    """Say whether this looks like a name on the internet. Apple refuses a contact at any other."""
    found = _DOMAIN.fullmatch(host.lower())
    return found is not None and found[1] not in _NOT_PUBLIC


def contact(settings: Settings, origin: str) -> str:
    """Give the sender's address: the host's choice, or else where the browser found the page.

    A token must name one, so a site that has no public name at all gives a placeholder.
    """
    if (email := _EMAIL.fullmatch(settings.contact)) and _is_public(email[1]):
        return f"mailto:{settings.contact}"
    return public_origin(settings.public_url) or origin or _NOBODY


def authorization(key: ServerKey, audience: str, contact: str) -> str:
    """Give a push's Authorization header. It lasts for hours, as Apple asks that it should."""
    with _signing:  # or threads that began together would each sign a token of their own
        return _signed(key, audience, contact, int(time.time()) // _USED_FOR_SECONDS)


@lru_cache(maxsize=256)
def _signed(key: ServerKey, audience: str, contact: str, period: int) -> str:
    from server.features.push import crypto

    expiry = (period + 2) * _USED_FOR_SECONDS
    token = crypto.signed({"aud": audience, "exp": expiry, "sub": contact}, key.private)
    return f"vapid t={token},k={key.shown}"
