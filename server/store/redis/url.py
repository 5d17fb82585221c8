"""This module reads a Redis URL strictly.

The library guesses at what it does not understand, and a wrong guess is another database.

No message repeats any of the URL: if it is malformed, any part could be the password.
"""

import re
import ssl
from typing import Final
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from server.store.errors import CannotOpen
from server.store.redis.sentinel import Sentinels

_OPTIONS: Final = ("db", "username", "password", "client_name")
_SENTINEL_OPTIONS: Final = ("sentinel_username", "sentinel_password")
_TLS_OPTIONS: Final = (
    *("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data", "ssl_certfile", "ssl_keyfile", "ssl_password"),
    *("ssl_cert_reqs", "ssl_check_hostname", "ssl_min_version", "ssl_ciphers"),
)
# Python 3.13 turns both on. The strict one refuses an authority made by Redis's own script.
_SAME_ON_EVERY_PYTHON: Final = {
    "ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT],
    "ssl_include_verify_flags": [ssl.VERIFY_X509_PARTIAL_CHAIN],
}
_FOR_EVERY_HOST: Final = (
    *(*_OPTIONS, *_TLS_OPTIONS, *_SAME_ON_EVERY_PYTHON),
    *("protocol", "socket_timeout", "retry"),
)
_SENTINEL_PORT: Final = 26379
_SENTINEL_FORM: Final = "it must look like redis+sentinel://:PASSWORD@HOST:26379,HOST:26379/SERVICE"
_FORM: Final = "it must look like redis://:PASSWORD@HOST:6379/0"
_ESCAPE: Final = "in a password, write / as %2F, ? as %3F, # as %23, [ as %5B and ] as %5D"


def pool_for(url: str) -> ConnectionPool:
    """Make the source of connections for a URL, or raise `CannotOpen` with what is wrong in it.

    Nothing is connected yet.
    """
    if url.startswith(("redis+sentinel://", "rediss+sentinel://")):
        return _sentinels(url.replace("+sentinel", "", 1)).pool
    parts, options = _split(url, _OPTIONS)
    _check_address(parts, _FORM)
    _check_options(parts, options, _OPTIONS)
    return _pool(parts)


def _sentinels(url: str) -> Sentinels:
    """Read a URL that lists Sentinels.

    Each address is read as a plain URL is, together with all that surrounds the list.
    """
    found = re.fullmatch(r"(\w+://(?:[^/?#]*@)?)([^/?#]*)(.*)", url, re.DOTALL)
    assert found
    start, hosts, end = found.groups()
    known, addresses = _OPTIONS + _SENTINEL_OPTIONS, []
    for host in hosts.split(","):
        parts, options = _split(start + host + end, known)
        _check_address(parts, _SENTINEL_FORM)
        addresses.append({"host": parts.hostname, "port": parts.port or _SENTINEL_PORT})
    service, _, database = parts.path.removeprefix("/").partition("/")
    if not service:
        raise _refusal(f"names no service: {_SENTINEL_FORM}")
    shared = [(name, value) for name, value in options if name not in _SENTINEL_OPTIONS]
    parts = parts._replace(path=f"/{database}", query=urlencode(shared))
    _check_options(parts, options, known)
    redis = {k: v for k, v in _pool(parts).connection_kwargs.items() if k in _FOR_EVERY_HOST}
    sentinel = {name: value for name, value in redis.items() if name not in ("db", "client_name")}
    if own := {name: value for name, value in options if name in _SENTINEL_OPTIONS}:
        sentinel["username"] = own.get("sentinel_username")
        sentinel["password"] = own.get("sentinel_password", redis.get("password"))
    sentinels = [sentinel | address for address in addresses]
    return Sentinels(unquote(service), sentinels, redis, tls=parts.scheme == "rediss")


def _split(url: str, known: tuple[str, ...]) -> tuple[SplitResult, list[tuple[str, str]]]:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise _refusal(f"has a bracket or another sign out of place: {_ESCAPE}") from None
    options = parse_qsl(parts.query, keep_blank_values=True)
    _check_password(parts, options, known)
    return parts, options


def _pool(parts: SplitResult) -> ConnectionPool:
    tls = _SAME_ON_EVERY_PYTHON if parts.scheme == "rediss" else {}
    try:
        # The library's own retries would hide that a reply was lost.
        pool = ConnectionPool.from_url(
            parts.geturl(), protocol=2, socket_timeout=None, retry=Retry(NoBackoff(), 0), **tls
        )
        pool.make_connection()  # type: ignore[no-untyped-call]  # only this checks the values
    except (ValueError, RedisError):
        raise _refusal("gives an ssl_ option a value that it cannot have") from None
    return pool


def _check_password(
    parts: SplitResult, options: list[tuple[str, str]], known: tuple[str, ...]
) -> None:
    """Refuse a URL whose password seems to hold a /, ? or # that is not escaped.

    Such a sign ends the host's part early, and leaves the @ beyond it.
    """
    unknown = [name + value for name, value in options if name not in known + _TLS_OPTIONS]
    beyond = [parts.path, parts.fragment, *unknown]
    if any("@" in text for text in beyond):
        raise _refusal(f"has a /, ? or # before its @: {_ESCAPE}")
    if parts.fragment:
        raise _refusal(f"has a #: {_ESCAPE}")


def _check_address(parts: SplitResult, form: str) -> None:
    if not parts.hostname:
        raise _refusal(f"names no host: {form}")
    try:
        parts.hostname.encode("idna")
    except UnicodeError:
        raise _refusal(f"has a host that is not a valid name: {form}") from None
    try:
        _ = parts.port
    except ValueError:
        raise _refusal(f"has a port that is not a number up to 65535: {form}") from None


def _check_options(
    parts: SplitResult, options: list[tuple[str, str]], known: tuple[str, ...]
) -> None:
    """Refuse an unknown option, a TLS option with no TLS, and a database that is unclear."""
    names = {name for name, _ in options}
    if not names.issubset(known := known + _TLS_OPTIONS):
        raise _refusal(f"has an unknown option after its ?: the known ones are {', '.join(known)}")
    if parts.scheme != "rediss" and not names.isdisjoint(_TLS_OPTIONS):
        raise _refusal(
            "has an ssl_ option, but no TLS: begin it with rediss:// or rediss+sentinel://"
        )
    databases = {parts.path.strip("/"), *(value for name, value in options if name == "db")} - {""}
    if not all(re.fullmatch("[0-9]{1,9}", database) for database in databases):
        raise _refusal("has a database that is not a number: to name your keys, use --redis-prefix")
    if len(databases) > 1:
        raise _refusal("names two databases: keep one")


def _refusal(fault: str) -> CannotOpen:
    return CannotOpen(f"the Redis URL in --store {fault}")
