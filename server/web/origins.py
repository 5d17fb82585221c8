"""These functions say where a request comes from: which address, and which page."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Final
from urllib.parse import urlsplit

from websockets.http11 import Request

from server.settings import Settings

_MOST_PROXIES: Final = 16  # in a row; it bounds the work that a long header can cause
_LONGEST_HOP: Final = 80
_WITH_PORT: Final = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")
_LOCALHOST: Final = (ip_address("127.0.0.1"), ip_address("::1"))
_FORWARDING: Final = re.compile(r"(x-)?forwarded(-.+)?|via|.+-(real|client|connecting)-ip")


def header(request: Request, name: str) -> str:
    """Give a header's values, joined by commas. `Headers.get` would raise for a repeated one."""
    return ",".join(request.headers.get_all(name))


def is_trusted(peer: str, settings: Settings) -> bool:
    """Say whether this peer is a trusted proxy. Both of localhost's addresses count as one."""
    address = _parsed(peer) if settings.trusted_proxies else None
    if address is None:
        return False
    same = _LOCALHOST if address in _LOCALHOST else (address,)
    return any(one in net for net in settings.trusted_proxies for one in same)


def is_private(peer: str) -> bool:
    return (address := _parsed(peer)) is not None and address.is_private


def is_forwarded(request: Request) -> bool:
    """Say whether the request has any header that a proxy would add."""
    return any(_FORWARDING.fullmatch(name.lower()) for name in request.headers)


def client_address(peer: str, forwarded_for: str, settings: Settings) -> str:
    """Give the nearest hop that is not a trusted proxy. The client made up what lies beyond it."""
    for hop in reversed(forwarded_for.rsplit(",", _MOST_PROXIES)[-_MOST_PROXIES:]):
        if not (is_trusted(peer, settings) and (sender := _hop_address(hop.strip()))):
            break
        peer = str(sender)
    address = _parsed(peer) if ":" in peer else None
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64 to choose from
        return str(ip_network((int(address), 64), strict=False))
    return str(address or peer)


def origin_allowed(
    request: Request, peer: str, settings: Settings, *, only_our_own: bool = False
) -> bool:
    """Say whether the page that opens this socket may do so. Programs name no page, and may."""
    origin = header(request, "Origin")
    if not origin:
        return True
    hosts = [header(request, "Host")]
    if is_trusted(peer, settings):
        hosts.append(header(request, "X-Forwarded-Host"))
    scheme = origin.partition(":")[0]
    ours = [
        *(f"{scheme}://{host}" for host in hosts),
        settings.public_url,
        *(() if only_our_own else settings.allowed_origins),
    ]
    return (site := _site(origin)) is not None and site in map(_site, ours)


def _site(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    return (parts.scheme, parts.hostname, port) if parts.hostname else None


def _hop_address(hop: str) -> IPv4Address | IPv6Address | None:
    """Read one forwarded address. Some load balancers add the port, or brackets around IPv6."""
    if len(hop) > _LONGEST_HOP:
        return None
    parts = _WITH_PORT.fullmatch(hop)
    return _parsed(parts[1] or parts[2] if parts else hop)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
