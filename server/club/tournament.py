"""A tournament's scoring."""

from collections.abc import Sequence
from typing import Final

from msgspec import structs

from protocol.club import Entrant, Sitter
from server.club.facts import rank
from server.club.state import Club, Tournament

FINALISTS: Final = 4
FOR_FIRST_PLACE: Final = 12  # it divides evenly among one, two or three opponents, ties included


def points(sitters: Sequence[Sitter]) -> list[int]:
    """For the share of the table that each finished ahead of. So any size of table averages 6."""
    ranks = [rank(sitter) for sitter in sitters]
    halves = [sum((own > other) + (own >= other) for other in ranks) - 1 for own in ranks]
    return [FOR_FIRST_PLACE * half // max(1, 2 * (len(ranks) - 1)) for half in halves]


def after(tournament: Tournament, sitters: Sequence[Sitter]) -> Tournament:
    entrants = dict(tournament.entrants)
    for one, earned in zip(sitters, points(sitters), strict=True):
        if one.member:
            was = entrants.get(one.member, Entrant())
            entrants[one.member] = Entrant(
                was.points + earned, was.wins + one.won, was.score + one.score
            )
    return structs.replace(tournament, entrants=entrants)


def order(club: Club, tournament: Tournament) -> list[str]:
    """By points, then matches won, then score, and then whoever joined the club first."""
    entrants = (id for id in club.members if id in tournament.entrants)
    return sorted(entrants, key=lambda id: structs.astuple(tournament.entrants[id]), reverse=True)
