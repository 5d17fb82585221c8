"""This module reads the file of blocked words.

A line of plain words is one entry, whatever it says. Comments, bullets, numbering and quotes are
taken off. A line that looks like anything else is refused, because it would block nothing and the
host would not know.
"""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Final

import regex

from server.settings.values import shown

_COMMENT: Final = regex.compile(r"(?:^|\s)(?:#|//).*")
_PADDING: Final = regex.compile(r"^[\s\p{Cf}]+|(?<!\\)[\s,;，；、،؛\x1a\ufeff\u200b]+$")
_BULLET_OR_NUMBER: Final = regex.compile(
    r"^(?:[-*+–—>]\s+(?:\[[ xX]\]\s+)?|[•◦▪‣·・●○■□◆►✓✔➢➤→☐\uf0b7]\s*"
    r"|\(?\d+[.)、．）](?:\s+|(?=\p{L}{2}|\p{Han})))(?=\S)"
)
_QUOTED: Final = regex.compile(
    r"""^(?|"(.*)"|'(.*)'|[“„](.*)[”“]|‘(.*)’|«(.*)»|「(.*)」|`(.*)`)$"""
)
_ESCAPED: Final = regex.compile(r"\\([\p{P}\p{S}])")
_VISIBLE: Final = regex.compile(r"[^\s\p{Cf}\p{Default_Ignorable_Code_Point}]")
_ESCAPE_IT: Final = "or put \\ before the symbol if it is part of the word"
_SLIPS: Final = {
    regex.compile(pattern): cause
    for pattern, cause in {
        r"^\{\\rtf|^%PDF|^<": "is part of a document: save the list as plain text",
        r"[\ufffd\x00-\x08\x0e-\x1f\x7f-\x9f]|[ÃÐÑ][\xa1-\xbf]": (
            "has a damaged character: type it again, and save the list as UTF-8"
        ),
        r"^[\[{]": "looks like JSON or a section's heading: write only words, one a line",
        r"[,;|/，；、،؛]|\t|\s\s": (
            "has several words or columns, parted by commas, tabs or the like: write one a line"
        ),
        r"[*?%^\\]": f"has a wildcard or a pattern: write out each word, {_ESCAPE_IT}",
        r"[:=()#：（]|\s[-–—]+\s": f"has a note or a heading: put # before that, {_ESCAPE_IT}",
        r"^(?:\p{L}|[ivxIVX]+)\.\s|^\d+[.-]\d*\s|^\d+-\p{L}{3}": "is numbered: leave that out",
        r"^[-_+&.!']|[-_]$|^[^.]*\p{L}\p{M}*[.!]+$|\s[&+]\s.*\s[&+]\s"
        r"|(?V1)[[\p{P}\p{Sm}\p{Co}`]--[\-_+&.!'’@·・‐]]": (
            f"has a stray symbol: take it out, {_ESCAPE_IT}"
        ),
    }.items()
}
# One such line is a phrase. A whole list of them has a second column, or bullets.
_ON_EVERY_LINE: Final = regex.compile(r"^[\p{N}\p{S}\p{M}]+\s|\s\p{N}+$")


def word_list(path: str) -> tuple[str, ...]:
    """Give the entries of a file, or raise `ArgumentTypeError` with the line that is wrong."""
    entries: dict[int, str] = {}
    lines = [_PADDING.sub("", line) for line in _text(path).splitlines()]
    written = {
        number: text
        for number, line in enumerate(lines, 1)
        if (text := _PADDING.sub("", _COMMENT.sub("", line)))
    }
    for number, text in written.items():
        entry = _QUOTED.sub(r"\1", _BULLET_OR_NUMBER.sub("", text))
        if not _VISIBLE.search(entry := entry.strip()):
            continue
        if cause := _slip(entry):
            raise _refused(path, number, text, cause)
        entries[number] = _ESCAPED.sub(r"\1", entry)
    if not entries:
        raise ArgumentTypeError(f"{shown(path)} has no words: add some, or leave the setting out")
    if len(entries) > 1 and all(map(_ON_EVERY_LINE.search, entries.values())):
        cause = "has a number or a symbol beside the word, as every line does: leave those out"
        raise _refused(path, min(entries), written[min(entries)], cause)
    return tuple(entries.values())


def _text(path: str) -> str:
    """Read the file, and refuse it unless it is UTF-8 text."""
    try:
        text = Path(path).expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise ArgumentTypeError(f"cannot read {shown(path)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
    else:
        if "\0" not in text:
            return text
        line = text.count("\n", 0, text.index("\0")) + 1
    raise ArgumentTypeError(
        f"{shown(path)}, line {line}, is not UTF-8 text: save the list as plain text in UTF-8"
    )


def _slip(entry: str) -> str | None:
    """Say why an entry seems to be a mistake, or give None if it does not."""
    unescaped = _ESCAPED.sub("$", entry)  # a symbol that is allowed anywhere
    return next((cause for slip, cause in _SLIPS.items() if slip.search(unescaped)), None)


def _refused(path: str, number: int, text: str, cause: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"{shown(path)}, line {number}: {shown(text):.60} {cause}")
