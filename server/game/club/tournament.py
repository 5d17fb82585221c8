"""A tournament's scoring, and how a timed one shares out its time."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Final

from msgspec import structs

from protocol.club import Entrant, Sitter
from server.game.club.draft import ClubDraft
from server.game.club.facts import Crowned, TournamentOver, TournamentSet, rank
from server.game.club.state import Club, Crown, Tournament

FINALISTS: Final = 4
FOR_FIRST_PLACE: Final = 12  # it divides evenly among one, two or three opponents, ties included
_MINUTES: Final = (10, 15, 20, 30, 45, 60, 90, 120)
_MINUTES_A_MATCH: Final = 7
_LONGEST_PAUSE_MS: Final = 20_000  # for reading the standings
_LONGEST_PODIUM_MS: Final = 6_000
_MOST_SEATINGS: Final = 10
_SPARE_MS: Final = 3_000  # for the last result to reach the club


def points(sitters: Sequence[Sitter]) -> list[int]:
    """Each sitter's points, for the share of the table that they beat. Any table averages 6."""
    ranks = [rank(sitter) for sitter in sitters]
    halves = [sum((own > other) + (own >= other) for other in ranks) - 1 for own in ranks]
    return [FOR_FIRST_PLACE * half // max(1, 2 * (len(ranks) - 1)) for half in halves]


def after(tournament: Tournament, sitters: Sequence[Sitter]) -> Tournament:
    """Give the tournament with one finished match counted."""
    entrants = dict(tournament.entrants)
    for one, earned in zip(sitters, points(sitters), strict=True):
        if id := one.counts_for:
            was = entrants.get(id, Entrant())
            entrants[id] = Entrant(was.points + earned, was.wins + one.won, was.score + one.score)
    return structs.replace(tournament, entrants=entrants)


def order(club: Club, tournament: Tournament) -> list[str]:
    """The entrants, by points, then matches won, then score, then who joined the club first."""
    entrants = (id for id in club.members if id in tournament.entrants)
    return sorted(entrants, key=lambda id: structs.astuple(tournament.entrants[id]), reverse=True)


def ranking(club: Club, tournament: Tournament) -> dict[str, int]:
    """Give everyone's place in a finished tournament. Finalists lead, whatever their points.

    If no final was played, or an earlier release did not keep its order, only the champions do.
    """
    ahead = tournament.final_places or dict.fromkeys(tournament.champions, 1)
    places = {id: place for id, place in ahead.items() if id in club.members}
    others = [id for id in order(club, tournament) if id not in places]
    return places | {id: place for place, id in enumerate(others, len(ahead) + 1)}


def end_with_final(draft: ClubDraft, sitters: Sequence[Sitter]) -> None:
    """Crown the final's winners. Equals share a place, and whoever did not play it out is last."""
    ranks = {
        one.member: (one.played, rank(one))
        for one in sitters
        if one.member and one.member in draft.club.members
    }
    places = {id: 1 + sum(other > own for other in ranks.values()) for id, own in ranks.items()}
    crown(draft, [id for id, place in places.items() if place == 1], places)


def crown(draft: ClubDraft, champions: list[str], places: dict[str, int] | None = None) -> None:
    """End the tournament. `places` are those of its final, if one was played."""
    contest = draft.club.tournament
    assert contest
    over = structs.replace(contest, champions=tuple(champions), final_places=places or {})
    draft.add(TournamentOver(over))
    for id in champions:
        draft.add(Crowned(Crown(draft.now, id)))


def set_back(draft: ClubDraft, ms: int) -> None:
    """Move a timed tournament back with the clock, so that its end is not put off."""
    if ms > 0 and (was := draft.club.tournament) and was.ends_at:
        times = {"ends_at": was.ends_at - ms, "next_at": max(1, was.next_at - ms)}
        draft.add(TournamentSet(structs.replace(was, **times)))


def is_in_play(club: Club) -> bool:
    number = club.tournament and club.tournament.number
    return any(table.tournament == number for table in club.tables.values())


def share(tournament: Tournament, now: int) -> int:
    """What each match that is still to come may take, with the pause after it."""
    left = (tournament.ends_at or now) - _SPARE_MS - now
    return max(0, left) // (tournament.seatings - tournament.seated + 1)


def pause(tournament: Tournament, now: int) -> int:
    """Give how long to wait between a match and the next seating."""
    return min(_LONGEST_PAUSE_MS, share(tournament, now) // 10)


def podium(tournament: Tournament, now: int) -> int:
    """Say how much of a pause goes to the podium. The rest is for reading the standings."""
    return min(_LONGEST_PODIUM_MS, pause(tournament, now) // 3)


@cache
def match_minutes() -> dict[str, tuple[int, ...]]:
    """Say about how long each match lasts, by a tournament's minutes, for 1, 2… seatings."""

    def each(minutes: int, seatings: int) -> int:
        planned = Tournament(0, seatings, ends_at=minutes * 60_000)
        return max(1, round((share(planned, 0) - pause(planned, 0)) / 60_000))

    return {str(m): tuple(each(m, n + 1) for n in range(_MOST_SEATINGS)) for m in _MINUTES}


def finalists(club: Club, tournament: Tournament, free: Collection[str]) -> list[str]:
    """List the best of those who are free to play the final."""
    return [id for id in order(club, tournament) if id in free][:FINALISTS]


def suggested_seatings(people: int) -> dict[str, int]:
    """How many seatings to offer, by minutes: as many as fit, while there are people to meet."""
    most = min(_MOST_SEATINGS, max(2, (people - 1) // 3))
    return {str(m): max(1, min(most, round(m / _MINUTES_A_MATCH) - 1)) for m in _MINUTES}
