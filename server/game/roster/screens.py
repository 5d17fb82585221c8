"""Shared screens. Each has an id of its own, so that even a player's screen is not that player."""

from collections.abc import Collection
from typing import Final

from engine.refusal import Refusal

MOST_SCREENS: Final = 8
_MOST_PASSES: Final = 48  # enough for all who watch a table that splits


def new_id(player: str, unique: str) -> str:
    return f"{player}:{unique}"


def owner(screen: str) -> str:
    return screen.partition(":")[0]


def is_screen(id: str) -> bool:
    return owner(id) != id


def with_pass(passes: tuple[str, ...], player: str) -> tuple[str, ...]:
    """A pass lets a screen back in when the place is locked."""
    return (*(other for other in passes if other != player), player)[-_MOST_PASSES:]


def with_sponsor(
    sponsors: dict[str, str], screens: Collection[str], player: str, sponsor: str
) -> dict[str, str]:
    """A television has a token of its own. Its sponsor is the person who put the place on it."""
    kept = {*map(owner, screens), *list(sponsors)[-_MOST_PASSES:]}
    return {other: by for other, by in sponsors.items() if other in kept} | {player: sponsor}


def sponsor(sponsors: dict[str, str], screen: str) -> str:
    """The player who answers for a screen, or for a pass."""
    return sponsors.get(owner(screen), owner(screen))


def with_screen(screens: dict[str, str], screen: str, node: str | None) -> dict[str, str]:
    others = {other: at for other, at in screens.items() if other != screen}
    return others | {screen: node} if node else others


def require_room(screens: dict[str, str]) -> None:
    if len(screens) >= MOST_SCREENS:
        raise Refusal("too_many_watchers", f"There can be {MOST_SCREENS} shared screens at once.")
