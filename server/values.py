"""Reading the values of flags and variables, with errors that say what was expected."""

import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit


def duration(text: str, low: float = 0) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= 10_000_000:
        raise ArgumentTypeError(f"must be a number from {low} to 10000000, not {text!r}")
    return value


def whole_number(low: int, high: int = 1_000_000_000) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
            raise ArgumentTypeError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return parse


def switch(text: str) -> bool:
    if text.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ArgumentTypeError(f"must be true or false, not {text!r}")
    return text.lower() in ("1", "true", "yes", "on")


def web_address(text: str) -> str:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable or url.query or url.fragment or not text.isprintable():
        raise ArgumentTypeError(f"must look like https://cards.example.org/, not {text!r}")
    return text.rstrip("/") + "/"


def timeout(text: str) -> float:
    return duration(text, 0.1)


def web_addresses(text: str) -> tuple[str, ...]:
    return tuple(map(web_address, text.replace(",", " ").split()))


def networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(part, strict=False) for part in text.replace(",", " ").split())
    except ValueError:
        raise ArgumentTypeError(
            f"must list addresses such as 127.0.0.1,10.0.0.0/8, not {text!r}"
        ) from None


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ArgumentTypeError(f"must be one of {', '.join(choices)}, not {text!r}")
        return text.lower()

    return parse


def key_prefix(text: str) -> str:
    if not re.fullmatch(r"[\w.:-]+", text):
        raise ArgumentTypeError(f"must be letters, digits and . : - _, not {text!r}")
    return text
