"""This hands pushes to their services, in threads. A slow service holds up only its own."""

import asyncio
import logging
import re
import ssl
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Final, NamedTuple
from urllib.parse import urlsplit

import truststore

from server.features.players import subscriptions
from server.features.players.subscriptions import Subscription
from server.features.push import signing
from server.features.push.endpoints import service_of
from server.features.push.keys import ServerKey
from server.rooms.node import Node
from server.settings import Settings
from server.store.errors import StoreDown

MAX_WAITING: Final = 1000  # for each service
AT_ONCE: Final = 4  # for each service
TIMEOUT_SECONDS: Final = 5
RETRY_SECONDS: Final = (2, 20)
_THREADS: Final = 16
_PLAIN_WORD: Final = re.compile(r"(?:[A-Za-z]{1,24}|[0-9]{1,3})[.:]?")
_UNREACHABLE: Final = 0  # in place of a status; nothing was sent
_UNTRUSTED: Final = 1  # likewise, and trying again would not help
_CAUSES: Final = {_UNREACHABLE: "not reached in time", _UNTRUSTED: "its certificate was refused"}

logger = logging.getLogger("four_colors")


class Push(NamedTuple):
    """A push is one notification for one browser, ready to be encrypted."""

    player: str
    to: Subscription
    payload: bytes
    until: int  # after which it is of no use


class _Answer(NamedTuple):
    status: int
    wait: int = 0  # the seconds that the service asks us to wait
    reason: str = ""


class Deliveries:
    """This keeps a bounded queue for each push service, and retries a failure that may pass."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._settings = node, settings
        self._threads = ThreadPoolExecutor(_THREADS, "push")
        self._turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(AT_ONCE))
        self.waiting: Counter[str] = Counter()

    async def deliver(self, push: Push, key: ServerKey) -> None:
        """Deliver a push, or log that it was lost. An endpoint that has gone gets no more."""
        # The list may have been longer when they subscribed.
        if not (service := service_of(push.to.endpoint, self._settings.push_hosts)):
            return
        if self.waiting[service] >= MAX_WAITING:
            _log_loss(service, "too many are waiting")
            return
        self.waiting[service] += 1
        try:
            status, _, reason = await self._keep_trying(service, push, key)
            if status in (404, 410):
                with suppress(StoreDown):
                    documents = self._node.store.documents
                    await subscriptions.mark_gone(documents, push.player, push.to.endpoint)
            elif not 200 <= status < 300:
                _log_loss(service, _CAUSES.get(status, f"status {status} {reason}".strip()))
        except (OSError, HTTPException) as error:  # it may have arrived, so it is not sent again
            _log_loss(service, type(error).__name__)  # its text may hold the endpoint
        finally:
            self.waiting[service] -= 1

    async def _keep_trying(self, service: str, push: Push, key: ServerKey) -> _Answer:
        loop, now, answer = asyncio.get_running_loop(), self._node.store.now, _Answer(_UNREACHABLE)
        contact = signing.contact(self._settings, push.to.origin)
        for pause in (*RETRY_SECONDS, None):
            async with self._turns[service]:
                if (seconds := (push.until - now()) // 1000) <= 0:
                    break
                answer = await loop.run_in_executor(
                    self._threads, _post, push, key, contact, seconds
                )
            passing = answer.status in (_UNREACHABLE, 429) or answer.status >= 500
            if not passing or pause is None or answer.wait >= seconds:
                break
            await asyncio.sleep(max(pause, answer.wait))
        return answer


def _post(push: Push, key: ServerKey, contact: str, seconds: int) -> _Answer:
    """Post a push, and give the service's answer.

    `http.client` follows no redirect and uses no proxy, so it goes only where the allow-list said.
    """
    from server.features.push import crypto

    url = urlsplit(push.to.endpoint)
    origin = f"{url.scheme}://{url.netloc}"
    audience = origin.removesuffix(":443" if url.scheme == "https" else ":80")
    headers = {
        "Authorization": signing.authorization(key, audience, contact),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(seconds),
        "Urgency": "high",
    }
    if url.netloc.endswith(".notify.windows.com"):
        headers["X-WNS-Type"] = "wns/raw"
    body = crypto.encrypted(push.payload, push.to.p256dh, push.to.auth)
    connection = (
        HTTPSConnection(url.netloc, timeout=TIMEOUT_SECONDS, context=_tls())
        if url.scheme == "https"
        else HTTPConnection(url.netloc, timeout=TIMEOUT_SECONDS)
    )
    with closing(connection):
        try:
            connection.connect()
        except ssl.SSLCertVerificationError:
            return _Answer(_UNTRUSTED)
        except OSError:
            return _Answer(_UNREACHABLE)
        connection.request("POST", push.to.endpoint.removeprefix(origin) or "/", body, headers)
        with connection.getresponse() as response:
            wait = response.getheader("Retry-After", "")
            asked = int(wait) if re.fullmatch("[0-9]{1,9}", wait) else 0
            reason = _reason(response, push.to.endpoint) if response.status >= 300 else ""
            return _Answer(response.status, asked, reason)


def _tls() -> ssl.SSLContext:
    """Make a context that trusts the system's root certificates, as a Python may have none.

    It is for one connection: truststore locks it during a handshake, so a stalled service would
    hold up every other that shared it.
    """
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _reason(response: HTTPResponse, endpoint: str) -> str:
    """Give a service's own words for a refusal, less anything that may be an address or a key."""
    text = response.getheader("X-WNS-Error-Description", "")
    with suppress(OSError, HTTPException):  # the status counts, even if the rest never comes
        text += " " + response.read1(1000).decode(errors="replace")
    words = re.findall(r'[^\s"{},]+', text)
    plain = (word for word in words if _PLAIN_WORD.fullmatch(word))
    path = re.findall(r"\w{6,}", urlsplit(endpoint).path)
    return " ".join(word for word in plain if word.rstrip(".:") not in path)[:200]


def _log_loss(service: str, cause: str) -> None:
    logger.warning("a push was not delivered", extra={"service": service, "cause": cause})
