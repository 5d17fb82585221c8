"""Which address friends can open. Found from the interface list, never by connecting out."""

from collections.abc import Iterable
from ipaddress import IPv4Address, ip_address
from typing import Final
from urllib.parse import urlsplit

import ifaddr

from server.settings import Settings

# Container bridges, virtual machines and tunnels have addresses that a phone cannot reach.
_VIRTUAL: Final = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual")
_TUNNELS: Final = ("tun", "utun", "tap", "wg", "tailscale", "zt", "hyper-v", "cni", "podman", "lx")


def link_base(settings: Settings, host_header: str, port: int) -> str | None:
    """What a shared link starts with, where the page's own address would not do."""
    if settings.public_url:
        return settings.public_url
    return lan_url(settings.host, port) if opened_locally(host_header) else None


def greeting(settings: Settings, port: int) -> str:
    host = settings.host
    you = url("localhost" if host in ("", "0.0.0.0", "::") else host, port)
    friends = settings.public_url or lan_url(host, port)
    return (
        f"Four Colors is ready. Ctrl-C stops it.\n  You:      {you}\n"
        f"  Friends:  {friends or 'none: other machines cannot reach this server'}"
    )


def lan_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[str]:
    """The likeliest first."""
    found = []
    for adapter in adapters:
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL + _TUNNELS)
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                address = IPv4Address(ip.ip)
                if not (address.is_loopback or address.is_link_local):
                    at_home = ip.ip.startswith("192.168.")
                    found.append((virtual, not at_home, not address.is_private, ip.ip))
    return [address for *_, address in sorted(found)]


def lan_url(listening_on: str, port: int) -> str | None:
    """None if other machines cannot reach this server."""
    if listening_on in ("", "0.0.0.0"):
        return next((url(ip, port) for ip in lan_addresses(ifaddr.get_adapters())), None)
    return None if is_local(listening_on) else url(listening_on, port)


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def is_local(host: str) -> bool:
    """Does this name mean "my own machine" to whoever opens it?"""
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
