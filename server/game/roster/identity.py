"""How a player is to appear, wherever they are."""

import re
from hashlib import blake2s
from typing import Final, Literal, TypeAlias

from msgspec import Struct, structs

Out: TypeAlias = Literal["banned", "erased"]

ANONYMOUS: Final = "?"
REFUSALS: Final = {
    "banned": "The operator has banned you from this server.",
    "erased": "This player was erased. Start afresh with a new token.",
    "replaced": "This token was replaced. Its player now has another.",
}


class Identity(Struct, frozen=True):
    player: str
    name: str = ""  # empty until they choose one
    face: int | None = None
    out: Out | None = None
    aliases: frozenset[str] = frozenset()  # only while they are being erased
    generation: int = 0  # how often they have replaced their token

    def was_called(self, name: str, face: int | None) -> bool:
        return alias(name, face) in self.aliases


def would_change(relabelled: Struct, place: Struct) -> bool:
    """Each field of a `Relabelled` replaces the table's or club's field of that name."""
    return any(getattr(place, part) != new for part, new in structs.asdict(relabelled).items())


def alias(name: str, face: int | None) -> str:
    """It stands for the player behind a name that an earlier release stored with no id."""
    unnumbered = re.sub(r" \d+$", "", name)
    return blake2s(f"{face}:{unnumbered}".encode(), digest_size=8).hexdigest()
