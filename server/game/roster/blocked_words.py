"""The operator's list of words. Only whole words match, so that innocent names pass."""

import unicodedata
from collections.abc import Iterable
from typing import Final, TypeAlias

import regex

from server.game.roster.names import LOOKS_LIKE, spelt_out

_Words: TypeAlias = tuple[str, ...]

# "m" looks like "rn", but "burn" is not "bum": a letter stands only for one other.
_DISGUISES: Final = {
    code: plain for code, plain in LOOKS_LIKE.items() if len(plain) == 1 and plain.isalpha()
}
_OF_OTHER_SCRIPTS: Final = {code: plain for code, plain in _DISGUISES.items() if code > 127}

_OWN_LETTER: Final = regex.compile("[nN]\u0303|[иИ]\u0306")  # ñ and й are not n and и
_NO_ACCENT: Final = regex.compile("(?<=[iI])\u0307|\N{ARABIC TATWEEL}")  # İ is the capital of i
_ACCENTS: Final = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{M}+")
_LETTER: Final = regex.compile(r"\P{M}\p{M}*")

# In scripts that are written without spaces, each letter is a word.
_UNSPACED: Final = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN: Final = regex.compile(rf"[{_UNSPACED}][{_UNSPACED}\p{{M}}]*")
_WORD: Final = regex.compile(
    rf"(?V1)[{_UNSPACED}]\p{{M}}*|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+"
    r"|\p{Regional_Indicator}{2}|\p{So}"
)
# A hyphen or an underscore between words is as good as a space.
_WORD_OR_SYMBOL: Final = regex.compile(rf"{_WORD.pattern}|[^\s_\-‐]|(?<!\w)[_\-‐]|[_\-‐](?!\w)")


class BlockedWords:
    """This finds any entry of the list in a text, however its letters are disguised."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._lone: set[str] = set()  # single characters, which are part of many words
        self._of_words, self._with_symbols = _Phrases(_WORD), _Phrases(_WORD_OR_SYMBOL)
        for entry in map(_plain, entries):
            if _UNSPACED_RUN.fullmatch(entry) and _LETTER.fullmatch(entry):
                self._lone.add(entry)
                continue
            only_words = _WORD.findall(entry) == _WORD_OR_SYMBOL.findall(entry)
            for reading in _readings(entry)[:2]:
                (self._of_words if only_words else self._with_symbols).add(reading)

    def found_in(self, text: str) -> bool:
        plain = _plain(text)
        if self._lone and not self._lone.isdisjoint(_UNSPACED_RUN.findall(plain)):
            return True
        return any(
            phrases.found_in(reading)
            for reading in set(_readings(plain))
            for phrases in (self._of_words, self._with_symbols)
        )


class _Phrases:
    """This holds phrases to search for. A text may add accents to one, but must have its own."""

    def __init__(self, word: regex.Pattern[str]) -> None:
        self._word = word
        self._spellings: dict[_Words, set[str]] = {}  # by their words without accents
        self._lengths: dict[str, set[int]] = {}  # by their first word

    def add(self, phrase: str) -> None:
        words, bare = self._split(phrase)
        if words:
            self._spellings.setdefault(bare, set()).add("".join(words))
            self._lengths.setdefault(bare[0], set()).add(len(bare))

    def found_in(self, text: str) -> bool:
        if not self._spellings:
            return False
        words, bare = self._split(text)
        return any(
            _has_accents_of(spelling, "".join(words[start : start + length]))
            for start, first in enumerate(bare)
            for length in self._lengths.get(first, ())
            for spelling in self._spellings.get(bare[start : start + length], ())
        )

    def _split(self, text: str) -> tuple[_Words, _Words]:
        words = self._word.findall(text)
        return tuple(words), tuple(_ACCENTS.sub("", " ".join(words)).split(" "))


def _has_accents_of(entry: str, text: str) -> bool:
    pairs = zip(_LETTER.findall(entry), _LETTER.findall(text), strict=False)
    return all(set(wanted) <= set(given) for wanted, given in pairs)


def _plain(text: str) -> str:
    text = _NO_ACCENT.sub("", spelt_out(text)).replace("’", "'")
    return _OWN_LETTER.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)


def _readings(plain: str) -> list[str]:
    """Give the ways to read a text. The last two also take "0" for "o", and "1" or "I" for "l"."""
    ways = (
        plain.casefold().translate(_OF_OTHER_SCRIPTS),
        plain.translate(_OF_OTHER_SCRIPTS),
        plain.translate(_DISGUISES),
        plain.casefold().translate(_DISGUISES),
    )
    return [way.casefold() for way in ways]
