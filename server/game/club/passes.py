"""A pass lets a member fetch the club's files by a plain link, which must hold no token.

It is good for nothing else. It ends when its member goes or replaces their token, and when the
club's link is replaced.
"""

from hashlib import sha256
from hmac import compare_digest

from server.game.club.state import Club


def pass_of(club: Club, player: str) -> str:
    generation = club.roster.generations.get(player, 0)
    return sha256(f"pass:{club.id}:{club.code}:{player}:{generation}".encode()).hexdigest()[:20]


def holder(club: Club, shown: str) -> str | None:
    """Give the player whose pass this is, if it is still good."""
    players = (who.player for who in club.members.values())
    given = shown.encode()
    return next((p for p in players if compare_digest(pass_of(club, p).encode(), given)), None)
