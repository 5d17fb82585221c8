"""Someone in a new browser says that they are a person who is away, and waits to be vouched for.

Requests map the asker to that person. Both are players.
"""

from collections.abc import Mapping
from typing import Final

from msgspec import Struct

from engine.refusal import Refusal
from server.people.ids import person_id
from server.people.names import clean_name, readings

MOST_REQUESTS: Final = 64  # a whole club can come back at once, at a new address


class Agreement(Struct, frozen=True):
    """One player has agreed that the asker is the absent one."""

    asker: str
    absent: str
    by: str


def agreed(agreements: tuple[Agreement, ...], asker: str) -> set[str]:
    return {one.by for one in agreements if one.asker == asker}


def standing_agreements(
    agreements: tuple[Agreement, ...], requests: Mapping[str, str]
) -> tuple[Agreement, ...]:
    """An agreement lapses with its request."""
    return tuple(one for one in agreements if requests.get(one.asker) == one.absent)


def namesake(name: str, away: Mapping[str, str]) -> str | None:
    """The player, among those who are away, whose name this is."""
    typed = set(readings(clean_name(name)))
    return next((player for player, own in away.items() if typed & set(readings(own))), None)


def refuse_a_namesake(name: str, away: Mapping[str, str]) -> None:
    if namesake(name, away):
        raise Refusal("name_away", "Someone of that name is away. If it is you, send `reclaim`.")


def standing(requests: Mapping[str, str], away: Mapping[str, str]) -> dict[str, str]:
    """A request lapses when the person that it is about comes back or goes for good."""
    return {asker: player for asker, player in requests.items() if player in away}


def with_request(
    requests: Mapping[str, str], asker: str, name: str, away: Mapping[str, str]
) -> dict[str, str]:
    if not (player := namesake(name, away)):
        raise Refusal("not_away", "Nobody of that name is away.")
    if len(after := standing(requests, away) | {asker: player}) > MOST_REQUESTS:
        raise Refusal("too_many_watchers", "Too many people are waiting for an answer there.")
    return after


def shown(place: str, requests: Mapping[str, str], away: Mapping[str, str]) -> dict[str, str]:
    return {person_id(place, asker): away[p] for asker, p in standing(requests, away).items()}


def names_asked_for(requests: Mapping[str, str], away: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(sorted({away[player] for player in requests.values()}))


def asker_with_id(place: str, requests: Mapping[str, str], id: str) -> str:
    for asker in requests:
        if person_id(place, asker) == id:
            return asker
    raise Refusal("not_asked", "That person is not asking to be vouched for.")
