"""This builds what a push carries, in the words of the page's own catalogues.

The server takes only a few plain strings from each file of `web_client/locales/`: `direction`, and
the texts whose keys begin with `notification.`. Each must be one double-quoted string.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Final

import msgspec

from server.game.notifications import What

_TEXT: Final = re.compile(r'^\s*"?(direction|notification\.\w+)"?:\s*("(?:[^"\\]|\\.)*")', re.M)


class _PageSettings(msgspec.Struct):
    language: str | None = None


@cache
def catalogues() -> dict[str, dict[str, str]]:
    """Give each language's texts for pushes, by their keys. The files are read on first use."""
    return {
        file.name.removesuffix(".js"): {
            key: msgspec.json.decode(text) for key, text in _TEXT.findall(file.read_text("utf-8"))
        }
        for file in sorted((files("web_client") / "locales").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".js")
    }


def known(language: str | None) -> str | None:
    """Give the catalogue for a browser's language: its own, or else one with its first part."""
    wanted = (language or "").lower()
    alike = [one for one in catalogues() if one.lower().split("-")[0] == wanted.split("-")[0]]
    return min(alike, key=lambda one: one.lower() != wanted, default=None)


def chosen_in(settings: str) -> str | None:
    """Give the language in a profile's settings. Those are the page's own, and may be any text."""
    try:
        return known(msgspec.json.decode(settings, type=_PageSettings).language)
    except (msgspec.DecodeError, RecursionError):
        return None


def encode(
    what: What, language: str, *, title: str, name: str, url: str, tag: str, lasts: int | None
) -> bytes:
    """Give the JSON that `web_client/sw.js` shows. A text that a catalogue lacks is in English.

    `lasts` is for how many milliseconds it stays true. It is no time of day, as clocks differ.
    """
    texts = catalogues()["en"] | catalogues()[language]
    if texts["direction"] == "rtl":  # or a name in another script would reorder the sentence
        name = f"\u2068{name}\u2069"
    return msgspec.json.encode(
        {
            "title": title,
            "body": texts[f"notification.{what}"].replace("{name}", name),
            "url": url,
            "tag": tag,
            "lang": language,
            "dir": texts["direction"],
        }
        | ({"lasts": lasts} if lasts else {})
    )
