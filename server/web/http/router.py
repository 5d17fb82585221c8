"""The router answers every HTTP request. Routes only read: whatever acts goes over the socket."""

import logging
import re
from collections import defaultdict
from contextlib import nullcontext
from email.utils import formatdate
from http import HTTPStatus
from typing import Final
from urllib.parse import parse_qsl, quote, urlsplit

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from engine.refusal import Refusal
from server.process import metrics
from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown
from server.web.gate import Connection
from server.web.http import invitations, page_settings
from server.web.http.assets import TYPES, Asset, Assets
from server.web.http.route import Reply, Route, Routes
from server.web.limits.quotas import Quotas
from server.web.limits.rates import RateLimit
from server.web.origins import (
    client_address,
    header,
    is_forwarded,
    is_private,
    is_trusted,
    origin_allowed,
)

_POLICY: Final = (
    "default-src 'none'; style-src 'self'; img-src 'self' blob:; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; script-src 'self'"
)
_HEADERS: Final = {
    "Content-Security-Policy": f"{_POLICY}; connect-src 'self'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "Referrer-Policy": "no-referrer",  # the page's address holds the table's code
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
    "Connection": "close",
}
# The page's first request to /api shows whether its copy is current: see lib/cached-page.js.
_HOME_IS_CACHED: Final = f"private, max-age={30 * 86_400}"
_STATUSES: Final = {
    "bad_request": HTTPStatus.BAD_REQUEST,
    "bad_day": HTTPStatus.BAD_REQUEST,
    "bad_origin": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "bad_method": HTTPStatus.METHOD_NOT_ALLOWED,
    "no_upgrade": HTTPStatus.UPGRADE_REQUIRED,
    "too_many_requests": HTTPStatus.TOO_MANY_REQUESTS,
    "too_many_guesses": HTTPStatus.TOO_MANY_REQUESTS,
    "unreadable": HTTPStatus.SERVICE_UNAVAILABLE,
}
_HOST: Final = re.compile(r"[^][]*|\[[\w:.%]+\](:\d*)?")
_ENCODING: Final = re.compile(r"([\w*-]+)(?:\s*;\s*q=(\d(?:\.\d*)?))?")

logger = logging.getLogger("four_colors")


class Router:
    """This charges each request to its address, and finds its route or its file."""

    def __init__(
        self, store: Store, settings: Settings, quotas: Quotas, assets: Assets, features: Routes
    ) -> None:
        self._store, self._settings = store, settings
        self._quotas = quotas
        self._warnings: dict[str, RateLimit] = defaultdict(lambda: RateLimit(1, 3600))
        self._untrusted_proxy_named = False
        self.assets = assets
        index, television = (
            page_settings.described(page.html, settings, assets.languages)
            for page in (assets.index, assets.television)
        )
        index, self._tag = page_settings.tagged(index, _HEADERS, settings.public_url)
        self._index = assets.index._replace(html=index)
        self._television = assets.television._replace(html=television)
        self._routes = {
            "/": Route(self._page, 1),
            **({"/operator": Route(self._page, 1)} if settings.operator_password else {}),
            "/tv": Route(self._page, 1),
            "/qr.svg": Route(self._qr_code, 20),
            **features,
            "/healthz": Route(self._health, 0),
            "/readyz": Route(self._readiness, 0),
            "/metrics": Route(self._metrics, 10),
        }

    async def answer(self, socket: Connection, request: Request) -> Response | None:
        """Give the response to a request, or None to let a WebSocket's handshake go ahead."""
        try:
            reply = await self._reply(socket, request)
        except Refusal as refusal:
            metrics.REFUSALS.labels(refusal.code).inc()
            reply = _failure(_STATUSES[refusal.code], refusal.message)
        except StoreDown:
            reply = _failure(HTTPStatus.SERVICE_UNAVAILABLE, "The store is not answering.")
        except Exception:
            logger.exception("request failed")
            reply = _failure(HTTPStatus.INTERNAL_SERVER_ERROR, "The server made a mistake.")
        if reply is None:
            return None
        body, type, status, extra = reply
        about = {"Content-Type": type, "Content-Length": str(len(body))}
        headers = _HEADERS | about | {"Date": formatdate(usegmt=True)} | dict(extra)
        if request.path.startswith("/api/"):
            headers |= {"X-Page-Tag": self._tag, "X-Page": self.assets.version}
        bare = request.method == "HEAD" or status == HTTPStatus.NOT_MODIFIED
        return Response(status, status.phrase, Headers(headers), b"" if bare else body)

    async def _reply(self, socket: Connection, request: Request) -> Reply | None:
        settings, peer = self._settings, socket.peer
        path, _, query = request.path.partition("?")
        route = self._routes.get(path)
        if path == "/metrics" and not self._may_read_metrics(peer, request):
            route = None
        self._notice_untrusted_proxy(peer, request)
        address = client_address(peer, header(request, "X-Forwarded-For"), settings)
        quota = socket.quota = self._quotas[address]
        await quota.commands.turn()
        quota.spend_requests(route.cost if route else 1)
        if request.method not in ("GET", "HEAD"):
            raise Refusal("bad_method", "Only GET and HEAD are served.")
        if path == "/ws":
            if not origin_allowed(request, peer, settings):
                self._warn("a socket came from another site, or a proxy does not pass Host")
                raise Refusal(
                    "bad_origin", "That page may not use this server: see --allowed-origins."
                )
            self._check_upgrade(request)
            return None
        if route:
            async with quota.guess() if route.takes_a_code else nullcontext():
                if route.cost <= 1:
                    return await route.reply(request, dict(parse_qsl(query)))
                async with quota.costly_request:
                    await quota.commands.turn()
                    return await route.reply(request, dict(parse_qsl(query)))
        if asset := self.assets.by_path.get(path):
            return _file(request, asset)
        raise Refusal("not_found", "There is nothing here.")

    def _may_read_metrics(self, peer: str, request: Request) -> bool:
        return self._settings.public_metrics or (is_private(peer) and not is_forwarded(request))

    def _notice_untrusted_proxy(self, peer: str, request: Request) -> None:
        if self._untrusted_proxy_named or not is_forwarded(request):
            return
        if not is_trusted(peer, self._settings):
            self._untrusted_proxy_named = True
            logger.warning(
                "forwarded headers were ignored: if this peer is your proxy, add it to "
                "--trusted-proxies, or all players share one address's limits",
                extra={"peer": peer if is_private(peer) else "public"},  # it may be a player
            )

    def _check_upgrade(self, request: Request) -> None:
        upgrade, connection = (header(request, name).lower() for name in ("Upgrade", "Connection"))
        if "websocket" not in upgrade or "upgrade" not in connection:
            self._warn("a proxy does not pass WebSockets: it must forward Upgrade and Connection")
            raise Refusal("no_upgrade", "This is a WebSocket. A proxy must pass its upgrade.")

    def _warn(self, event: str) -> None:
        """Log a mistake in the host's set-up, at most once an hour."""
        if self._warnings[event].spend():
            logger.warning(event)

    async def _page(self, request: Request, _: dict[str, str]) -> Reply:
        scheme = "https" if header(request, "X-Forwarded-Proto").startswith("https") else "http"
        host = quote(header(request, "Host"), safe=":[]", errors="replace")
        if not _HOST.fullmatch(host):
            raise Refusal("bad_request", "The Host header is not a host's name or address.")
        base = self._settings.public_url or f"{scheme}://{host}/"
        html, inline_hashes = self._television if _is_for_a_screen(request) else self._index
        page = invitations.with_preview(html, base)
        cache_control = _HOME_IS_CACHED if request.path == "/" else "no-cache"
        reply = _file(request, Asset.of("index.html", page, cache_control))
        policy = _POLICY + "".join(f" 'sha256-{one}'" for one in inline_hashes)
        policy += "; connect-src 'self'"
        # Safari 15 does not count a socket as 'self'.
        hosts = dict.fromkeys([host, urlsplit(self._settings.public_url).netloc or host])
        policy += "".join(f" ws://{one} wss://{one}" for one in hosts if "[" not in one)
        extra = {"Content-Security-Policy": policy, "X-Page": self.assets.version}
        return reply._replace(headers=(*reply.headers, *extra.items()))

    async def _qr_code(self, request: Request, query: dict[str, str]) -> Reply:
        link = query.get("link") or header(request, "X-Link")  # a proxy may log the query
        if not invitations.is_invitation(link):
            raise Refusal("bad_request", "link must be a link to a table.")
        return Reply(invitations.qr_code(link), TYPES["svg"])

    async def _health(self, *_: object) -> Reply:
        return Reply(b"OK\n")

    async def _readiness(self, *_: object) -> Reply:
        if not await self._store.health.check():
            return _failure(HTTPStatus.SERVICE_UNAVAILABLE, "Moves cannot be saved: see the log.")
        return Reply(b"OK\n")

    async def _metrics(self, *_: object) -> Reply:
        metrics.SET_ASIDE.set(len(await self._store.documents.set_aside()))
        return Reply(generate_latest(metrics.REGISTRY), CONTENT_TYPE_LATEST)


def _is_for_a_screen(request: Request) -> bool:
    """Say whether this asks for the television's page. A link does so by ending in `&screen`."""
    path, _, query = request.path.partition("?")
    return path == "/tv" or "screen" in dict(parse_qsl(query, keep_blank_values=True))


def _failure(status: HTTPStatus, message: str) -> Reply:
    allow = (("Allow", "GET, HEAD"),) if status == HTTPStatus.METHOD_NOT_ALLOWED else ()
    return Reply(f"{message}\n".encode(), status=status, headers=allow)


def _takes(request: Request, encoding: str) -> bool:
    weights = dict(_ENCODING.findall(header(request, "Accept-Encoding")[:256].lower()))
    return float(weights.get(encoding, weights.get("*", "0")) or 1) > 0


def _file(request: Request, asset: Asset) -> Reply:
    """Answer with a file, compressed if the browser takes that, or say that its copy is current."""
    headers = {"Cache-Control": asset.cache_control, "ETag": asset.tag, "Vary": "Accept-Encoding"}
    body = asset.body
    for encoding, packed in asset.packed.items():
        if _takes(request, encoding) and len(packed) < len(body):
            body, headers["Content-Encoding"] = packed, encoding
    cached = asset.tag in header(request, "If-None-Match")
    status = HTTPStatus.NOT_MODIFIED if cached else HTTPStatus.OK
    return Reply(body, asset.type, status, tuple(headers.items()))
