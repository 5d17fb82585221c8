"""How people are told apart on the wire."""

from functools import lru_cache
from hashlib import blake2s


@lru_cache(maxsize=32_768)
def person_id(place: str, player: str) -> str:
    """It differs from place to place, so it reveals no token and follows nobody around."""
    return blake2s(f"{place}:{player}".encode(), digest_size=5).hexdigest()
