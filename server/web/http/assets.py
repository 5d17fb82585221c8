"""The page's files, read once.

They are served under a version that is the hash of them all. So a browser can keep each for ever,
and can never mix two versions.
"""

import gzip
import posixpath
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
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}

_UNVERSIONED: Final = ("icon.svg", "preview.png")  # other sites remember these addresses
_INLINE: Final = ("retry.js", "choose-language.js", "too-old.js")

_COMMENT_LINES: Final = re.compile(r"^\t*(//.*|/\*(?:(?!\*/)[\s\S])*\*/)$", re.MULTILINE)
_INDENTS_AND_TYPES: Final = re.compile(r"^\t+|/\*\* @(?:type|param) .*?\*/ ?", re.MULTILINE)
_CATALOGUE: Final = re.compile(r"locales/([\w-]+)\.js")
_CSS_IMPORT: Final = re.compile(r'@import "(.+)" layer\((\w+)\);')
_USES_DVH: Final = re.compile(r"^[\w-]+: .*\ddvh.*;\n", re.MULTILINE)
_JS_IMPORT: Final = re.compile(r'^import [^"(]*"(.+)";', re.MULTILINE)
_MODULE_TAG: Final = re.compile(
    r'<(?:script type="module" src|link rel="modulepreload" href)="(.+?)".*'
)
_ADDRESS: Final = re.compile(r'\b(href|src)="(.+?)"')


class Asset(NamedTuple):
    type: str
    body: bytes
    zipped: bytes
    tag: str
    cache_control: str

    @classmethod
    def of(cls, name: str, body: bytes, cache_control: str) -> "Asset":
        type, tag = TYPES[name.rpartition(".")[2]], f'W/"{sha256(body).hexdigest()[:16]}"'
        return cls(type, body, gzip.compress(body), tag, cache_control)


class Assets:
    def __init__(self) -> None:
        self._sources = sources = dict(sorted(_walk(files("web_client"), "")))
        self.version = sha256(repr(sources).encode()).hexdigest()[:10]
        self._folder = f"v/{self.version}/"
        sources["style/index.css"] = self._one_stylesheet().encode()
        self.index = self._index().encode()
        self.inline_hashes = [b64encode(sha256(sources[n]).digest()).decode() for n in _INLINE]
        self.languages = [found[1] for name in sources if (found := _CATALOGUE.fullmatch(name))]
        # By exact path. Paths arrive raw, ".." included, so none ever reaches the file system.
        self.by_path = {
            f"/{self._folder}{name}": Asset.of(name, body, "max-age=31536000, immutable")
            for name, body in sources.items()
            if name != "index.html"
        }
        for name in _UNVERSIONED:
            self.by_path[f"/{name}"] = Asset.of(name, sources[name], "no-cache")
        # A worker serves only its own folder. This one holds no part of the page, so it can lag.
        self.by_path["/sw.js"] = Asset.of("sw.js", sources["sw.js"], "max-age=86400")

    def _text(self, name: str) -> str:
        return self._sources[name].decode()

    def _one_stylesheet(self) -> str:
        """Each import would cost a request, a round trip after the file that names it."""
        joined = _CSS_IMPORT.sub(
            lambda found: f"@layer {found[2]} {{\n{self._text(f'style/{found[1]}')}}}",
            self._text("style/index.css"),
        )
        # Chrome before 108 and Firefox before 101 lack this unit.
        return _USES_DVH.sub(lambda line: line[0].replace("dvh", "vh") + line[0], joined)

    def _index(self) -> str:
        """It names every module that is needed soon, so that all are fetched at once."""
        named: list[str] = []

        def with_imports(tag: re.Match[str]) -> str:
            hurry = "" if "<script" in tag[0] else ' fetchpriority="low"'
            names = self._modules(tag[1], named)
            links = [f'<link rel="modulepreload" href="{name}"{hurry}>' for name in names]
            return "\n".join(links if hurry else [tag[0], *links[1:]])

        page = _MODULE_TAG.sub(with_imports, self._text("index.html"))
        page = _ADDRESS.sub(rf'\1="{self._folder}\2"', page)
        for name in _INLINE:
            before, _, after = page.partition(f' src="{self._folder}{name}"')
            page = before + after.replace(">", f">{self._text(name)}", 1)
        return page

    def _modules(self, name: str, named: list[str]) -> Iterator[str]:
        if name not in named:
            named.append(name)
            yield name
            for path in _JS_IMPORT.findall(self._text(name)):
                yield from self._modules(posixpath.normpath(f"{name}/../{path}"), named)


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        elif item.name.rpartition(".")[2] in TYPES:
            # Windows's line ends would change the inline script's hash.
            is_text = not item.name.endswith(".png")
            yield prefix + item.name, _lean(item).encode() if is_text else item.read_bytes()


def _lean(file: Traversable) -> str:
    """Comments, types and indents are over a tenth of a first visit. Each line keeps its number."""
    text = file.read_text("utf-8")
    if not file.name.endswith((".js", ".css")):
        return text
    text = _COMMENT_LINES.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    return _INDENTS_AND_TYPES.sub("", text)
