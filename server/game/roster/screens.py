"""Shared screens, such as a television, which show a place and have no seat or membership in it.

A screen has an id of its own, so that even a player's screen is not that player.
"""

from collections.abc import Collection
from typing import Any, Final

from engine.refusal import Refusal
from server.game.roster.draft import Draft
from server.game.roster.facts import RosterChanged
from server.game.roster.state import Roster

MOST_SCREENS: Final = 8
MOST_PASSES: Final = 48  # enough for all who watch a table that splits


def new_id(player: str, unique: str) -> str:
    return f"{player}:{unique}"


def owner(screen: str) -> str:
    """The player whose token the screen uses. A player is their own owner."""
    return screen.partition(":")[0]


def is_screen(id: str) -> bool:
    return owner(id) != id


def sponsor(roster: Roster, screen: str) -> str:
    """The player who answers for a screen or a pass: whoever set it up, or else its owner."""
    return roster.screen_sponsors.get(owner(screen), owner(screen))


def is_known(roster: Roster, screen: str) -> bool:
    """May this screen come through a lock? It may if its owner has a place or a pass."""
    return owner(screen) in roster.screen_passes or roster.id_of(owner(screen)) is not None


def show_on(draft: Draft[Any], screen: str, node: str) -> None:
    """Let a screen in. The caller has checked the link and the lock."""
    if len(draft.roster.screens) >= MOST_SCREENS:
        raise Refusal("too_many_watchers", f"There can be {MOST_SCREENS} shared screens at once.")
    give_pass(draft, owner(screen))
    draft.change_roster(screens=draft.roster.screens | {screen: node})


def give_pass(draft: Draft[Any], player: str, sponsor: str | None = None) -> None:
    """Let this player's screens in from now on, even if the place is locked.

    A television has a token of its own. Its sponsor is the person who put the place on it.
    """
    roster = draft.roster
    passes = (*(other for other in roster.screen_passes if other != player), player)
    draft.change_roster(screen_passes=passes[-MOST_PASSES:])
    if sponsor:
        kept = {*map(owner, roster.screens), *list(roster.screen_sponsors)[-MOST_PASSES:]}
        sponsors = {other: by for other, by in roster.screen_sponsors.items() if other in kept}
        draft.change_roster(screen_sponsors=sponsors | {player: sponsor})


def close(draft: Draft[Any], sponsors: Collection[str] | None = None) -> None:
    """Close the screens that these players answer for, or else all, and withdraw their passes."""
    roster = draft.roster

    def stays(screen: str) -> bool:
        return sponsors is not None and sponsor(roster, screen) not in sponsors

    if not all(map(stays, (*roster.screens, *roster.screen_passes))):
        showing = {screen: node for screen, node in roster.screens.items() if stays(screen)}
        passes = tuple(filter(stays, roster.screen_passes))
        draft.add(RosterChanged(screens=showing, screen_passes=passes))
