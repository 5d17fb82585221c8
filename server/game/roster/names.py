"""Players' names: any script, but nothing that hides, spills over or reorders other text."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count, islice
from typing import Final

import regex
from confusable_homoglyphs.confusables import confusables_data

from engine.refusal import Refusal
from server.game.roster.identity import ANONYMOUS

NAME_LIMIT: Final = 20

_LONGEST_LETTER: Final = 9  # code points
_LONGEST_LIGATURE: Final = 3  # as in "ffi"

# Joiners stay for emoji, Persian and Indic scripts, and tags for flags such as that of Wales.
_UNPRINTABLE: Final = regex.compile(
    r"(?V1)[[\p{Cc}\p{Cf}\p{Cs}\p{Co}[\p{L}&&\p{Default_Ignorable_Code_Point}]"
    r"\N{BRAILLE PATTERN BLANK}]--[\p{Join_Control}\p{Emoji_Component}]]+"
)
_UNATTACHED: Final = regex.compile(r"(?<![^ ])[\p{M}\p{Cf}\p{Emoji_Modifier}]+")
_PILE_OF_MARKS: Final = regex.compile(rf"(\p{{M}}{{{_LONGEST_LETTER}}})\p{{M}}+")
_LETTER: Final = regex.compile(r"\X")
_TRAILING_JOINERS: Final = regex.compile(r"(?r)\p{Join_Control}+$")
_UNREAD: Final = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]")
_THE_VIEWER: Final = ("You", "Tú", "Você", "Toi", "Vous", "Du", "你", "أنت")


def _prototypes() -> dict[int, str]:
    """Map each character to the plain ones that it looks like, by Unicode's list of confusables.

    The library lists each pair both ways, with marks of direction.
    """
    table = {}
    for char, alike in confusables_data.items():
        source, prototype = char.strip("\u200e"), alike[0]["c"].strip("\u200e")
        leads_there = (
            len(prototype) > 1 or len(confusables_data[alike[0]["c"]]) > 1 or prototype < source
        )
        if len(source) == len(alike) == 1 and leads_there:
            table[ord(source)] = unicodedata.normalize("NFKD", prototype)
    return table


LOOKS_LIKE: Final = _prototypes()


def tidy(text: str, limit: int) -> str:
    """Clean a text, and cut it to `limit` letters.

    A letter with marks, or a joined emoji, is one.
    """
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
    """The name, with a number after it if it could be taken for another, or for the viewer."""
    seen = {reading for other in (*taken, *_THE_VIEWER, ANONYMOUS) for reading in readings(other)}
    choices = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(choice for choice in choices if seen.isdisjoint(readings(choice)))


def unnumbered(name: str) -> str | None:
    """The name without the number that `told_apart` puts after it, or None if it has none."""
    plain, _, number = name.rpartition(" ")
    return plain if plain and number.isdecimal() else None


def spelt_out(text: str) -> str:
    """Give the text in plain letters and marks, with nothing invisible.

    It becomes at most a few times as long.
    """
    return _UNREAD.sub("", text.translate({ord(char): _spelling(char) for char in set(text)}))


def _spelling(char: str) -> str:
    """The plain letters for one character. A sign for a phrase stays: U+FDFA would be 18."""
    letters = unicodedata.normalize("NFKD", char)
    return letters if len(letters) <= _LONGEST_LIGATURE else unicodedata.normalize("NFD", char)


@lru_cache(maxsize=4096)
def readings(text: str) -> tuple[str, str]:
    """What the text looks like. There are two, as "I" looks like "l" but is the capital of "i"."""
    plain = spelt_out(text)
    return plain.translate(LOOKS_LIKE).casefold(), plain.casefold().translate(LOOKS_LIKE).casefold()
