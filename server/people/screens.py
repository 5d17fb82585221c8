"""Shared screens. Each has an id of its own, so that even a player's screen is not that player."""

from typing import Final

from engine.refusal import Refusal

MOST_SCREENS: Final = 8
_MOST_PASSES: Final = 16


def new_id(player: str, unique: str) -> str:
    return f"{player}:{unique}"


def owner(screen: str) -> str:
    return screen.partition(":")[0]


def with_pass(passes: tuple[str, ...], player: str) -> tuple[str, ...]:
    """A pass lets a screen back in when the place is locked."""
    return (*(other for other in passes if other != player), player)[-_MOST_PASSES:]


def with_screen(screens: dict[str, str], screen: str, node: str | None) -> dict[str, str]:
    others = {other: at for other, at in screens.items() if other != screen}
    return others | {screen: node} if node else others


def require_room(screens: dict[str, str]) -> None:
    if len(screens) >= MOST_SCREENS:
        raise Refusal("too_many_watchers", f"There can be {MOST_SCREENS} shared screens at once.")
