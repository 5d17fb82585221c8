"""This decodes a replay file, however an editor has saved it."""

import json
from typing import Final

import msgspec

from engine.refusal import Refusal
from protocol.replay import FORMAT, VERSION, Replay

LARGEST_FILE: Final = 8_000_000
_MOST_DIGITS: Final = 15  # a page holds no longer number exactly


def read_replay(data: bytes) -> Replay:
    """Give the replay in a file, or refuse with what is wrong in words that a player can use."""
    if len(data) > LARGEST_FILE:
        raise _unreadable(f"it is over {LARGEST_FILE // 1_000_000} MB, larger than any replay")
    # Only names can hold anything but ASCII, and they are not checked.
    text = data.decode(json.detect_encoding(data), errors="replace").strip("\ufeff\x1a\x00 \t\r\n")
    if not text:
        raise _unreadable("it is empty")
    try:
        content = json.loads(text, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        cut = text.startswith("{") and (error.pos >= len(text) or not text.endswith("}"))
        where = f"line {error.lineno}, column {error.colno}"
        raise _unreadable("it is cut short" if cut else f"it is not JSON at {where}") from None
    except (RecursionError, ValueError):
        raise _unreadable("it is not a Four Colors replay") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise _unreadable("it is not a Four Colors replay")
    if isinstance(version := content.get("version"), int) and version > VERSION:
        raise _unreadable(
            f"it is in version {version} of the format: upgrade Four Colors to read it"
        )
    try:
        replay = msgspec.convert(content, Replay)
        msgspec.json.encode(replay)  # JSON can escape half a surrogate pair, and UTF-8 cannot
    except UnicodeError:
        raise _unreadable("it has been altered: a text holds half a character") from None
    except msgspec.ValidationError as error:
        raise _unreadable(f"it has been altered: {str(error)[:200]!a}") from None
    return replay


def _whole_number(digits: str) -> int:
    if len(digits.lstrip("-")) > _MOST_DIGITS:
        raise _unreadable(f"it has a number of over {_MOST_DIGITS} digits, which no replay has")
    return int(digits)


def _unreadable(cause: str) -> Refusal:
    return Refusal("bad_replay", cause)
