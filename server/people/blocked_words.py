"""The operator's list of words. Only whole words match, so that innocent names pass."""

import unicodedata
from collections.abc import Iterable
from typing import Final

import regex

from server.people.names import LOOKS_LIKE

# "m" looks like "rn", but "burn" is not "bum": a letter stands only for one other.
_DISGUISES: Final = {
    code: plain for code, plain in LOOKS_LIKE.items() if len(plain) == 1 and plain.isalpha()
}
_OF_OTHER_SCRIPTS: Final = {code: plain for code, plain in _DISGUISES.items() if code > 127}

_UNREAD: Final = regex.compile(
    r"[\p{Cf}\p{Default_Ignorable_Code_Point}]|(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}]\p{M}*)\p{M}"
)
# In scripts that are written without spaces, each letter is a word.
_UNSPACED: Final = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD: Final = regex.compile(
    rf"(?V1)[{_UNSPACED}]|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+|\p{{So}}"
)


class BlockedWords:
    def __init__(self, phrases: Iterable[str]) -> None:
        self._phrases = {words for phrase in phrases for words in _readings(phrase)[:2] if words}
        self._lengths = sorted(set(map(len, self._phrases)))

    def found_in(self, text: str) -> bool:
        return bool(self._phrases) and any(
            words[start : start + length] in self._phrases
            for words in _readings(text)
            for length in self._lengths
            for start in range(len(words) - length + 1)
        )


def _readings(text: str) -> list[tuple[str, ...]]:
    """The last two also take "0" for "o", and "1" or "I" for "l"."""
    plain = _UNREAD.sub("", unicodedata.normalize("NFKD", text))
    ways = (
        plain.casefold().translate(_OF_OTHER_SCRIPTS),
        plain.translate(_OF_OTHER_SCRIPTS),
        plain.translate(_DISGUISES),
        plain.casefold().translate(_DISGUISES),
    )
    return [tuple(_WORD.findall(way.casefold())) for way in ways]
