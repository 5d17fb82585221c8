"""The page's files, read once."""

import gzip
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Final, NamedTuple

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


def load_assets() -> dict[str, Asset]:
    """By exact path. Paths arrive raw, ".." included, so none ever reaches the file system."""
    return dict(_walk(files("web_client"), "/"))


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Asset]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        elif type := TYPES.get(item.name.rpartition(".")[2]):
            body = item.read_bytes()
            tag = f'W/"{sha256(body).hexdigest()[:16]}"'
            yield prefix + item.name, Asset(type, body, gzip.compress(body), tag)
