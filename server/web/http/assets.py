"""The page's files, which are read once, as the server starts.

They are served under a version that is the hash of them all. So a browser can keep each for ever,
and can never mix two versions. The page runs what is in `web_client/built/`, and the catalogues.
Its source is served too, but only a debugger asks for that, when it follows a source map.
"""

import gzip
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, NamedTuple

TYPES: Final = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "map": "application/json",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}

_FOR_EVER: Final = "max-age=31536000, immutable"
# Other sites remember these addresses, and the service worker knows no version.
_UNVERSIONED: Final = ("icon.svg", "preview.png", "icon-192.png")
_CATALOGUE: Final = re.compile(r"locales/([\w-]+)\.js")
_INLINE_SCRIPT: Final = re.compile(rb"<script[^>]*>([^<].*?)</script>", re.DOTALL)


class Asset(NamedTuple):
    """One file, ready to send. `packed` holds its body in each content encoding that we have."""

    type: str
    body: bytes
    packed: dict[str, bytes]
    tag: str
    cache_control: str

    @classmethod
    def of(cls, name: str, body: bytes, cache_control: str, brotli: bytes | None = None) -> "Asset":
        type, tag = TYPES[name.rpartition(".")[2]], f'W/"{sha256(body).hexdigest()[:16]}"'
        # Only a debugger asks for a map, and packing those well would slow every start.
        level = 1 if name.endswith(".map") else 9
        packed = {"gzip": gzip.compress(body, level)} | ({"br": brotli} if brotli else {})
        return cls(type, body, packed, tag, cache_control)


class Page(NamedTuple):
    """An HTML page, with the hashes by which a security policy allows the scripts inside it."""

    html: bytes
    inline_hashes: list[str]

    @classmethod
    def of(cls, html: bytes) -> "Page":
        scripts = _INLINE_SCRIPT.findall(html)
        return cls(html, [b64encode(sha256(script).digest()).decode() for script in scripts])


class Assets:
    """The players' page, the television's, and every file that they can ask for."""

    def __init__(self) -> None:
        found = dict(sorted(_walk(files("web_client"), "")))
        self.version = sha256(repr(found).encode()).hexdigest()[:10]
        folder = f"v/{self.version}/"
        self.index, self.television = (
            Page.of(found[f"built/{name}.html"].replace(b"v/VERSION/", folder.encode()))
            for name in ("index", "tv")
        )
        self.languages = [match[1] for name in found if (match := _CATALOGUE.fullmatch(name))]
        # By exact path. Paths arrive raw, ".." included, so none ever reaches the file system.
        self.by_path = {
            f"/{folder}{name}": Asset.of(name, body, _FOR_EVER, found.get(f"{name}.br"))
            for name, body in found.items()
            if not name.endswith((".html", ".br"))
        }
        for name in _UNVERSIONED:
            self.by_path[f"/{name}"] = Asset.of(name, found[name], "no-cache")
        # A worker serves only its own folder. This one holds no part of the page, so it can lag.
        self.by_path["/sw.js"] = Asset.of("sw.js", found["built/sw.js"], "max-age=86400")


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        elif item.name.removesuffix(".br").rpartition(".")[2] in TYPES:
            body = item.read_bytes()
            # A checkout on Windows has other line ends, and must still be the same version.
            is_text = not item.name.endswith((".png", ".br"))
            yield prefix + item.name, body.replace(b"\r\n", b"\n") if is_text else body
