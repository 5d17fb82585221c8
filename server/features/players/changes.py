"""These are the changes to a player that must reach all their places: rename, ban and erase.

Each only marks the record. `updates.py` does the rest, so a kill halfway loses nothing.
"""

from collections.abc import Collection
from typing import Final

import msgspec

from engine.refusal import Refusal
from protocol.commands import SETTINGS_LIMIT, SavePlayer
from server.features.players import ladder_prizes, places
from server.features.players.record import PlayerRecord
from server.game.roster.names import NAME_LIMIT, tidy
from server.store.documents import Documents

_MOST_NAMES_OF_A_BAN: Final = 3


def saved(record: PlayerRecord, command: SavePlayer, now: int) -> PlayerRecord:
    """Give the record as `save_player` leaves it. A new name or face marks it as changed."""
    record.refuse_if("erased")
    record = record.with_old_aliases()
    command = ladder_prizes.without_unearned_face(command, record)
    name = record.name if command.name is None else tidy(command.name, NAME_LIMIT)
    face = record.face or 0 if command.face is None else command.face
    stats = record.stats if record.profile and not command.reset_stats else command.stats
    if command.reset_stats:
        record = record.but(against={})
    if (name, face) != (record.name, record.face):
        record = record.changed(name=name, face=face)
    return record.but(seen=now, settings=_settings(record, command), stats=stats, uncharged=False)


async def set_ban(
    documents: Documents, player: str, banned: bool, now: int, names: Collection[str] = ()
) -> None:
    """Ban a player or let them back. Their figures stay in the record, hidden, meanwhile.

    `names` are what the operator may have seen them called, such as "Ben 2" beside another Ben.
    """

    def change(record: PlayerRecord | None) -> PlayerRecord:
        record = record or PlayerRecord(now)
        if bool(record.banned_at) == banned:
            code, state = ("already_banned", "already") if banned else ("not_banned", "not")
            raise Refusal(code, f"That id is {state} banned.")
        others = () if record.erased else sorted({*names} - {record.shown_name, ""})
        banned_as = ", ".join(others[:_MOST_NAMES_OF_A_BAN])
        return record.changed(banned_at=now if banned else 0, banned_as=banned_as)

    await documents.update(PlayerRecord, player, change)


async def erase(documents: Documents, player: str, source: str, now: int) -> None:
    """Empty a player's record. It keeps only that they were erased, and any ban."""
    names = await places.names_of(documents, player)

    def change(record: PlayerRecord | None) -> PlayerRecord:
        was = record or PlayerRecord(now)  # release 1.0.0 seated some players with no record
        if was.erased:
            return was
        return PlayerRecord(
            now,
            was.source or source,
            banned_at=was.banned_at,
            erased=True,
            changes=was.changes + 1,
            aliases=was.with_old_aliases(*names).old_aliases or frozenset(),
            generation=was.generation,
        )

    await documents.update(PlayerRecord, player, change)


def _settings(record: PlayerRecord, command: SavePlayer) -> str:
    """Give the player's settings, as JSON, with the command's `change` merged into them."""
    if not command.change:
        return record.settings
    try:
        settings = msgspec.json.decode(record.settings, type=dict)
    except (msgspec.DecodeError, RecursionError):  # none yet, or free text from an earlier release
        settings = {}
    kept = {key: value for key, value in (settings | command.change).items() if value is not None}
    try:
        text = msgspec.json.encode(kept).decode()
    except RecursionError:
        raise Refusal("bad_message", "`change` is nested too deeply.") from None
    if len(text) > SETTINGS_LIMIT:
        raise Refusal("bad_message", f"Settings hold at most {SETTINGS_LIMIT} characters.")
    return text
