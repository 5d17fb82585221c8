"""Reading a Redis URL strictly. The library guesses, and a wrong guess is another database.

No message repeats any of the URL: if it is malformed, any part could be the password.
"""

import re
import ssl
from typing import Final
from urllib.parse import SplitResult, parse_qsl, urlsplit

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from server.store.errors import CannotOpen

_OPTIONS: Final = ("db", "username", "password", "client_name")
_TLS_OPTIONS: Final = (
    *("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data", "ssl_certfile", "ssl_keyfile", "ssl_password"),
    *("ssl_cert_reqs", "ssl_check_hostname", "ssl_min_version", "ssl_ciphers"),
)
# Python 3.13 turns both on. The strict one refuses an authority made by Redis's own script.
_SAME_ON_EVERY_PYTHON: Final = {
    "ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT],
    "ssl_include_verify_flags": [ssl.VERIFY_X509_PARTIAL_CHAIN],
}
_FORM: Final = "it must look like redis://:PASSWORD@HOST:6379/0"
_ESCAPE: Final = "in a password, write / as %2F, ? as %3F, # as %23, [ as %5B and ] as %5D"


def pool_for(url: str) -> ConnectionPool:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise _refusal(f"has a bracket or another sign out of place: {_ESCAPE}") from None
    options = parse_qsl(parts.query, keep_blank_values=True)
    _check_password(parts, options)
    _check_address(parts)
    _check_options(parts, options)
    tls = _SAME_ON_EVERY_PYTHON if parts.scheme == "rediss" else {}
    try:
        # The library's own retries would hide that a reply was lost.
        pool = ConnectionPool.from_url(
            url, protocol=2, socket_timeout=None, retry=Retry(NoBackoff(), 0), **tls
        )
        pool.make_connection()  # type: ignore[no-untyped-call]  # only this checks the values
    except (ValueError, RedisError):
        raise _refusal("gives an ssl_ option a value that it cannot have") from None
    return pool


def _check_password(parts: SplitResult, options: list[tuple[str, str]]) -> None:
    """A raw /, ? or # ends the host's part early, and leaves the @ beyond it."""
    unknown = [name + value for name, value in options if name not in _OPTIONS + _TLS_OPTIONS]
    beyond = [parts.path, parts.fragment, *unknown]
    if any("@" in text for text in beyond):
        raise _refusal(f"has a /, ? or # before its @: {_ESCAPE}")
    if parts.fragment:
        raise _refusal(f"has a #: {_ESCAPE}")


def _check_address(parts: SplitResult) -> None:
    if not parts.hostname:
        raise _refusal(f"names no host: {_FORM}")
    try:
        parts.hostname.encode("idna")
    except UnicodeError:
        raise _refusal(f"has a host that is not a valid name: {_FORM}") from None
    try:
        _ = parts.port
    except ValueError:
        raise _refusal(f"has a port that is not a number up to 65535: {_FORM}") from None


def _check_options(parts: SplitResult, options: list[tuple[str, str]]) -> None:
    names = {name for name, _ in options}
    if not names.issubset(known := _OPTIONS + _TLS_OPTIONS):
        raise _refusal(f"has an unknown option after its ?: the known ones are {', '.join(known)}")
    if parts.scheme != "rediss" and not names.isdisjoint(_TLS_OPTIONS):
        raise _refusal("has an ssl_ option, but no TLS: begin it with rediss://")
    databases = {parts.path.strip("/"), *(value for name, value in options if name == "db")} - {""}
    if not all(re.fullmatch("[0-9]{1,9}", database) for database in databases):
        raise _refusal("has a database that is not a number: to name your keys, use --redis-prefix")
    if len(databases) > 1:
        raise _refusal("names two databases: keep one")


def _refusal(fault: str) -> CannotOpen:
    return CannotOpen(f"the Redis URL in --store {fault}")
