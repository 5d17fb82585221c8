"""Reading the people in logs of versions 1 to 3, which copied a name into all that it touched.

Each such name is given an id as the log is read. If release 1.0.0 did not store whose it was, its
row gets an alias in place of a player. That player's record lists the aliases that may be theirs,
so an erasure finds the row as it finds any other.
"""

import re
from collections.abc import Mapping
from hashlib import blake2s
from typing import Any, Final, TypeVar

import msgspec
from msgspec import Struct, structs

from protocol.view import Line
from server.game.roster.facts import without
from server.game.roster.identity import ANONYMOUS
from server.game.roster.screens import MOST_PASSES
from server.game.roster.state import Person, Place, Remark, Roster

P = TypeVar("P", bound=Place)
S = TypeVar("S", bound=Struct)
Old = TypeVar("Old", bound="OlderPlace")

MADE_UP: Final = "old:"  # it begins the id of a name that was stored with none
_ALIAS_BYTES: Final = 8


class OlderPlace(Struct, kw_only=True):
    """The fields about people that an older table and an older club both had."""

    banned: tuple[str, ...] = ()
    locked: bool = False
    requests: dict[str, str] = {}
    screens: dict[str, str] = {}
    screen_passes: tuple[str, ...] = ()
    chat: dict[str, Line] | None = None


def split(checkpoint: Mapping[str, Any], older: type[Old], today: type[P]) -> tuple[Old, P]:
    """An older checkpoint's fields about people, and today's state made from all the others."""
    old = msgspec.convert(checkpoint, older)
    unchanged = {
        name: one for name, one in checkpoint.items() if name not in older.__struct_fields__
    }
    place = msgspec.convert(unchanged, today)
    place.roster = Roster(
        locked=old.locked,
        removed=old.banned,
        requests=old.requests,
        screens=old.screens,
        screen_passes=old.screen_passes,
    )
    return old, place


def same_fields(old: Struct, today: type[S], **more: object) -> S:
    """One of today's structs, from those fields of an older one that it also has."""
    names = (name for name in today.__struct_fields__ if name in old.__struct_fields__)
    return today(**{name: getattr(old, name) for name in names}, **more)


def alias(name: str, face: int | None) -> str:
    """What stands for the unknown player behind a name and face that release 1.0.0 stored."""
    unnumbered = re.sub(r" \d+$", "", name)
    return blake2s(f"{face}:{unnumbered}".encode(), digest_size=_ALIAS_BYTES).hexdigest()


def is_alias(player: str) -> bool:
    return len(player) == 2 * _ALIAS_BYTES  # the hash of a token is twice as long


def remember(roster: Roster, id: str | None, name: str, face: int | None = None) -> str:
    """Make sure that the roster has a row for a name in history, and return the row's id."""
    if name == ANONYMOUS:
        return id or MADE_UP
    id = id or MADE_UP + blake2s(name.encode(), digest_size=4).hexdigest()
    row = roster.former.get(id)
    if id in roster.people:
        return id
    if not row:
        roster.former = roster.former | {id: Person(alias(name, face), name, face)}
    elif row.name == ANONYMOUS or (row.face is None and face is not None):
        roster.former = roster.former | {id: structs.replace(row, name=name, face=face)}
    return id


def real_id(id: str | None) -> str | None:
    """The id for a view, which shows none that was made up here."""
    return None if not id or id.startswith(MADE_UP) else id


def remark(roster: Roster, line: Line) -> Remark:
    return Remark(
        remember(roster, line.who, line.name, line.face), line.text, line.reaction, line.at
    )


def take_chat(roster: Roster, chat: dict[str, Line] | None) -> None:
    roster.chat = {number: remark(roster, line) for number, line in (chat or {}).items()}


def set_screen(roster: Roster, screen: str, node: str | None) -> None:
    roster.screens = without(roster.screens, screen) | ({screen: node} if node else {})


def add_pass(roster: Roster, player: str) -> None:
    others = (other for other in roster.screen_passes if other != player)
    roster.screen_passes = (*others, player)[-MOST_PASSES:]
