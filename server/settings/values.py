"""These functions read the text of a flag or a variable, and give its value.

For bad text they raise `ArgumentTypeError`. Its message follows the setting's name, and says what
was expected.
"""

import math
import os
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Final
from urllib.parse import urlsplit

_STORES: Final = "must be a file path, memory, or a redis://, rediss:// or redis+sentinel:// URL"

# Each is a legal name for a file, but far more likely a slip.
_NOT_A_PATH: Final = {
    r"""^["'`“”‘’]|["'`“”‘’]$""": "has a stray quote",
    r"\s#(?!\d)": "has a comment, which needs a line of its own",
    r"[\x00-\x1f]": "has a line break or another control character",
    r"\$[{(a-z_]|%[a-z_]\w+%": "has a variable that was not expanded",
}
_NOT_A_FILE: Final = _NOT_A_PATH | {
    r"^:?(memory|rediss?|sqlite3?|localhost):?$": _STORES,
    r"^(rediss?(\+sentinel)?|sqlite3?|file)(:|//)|^\w{2,}:/": _STORES,
    r"^[^/\\]*:(\d+(/\d*)?$|[^/\\].*@)": _STORES,  # HOST:PORT, or :PASSWORD@HOST
}

# `isprintable` would also refuse joiners, no-break spaces, and emoji newer than this Python.
_NOT_TEXT: Final = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def unquoted(text: str) -> str:
    """Take off one pair of quotes. Docker's env files keep those that a shell would remove."""
    quoted = re.fullmatch(r"""(["'])(?:(?!\1).)*\1""", text)
    return text[1:-1].strip() if quoted else text


def is_in_use(path: str) -> bool:
    """Say whether a file of this name exists. Such a store opens, however odd its name is."""
    return os.path.isfile(os.path.expanduser(path))


def store_location(text: str) -> str:
    """Check the text of `--store`, and refuse a likely slip that would start an empty store.

    The errors leave the value out, as it may hold a password.
    """
    if re.match(r"rediss?(\+sentinel)?://", text):
        return re.split(r"\s+#", text)[0]
    if "://" in text or not text:
        raise ArgumentTypeError(_STORES)
    if os.path.expanduser(text).startswith("~"):
        raise ArgumentTypeError("starts with ~, but there is no such home folder: give a full path")
    if text != "memory" and not is_in_use(text):
        for pattern, problem in _NOT_A_FILE.items():
            if re.search(pattern, text, re.IGNORECASE):
                raise ArgumentTypeError(
                    f"{problem} (for a file of just that name, create it first)"
                )
    return text


def host_name(text: str) -> str:
    if not re.fullmatch(r"[\w.:%*-]*", text):
        raise ArgumentTypeError(
            f"must be one address or name, such as 127.0.0.1, not {shown(text)}"
        )
    return text


def host_names(text: str) -> tuple[str, ...]:
    """Read a list of push services. Each may have a port, or begin with `*.`."""
    names = tuple(text.lower().replace(",", " ").split())
    form = r"(\*\.)?([a-z0-9-]+\.)*[a-z0-9-]+|([a-z0-9.-]+|\[::1\]):[0-9]{1,5}|\[::1\]|::1"
    if not all(re.fullmatch(form, name) for name in names):
        raise ArgumentTypeError(
            f"must list hosts such as push.example.org or 127.0.0.1:9000, not {shown(text)}"
        )
    return tuple("[::1]" if name == "::1" else name for name in names)


def duration(text: str, low: float = 0) -> float:
    """Read a length of time, in whatever unit the setting has. It may be a fraction."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= 10_000_000:
        raise ArgumentTypeError(f"must be a number from {low} to 10000000, not {shown(text)}")
    return value


def whole_number(low: int, high: int = 1_000_000_000) -> Callable[[str], int]:
    """Make a reader of whole numbers from `low` to `high`, both included."""

    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and low <= int(text) <= high):
            raise ArgumentTypeError(
                f"must be a whole number from {low} to {high}, not {shown(text)}"
            )
        return int(text)

    return parse


def switch(text: str) -> bool:
    """Read yes or no, in any of the usual spellings."""
    if text.lower() not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ArgumentTypeError(f"must be true or false, not {shown(text)}")
    return text.lower() in ("1", "true", "yes", "on")


def web_address(text: str) -> str:
    """Read an http or https address with no query, and end it with one slash."""
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    stray = re.search(r"""[?#"]|\$[{A-Z]|^\w+://[^/]*[\s$',;]""", text.strip())
    if not usable or stray or not text.isprintable():
        raise ArgumentTypeError(f"must look like https://cards.example.org/, not {shown(text)}")
    return text.strip().rstrip("/") + "/"


def timeout(text: str) -> float:
    """Read a length of time that cannot be zero."""
    return duration(text, 0.1)


def hours_apart(text: str) -> float:
    return duration(text, 0.0001)


def folder_path(text: str) -> str:
    """Check the path of a folder. One that looks like a slip passes only if it exists."""
    if not text or "://" in text:
        raise ArgumentTypeError(f"must be the path of a folder, not {shown(text)}")
    if os.path.expanduser(text).startswith("~"):
        raise ArgumentTypeError("starts with ~, but there is no such home folder: give a full path")
    for pattern, problem in _NOT_A_PATH.items():
        if re.search(pattern, text, re.IGNORECASE) and not os.path.isdir(os.path.expanduser(text)):
            raise ArgumentTypeError(f"{problem} (for a folder of just that name, create it first)")
    return text


def short_text(text: str) -> str:
    """Read one short line that players will see, such as the site's name."""
    if _NOT_TEXT.search(text):
        raise ArgumentTypeError(
            f"must be one line of UTF-8, with no control character, not {shown(text)}"
        )
    if len(text := text.strip()) > 120:
        raise ArgumentTypeError(f"must have at most 120 characters, not {len(text)}")
    return text


def password(text: str) -> str:
    if not 6 <= len(text) <= 200 or _NOT_TEXT.search(text):
        raise ArgumentTypeError("must be 6 to 200 printable characters")
    return text


def web_addresses(text: str) -> tuple[str, ...]:
    return tuple(map(web_address, text.replace(",", " ").split()))


def networks(text: str) -> tuple[IPv4Network | IPv6Network, ...]:
    """Read a list of IP addresses and ranges."""
    try:
        return tuple(ip_network(part, strict=False) for part in text.replace(",", " ").split())
    except ValueError:
        raise ArgumentTypeError(
            f"must list addresses such as 127.0.0.1,10.0.0.0/8, not {shown(text)}"
        ) from None


def one_of(*choices: str) -> Callable[[str], str]:
    """Make a reader that takes only these words, in any case."""

    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ArgumentTypeError(f"must be one of {', '.join(choices)}, not {shown(text)}")
        return text.lower()

    return parse


def tunnel_name(text: str) -> str:
    """Read which tunnel to run. `auto` stands for whichever is ready, and no text for none."""
    with suppress(ArgumentTypeError):
        return "auto" if switch(text) else ""
    return one_of("tailscale", "cloudflare", "auto")(text)


def key_prefix(text: str) -> str:
    if not re.fullmatch(r"[\w.:-]+", text):
        raise ArgumentTypeError(f"must be letters, digits and . : - _, not {shown(text)}")
    return text


def shown(text: str) -> str:
    """Quote a value for an error, less anything that may be a password.

    A Redis URL can end up in the wrong setting.
    """
    return repr(re.sub(r"(?s)^.*(?=@)|(?<=password=).*", "…", text))
