"""This finds the address that friends can open, from the interfaces and never by dialling out."""

import re
import time
from collections.abc import Callable, Iterable
from functools import lru_cache
from ipaddress import IPv4Address, ip_address
from typing import Final, TypeAlias
from urllib.parse import urlsplit

import ifaddr
from websockets.http11 import Request

from server.settings import Settings
from server.settings.location import InFile

LinkBase: TypeAlias = Callable[[Request], str | None]  # the start of a link that is shared

# Container bridges, virtual machines and tunnels have addresses that a phone cannot reach.
_VIRTUAL: Final = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual")
_TUNNELS: Final = ("tun", "utun", "tap", "wg", "tailscale", "zt", "hyper-v", "cni", "podman", "lx")
_ON_WINDOWS: Final = ("virtual", "vpn", "tunnel", "bluetooth", "loopback")  # anywhere in the name

# A hotspot of this machine's own reaches only those who joined it.
_HOTSPOT_NAMES: Final = ("wi-fi direct", "hosted network")
_HOTSPOT_ADDRESS: Final = re.compile(r"192\.168\.(137|173)\.1|10\.42\.\d+\.1")

_ALL_INTERFACES: Final = ("", "0.0.0.0")
_REMEMBER_SECONDS: Final = 5


def link_base(settings: Settings, host_header: str, port: int) -> str | None:
    """Give what a shared link starts with, or None if the page's own address will do."""
    if settings.public_url:
        return settings.public_url
    if settings.lan_links and opened_locally(host_header):
        return _recent_lan_url(settings.host, port, time.monotonic() // _REMEMBER_SECONDS)
    return None


def greeting(settings: Settings, port: int, shared_address: str = "") -> str:
    """Give the lines that tell the host, as the server starts, which addresses to open."""
    host = settings.host
    you = url("localhost" if host in (*_ALL_INTERFACES, "::") else host, port)
    friends = "\n            ".join(_for_friends(settings, port))
    if shared_address:  # a browser knows its player at one address, and only this one lasts
        you = f"{url('localhost', port)}   Always play here yourself: it remembers you."
        friends = f"{shared_address}   Open a table, and send its invitation."
    in_a_file = isinstance(settings.location, InFile)  # a URL has a password
    store = f"  Store:    {settings.store}\n" if in_a_file else ""
    return (
        f"Four Colors is ready. Ctrl-C stops it.\n{store}  You:      {you}\n  Friends:  {friends}"
    )


def _for_friends(settings: Settings, port: int) -> list[str]:
    if public := settings.public_url:
        if is_local(urlsplit(public).hostname or ""):
            return [public, "That works only on this computer: give --public-url another address."]
        return [public]
    if settings.host not in _ALL_INTERFACES and is_local(settings.host):
        if settings.trusted_proxies:
            return ["your proxy's address"]
        advice = "To let friends in, leave out --host. Behind a proxy, set --public-url."
    elif not settings.lan_links:
        return [
            "a link made on localhost works only on this computer.",
            "Open the page by this computer's network address, or set FOUR_COLORS_PUBLIC_URL.",
        ]
    elif urls := lan_urls(settings.host, port):
        elsewhere = "That is for this network. For friends elsewhere, add --share."
        return [urls[0], *(f"or {other}" for other in urls[1:]), elsewhere]
    else:
        advice = "To let friends in, connect it to their network."
    return ["none: links work only on this computer.", advice]


def lan_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[str]:
    """List this machine's IPv4 addresses, with the one that friends most likely reach first."""
    found = []
    for adapter in adapters:
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL + _TUNNELS) or any(w in name for w in _ON_WINDOWS)
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                address = IPv4Address(ip.ip)
                if not (address.is_loopback or address.is_link_local):
                    hotspot = _is_hotspot(name, ip.ip)
                    at_home = ip.ip.startswith("192.168.")
                    kind = (virtual and not hotspot, hotspot)
                    found.append((kind, not at_home, not address.is_private, ip.ip))
    return [address for *_, address in sorted(found)]


def _is_hotspot(name: str, address: str) -> bool:
    return any(w in name for w in _HOTSPOT_NAMES) or bool(_HOTSPOT_ADDRESS.fullmatch(address))


def lan_urls(listening_on: str, port: int) -> list[str]:
    if listening_on in _ALL_INTERFACES:
        return [url(ip, port) for ip in lan_addresses(ifaddr.get_adapters())]
    return [] if is_local(listening_on) else [url(listening_on, port)]


def lan_url(listening_on: str, port: int) -> str | None:
    """Give the likeliest address for friends, or None if other machines cannot reach this one."""
    return next(iter(lan_urls(listening_on, port)), None)


@lru_cache(maxsize=1)
def _recent_lan_url(listening_on: str, port: int, _period: float) -> str | None:
    """Ask `lan_url` once a period: listing interfaces blocks, and a laptop may change networks."""
    return lan_url(listening_on, port)


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def is_local(host: str) -> bool:
    """Say whether this name means their own machine to whoever opens it."""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def opened_locally(host_header: str) -> bool:
    try:
        return is_local(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False
