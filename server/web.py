"""HTTP: the page, its files and the health checks. Everything that acts goes over the socket."""

import gzip
from collections.abc import Iterator
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, NamedTuple
from urllib.parse import parse_qs, quote

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from server import invitations
from server.node import Node
from server.store.base import StoreDown

TYPES: Final = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
}


class Asset(NamedTuple):
    type: str
    body: bytes
    zipped: bytes
    tag: str


def header(request: Request, name: str) -> str:
    """`Headers.get` raises when a header is repeated."""
    return ",".join(request.headers.get_all(name))


def respond(
    request: Request,
    status: HTTPStatus,
    body: bytes | None = None,
    type: str = "text/plain; charset=utf-8",
    extra: dict[str, str] | None = None,
) -> Response:
    body = f"{status.phrase}\n".encode() if body is None else body
    headers = {
        "Content-Type": type,
        "Content-Length": str(len(body)),
        "Cache-Control": "no-store",
        "Connection": "close",
    }
    bare = request.method == "HEAD" or status == HTTPStatus.NOT_MODIFIED
    return Response(status, status.phrase, Headers(headers | (extra or {})), b"" if bare else body)


class Web:
    def __init__(self, node: Node) -> None:
        self._node = node
        # Paths arrive raw, ".." included, so only exact names are ever looked up.
        self._assets = dict(_assets(files("web_client"), "/"))
        self._page = self._assets.pop("/index.html")

    async def answer(self, socket: ServerConnection, request: Request) -> Response | None:
        """None lets the WebSocket handshake go ahead."""
        path, _, query = request.path.partition("?")
        if request.method not in ("GET", "HEAD"):
            return respond(request, HTTPStatus.METHOD_NOT_ALLOWED, extra={"Allow": "GET, HEAD"})
        if path == "/ws":
            return None
        if path == "/healthz":
            return respond(request, HTTPStatus.OK)
        if path == "/readyz":
            return await self._ready(request)
        if path == "/":
            page = invitations.with_preview(self._page.body, self._base_url(request))
            return respond(request, HTTPStatus.OK, page, self._page.type)
        if path == "/qr.svg":
            return _qr_code(request, parse_qs(query).get("link", [""])[0])
        if asset := self._assets.get(path):
            return _file(request, asset)
        return respond(request, HTTPStatus.NOT_FOUND)

    def _base_url(self, request: Request) -> str:
        scheme = "https" if header(request, "X-Forwarded-Proto") == "https" else "http"
        host = quote(header(request, "Host"), safe=":[]", errors="replace")
        return self._node.settings.public_url or f"{scheme}://{host}/"

    async def _ready(self, request: Request) -> Response:
        try:
            await self._node.store.count_tables()
        except StoreDown:
            return respond(request, HTTPStatus.SERVICE_UNAVAILABLE)
        return respond(request, HTTPStatus.OK)


def _qr_code(request: Request, link: str) -> Response:
    if not invitations.is_invitation(link):
        return respond(request, HTTPStatus.BAD_REQUEST, b"link must be a link to a table\n")
    return respond(request, HTTPStatus.OK, invitations.qr_code(link), TYPES["svg"])


def _file(request: Request, asset: Asset) -> Response:
    extra = {"Cache-Control": "no-cache", "ETag": asset.tag, "Vary": "Accept-Encoding"}
    body = asset.body
    if "gzip" in header(request, "Accept-Encoding") and len(asset.zipped) < len(body):
        body, extra["Content-Encoding"] = asset.zipped, "gzip"
    cached = asset.tag in header(request, "If-None-Match")
    status = HTTPStatus.NOT_MODIFIED if cached else HTTPStatus.OK
    return respond(request, status, body, asset.type, extra)


def _assets(folder: Traversable, prefix: str) -> Iterator[tuple[str, Asset]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _assets(item, f"{prefix}{item.name}/")
        elif type := TYPES.get(item.name.rpartition(".")[2]):
            body = item.read_bytes()
            tag = f'W/"{sha256(body).hexdigest()[:16]}"'
            yield prefix + item.name, Asset(type, body, gzip.compress(body), tag)
