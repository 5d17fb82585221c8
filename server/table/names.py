"""Players' names: any script, but nothing that hides, spills over or reorders other text."""

import unicodedata
from collections.abc import Iterable
from itertools import count, islice
from typing import Final

import regex

from engine.refusal import Refusal

NAME_LIMIT: Final = 20
BOT_NAMES: Final = ("Dot", "Pip", "Zig", "Mo")

_LONGEST_LETTER: Final = 9  # code points

# Joiners stay for emoji, Persian and Indic scripts, and tags for flags such as that of Wales.
_UNPRINTABLE: Final = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Co}[\p{L}&&\p{Default_Ignorable_Code_Point}]"
    r"\N{BRAILLE PATTERN BLANK}]--[\p{Join_Control}\p{Emoji_Component}]]+"
)
_UNATTACHED: Final = regex.compile(r"(?<![^ ])[\p{M}\p{Cf}\p{Emoji_Modifier}]+")
_PILE_OF_MARKS: Final = regex.compile(rf"(\p{{M}}{{{_LONGEST_LETTER}}})\p{{M}}+")
_LETTER: Final = regex.compile(r"\X")
_TRAILING_JOINERS: Final = regex.compile(r"(?r)\p{Join_Control}+$")
_UNREAD: Final = regex.compile(r"[\p{Cf}\p{Variation_Selector}]")


def tidy(text: str, limit: int) -> str:
    """At most `limit` characters, where a letter with its marks, or a joined emoji, is one."""
    text = _UNATTACHED.sub("", _UNPRINTABLE.sub("", " ".join(text.split())))
    # Normalising takes time in the square of a run of marks, so the text is cut first.
    text = _PILE_OF_MARKS.sub(r"\1", " ".join(text.split()))[: limit * (_LONGEST_LETTER + 1)]
    letters = islice(_LETTER.finditer(unicodedata.normalize("NFC", text)), limit)
    line = "".join(letter[0][:_LONGEST_LETTER] for letter in letters)
    return _TRAILING_JOINERS.sub("", line).strip()


def clean_name(name: str) -> str:
    if name := tidy(name, NAME_LIMIT):
        return name
    raise Refusal("bad_name", "Please give a name with at least one visible character.")


def told_apart(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if another one reads the same."""
    seen = {_reading(other) for other in taken}
    choices = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(choice for choice in choices if _reading(choice) not in seen)


def _reading(name: str) -> str:
    return _UNREAD.sub("", unicodedata.normalize("NFKC", name).casefold())
