"""This is the allow-list of where a push may go, which is needed as strangers name endpoints."""

import re
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Final

_BROWSERS_OWN: Final = (
    "fcm.googleapis.com",
    "android.googleapis.com",
    "jmt17.google.com",
    "updates.push.services.mozilla.com",
    "*.notify.windows.com",
    "*.push.apple.com",
)
_LONGEST: Final = 2048
# Narrower than a URL, so that no two parsers can disagree about the host.
_ENDPOINT: Final = re.compile(
    r"(https?)://((?:[a-z0-9-]+\.)*[a-z0-9-]+|\[::1\])(?::([1-9][0-9]{0,4}))?"
    r"(?:/[A-Za-z0-9._~:/?@!$&'()*+,;=%-]*)?"
)


def service_of(endpoint: str, named: Sequence[str]) -> str | None:
    """Give the entry of the allow-list that lets this through, if any. `named` is --push-hosts."""
    if len(endpoint) > _LONGEST or not (found := _ENDPOINT.fullmatch(endpoint)):
        return None
    secure, host, loopback = found[1] == "https", found[2], _is_loopback(found[2])
    port = int(found[3] or (443 if secure else 80))
    if port > 65535 or not (secure or loopback):
        return None
    if f"{host}:{port}" in named:
        return f"{host}:{port}"
    if loopback:
        return host if host in named else None
    matching = (entry for entry in (*_BROWSERS_OWN, *named) if _matches(host, entry))
    return next(matching, None) if port == 443 else None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _matches(host: str, entry: str) -> bool:
    return host.endswith(entry[1:]) if entry.startswith("*.") else host == entry
