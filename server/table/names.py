"""Players' names: any script, but nothing that hides, spills over or reorders other text."""

import unicodedata
from collections.abc import Iterable
from itertools import count
from typing import Final

from engine.refusal import Refusal

NAME_LIMIT: Final = 20
BOT_NAMES: Final = ("Dot", "Pip", "Zig", "Mo")

_JOINERS: Final = "\u200c\u200d"  # emoji, Persian and Indic scripts need them
_FLAG_TAGS: Final = range(0xE0020, 0xE0080)  # the flags of Wales and others
_BLANKS: Final = "\u115f\u1160\u2800\u3164\uffa0"  # letters by category, but they show nothing
_MARKS_ON_A_LETTER: Final = 8


def tidy(text: str, limit: int) -> str:
    """At most `limit` characters, where a letter with its marks, or a joined emoji, is one."""
    letters: list[str] = []
    for char in " ".join(filter(None, map(_printable, text.split()))):
        if _attaches(char, letters[-1] if letters else ""):
            if letters and letters[-1] != " " and len(letters[-1]) <= _MARKS_ON_A_LETTER:
                letters[-1] += char
        elif len(letters) == limit:
            break
        else:
            letters.append(char)
    return " ".join("".join(letters).split()).rstrip(_JOINERS)


def clean_name(name: str) -> str:
    if name := tidy(name, NAME_LIMIT):
        return name
    raise Refusal("bad_name", "Please give a name with at least one visible character.")


def told_apart(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if another one reads the same."""
    seen = {_reading(other) for other in taken}
    choices = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(choice for choice in choices if _reading(choice) not in seen)


def _printable(word: str) -> str:
    return "".join(
        char
        for char in unicodedata.normalize("NFC", word)
        if char in _JOINERS
        or ord(char) in _FLAG_TAGS
        or (unicodedata.category(char) not in ("Cc", "Cf", "Cs", "Co") and char not in _BLANKS)
    )


def _attaches(char: str, letter: str) -> bool:
    category = unicodedata.category(char)
    if category[0] == "M" or category == "Cf" or "\U0001f3fb" <= char <= "\U0001f3ff":
        return True
    if category == "So" and letter.endswith("\u200d"):
        return True
    return len(letter) == 1 and all("\U0001f1e6" <= c <= "\U0001f1ff" for c in (letter, char))


def _reading(name: str) -> str:
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if unicodedata.category(c) != "Cf" and c != "\ufe0f")
