"""Which of a player's tokens may still be in a place.

A table or a club notes how often each of its people has replaced their token. Every node reads
that from the log, and closes the sockets that came in with an earlier one.
"""

from collections.abc import Callable

from server.people import screens
from server.people.identity import Identity


def updated(
    generations: dict[str, int], who: Identity, has: Callable[[str], bool]
) -> dict[str, int]:
    """With this player's, and without those of anyone who has gone."""
    known = generations | {who.player: who.generation}
    return {player: number for player, number in known.items() if number and has(player)}


def has_risen(before: dict[str, int], after: dict[str, int], player: str) -> bool:
    """Has this player just replaced their token? Any screen of theirs may then be a thief's."""
    return after.get(player, 0) > before.get(player, 0)


def is_replaced(generations: dict[str, int], viewer: str, generation: int) -> bool:
    return generation < generations.get(screens.owner(viewer), 0)
