"""This hands pushes to their services, in threads. A slow service holds up only its own."""

import asyncio
import logging
import re
import ssl
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Final, NamedTuple
from urllib.parse import urlsplit

import truststore

from server.features.players import subscriptions
from server.features.players.subscriptions import Subscription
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
_SIGNED_FOR_SECONDS: Final = 12 * 3600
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


class Deliveries:
    """This keeps a bounded queue for each push service, and retries a failure that may pass."""

    def __init__(self, node: Node, settings: Settings) -> None:
        self._node, self._hosts, self._contact = node, settings.push_hosts, _contact(settings)
        self._threads = ThreadPoolExecutor(_THREADS, "push")
        self._turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(AT_ONCE))
        self.waiting: Counter[str] = Counter()

    async def deliver(self, push: Push, key: ServerKey) -> None:
        """Deliver a push, or log that it was lost. A browser that has gone is unsubscribed."""
        # The list may have been longer when they subscribed.
        if not (service := service_of(push.to.endpoint, self._hosts)):
            return
        if self.waiting[service] >= MAX_WAITING:
            _log_loss(service, "too many are waiting")
            return
        self.waiting[service] += 1
        try:
            status = await self._keep_trying(service, push, key)
            if status in (404, 410):
                with suppress(StoreDown):
                    documents = self._node.store.documents
                    await subscriptions.forget(documents, push.player, push.to.endpoint)
            elif not 200 <= status < 300:
                _log_loss(service, _CAUSES.get(status, f"status {status}"))
        except (OSError, HTTPException) as error:  # it may have arrived, so it is not sent again
            _log_loss(service, type(error).__name__)  # its text may hold the endpoint
        finally:
            self.waiting[service] -= 1

    async def _keep_trying(self, service: str, push: Push, key: ServerKey) -> int:
        loop, now, status = asyncio.get_running_loop(), self._node.store.now, _UNREACHABLE
        for pause in (*RETRY_SECONDS, None):
            async with self._turns[service]:
                if (seconds := (push.until - now()) // 1000) <= 0:
                    break
                status, asked = await loop.run_in_executor(
                    self._threads, _post, push, key, self._contact, seconds
                )
            passing = status in (_UNREACHABLE, 429) or status >= 500
            if not passing or pause is None or asked >= seconds:
                break
            await asyncio.sleep(max(pause, asked))
        return status


def _post(push: Push, key: ServerKey, contact: str, seconds: int) -> tuple[int, int]:
    """Post a push, and give the status and the seconds that the service asks us to wait.

    `http.client` follows no redirect and uses no proxy, so it goes only where the allow-list said.
    """
    from server.features.push import crypto

    url, expiry = urlsplit(push.to.endpoint), int(time.time()) + _SIGNED_FOR_SECONDS
    origin = f"{url.scheme}://{url.netloc}"
    audience = origin.removesuffix(":443" if url.scheme == "https" else ":80")
    token = crypto.signed({"aud": audience, "exp": expiry, "sub": contact}, key.private)
    headers = {
        "Authorization": f"vapid t={token},k={key.shown}",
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
            return _UNTRUSTED, 0
        except OSError:
            return _UNREACHABLE, 0
        connection.request("POST", push.to.endpoint.removeprefix(origin) or "/", body, headers)
        with connection.getresponse() as response:
            wait = response.getheader("Retry-After", "")
            return response.status, int(wait) if re.fullmatch("[0-9]{1,9}", wait) else 0


def _tls() -> ssl.SSLContext:
    """Make a context that trusts the system's root certificates, as a Python may have none.

    It is for one connection: truststore locks it during a handshake, so a stalled service would
    hold up every other that shared it.
    """
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _contact(settings: Settings) -> str:
    """Give the address at which services can reach the sender. Apple refuses one at localhost."""
    if re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", settings.contact, re.ASCII):
        return f"mailto:{settings.contact}"
    url = urlsplit(settings.public_url)
    if url.scheme == "https" and url.hostname != "localhost":
        return f"https://{url.hostname}"
    return "mailto:nobody@example.org"


def _log_loss(service: str, cause: str) -> None:
    logger.warning("a push was not delivered", extra={"service": service, "cause": cause})
