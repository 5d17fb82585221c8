"""How a player is known: across the site by their identity, and within one place by an id."""

from functools import lru_cache
from hashlib import blake2s
from typing import Final, Literal, TypeAlias

from msgspec import Struct

Out: TypeAlias = Literal["banned", "erased"]

ANONYMOUS: Final = "?"
REFUSALS: Final = {
    "banned": "The operator has banned you from this server.",
    "erased": "This player was erased. Start afresh with a new token.",
    "replaced": "This token was replaced. Its player now has another.",
}


class Identity(Struct, frozen=True):
    """What a player's record says of them, for each of their places to follow."""

    player: str
    name: str = ""  # empty until they choose one
    face: int | None = None
    out: Out | None = None
    aliases: frozenset[str] = frozenset()  # while they are being erased: see `older.py`
    generation: int = 0  # how often they have replaced their token


@lru_cache(maxsize=32_768)
def person_id(place: str, player: str) -> str:
    """The id of a player at a table, or of one who asks to be vouched for anywhere.

    It differs from place to place, so it reveals no token and follows nobody around.
    """
    return blake2s(f"{place}:{player}".encode(), digest_size=5).hexdigest()
