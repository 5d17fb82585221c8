"""Someone in a new browser says that they are a person who is away, and waits to be vouched for.

Here are the requests and the answers. Whose answers are enough, and what the asker then gets,
differ between a table and a club.
"""

from collections.abc import Mapping
from typing import Any, Final

from engine.refusal import Refusal
from protocol.view import Claim
from server.game.roster.draft import Draft
from server.game.roster.facts import without
from server.game.roster.identity import person_id
from server.game.roster.names import clean_name, readings, unnumbered
from server.game.roster.state import Agreement, Person, Place, Roster

MOST_REQUESTS: Final = 64  # a whole club can come back at once, at a new address


def namesake(name: str, away: Mapping[str, str]) -> str | None:
    """The player, among those who are away, whose name this is."""
    return with_name(clean_name(name), away)


def with_name(name: str, away: Mapping[str, str]) -> str | None:
    """Give the absent player who has this name, which must be tidy. Nobody has an empty one."""
    typed = set(readings(name))
    return next((player for player, own in away.items() if typed & set(readings(own))), None)


def original(place: Place, who: Person) -> str | None:
    """The absent player whose name this person has with a number after it.

    That is how someone comes in from a new browser while their old one is still open.
    """
    plain = unnumbered(who.name)
    return with_name(plain, place.claimable) if plain else None


def claim(place: Place, player: str, offered: str | None) -> Claim | None:
    """For a view: the place that this player has asked for, or else that of the `offered` one."""
    asked = place.roster.open_requests.get(player)
    absent = asked or offered
    return Claim(place.roster.away[absent], bool(asked)) if absent else None


def refuse_a_namesake(place: Place, name: str) -> None:
    if namesake(name, place.claimable):
        raise Refusal("name_away", "Someone of that name is away. If it is you, send `reclaim`.")


def ask_by_name(draft: Draft[Any], asker: str, name: str) -> None:
    """Ask from outside. The asker sees nothing until it is agreed, so this works through a lock."""
    place: Place = draft.state
    place.refuse_the_removed(asker)
    if not (absent := namesake(name, place.claimable)):
        raise Refusal("not_away", "Nobody of that name is away.")
    ask(draft, asker, absent)


def ask(draft: Draft[Any], asker: str, absent: str) -> None:
    if len(requests := draft.roster.open_requests | {asker: absent}) > MOST_REQUESTS:
        raise Refusal("too_many_watchers", "Too many people are waiting for an answer there.")
    draft.change_roster(requests=requests)


def withdraw(draft: Draft[Any], asker: str) -> None:
    draft.change_roster(requests=without(draft.roster.requests, asker))


def asker_with_id(place: Place, id: str) -> str:
    """The player behind one of the ids in a view's `requests`."""
    for asker in place.roster.open_requests:
        if person_id(place.id, asker) == id:
            return asker
    raise Refusal("not_asked", "That person is not asking to be vouched for.")


def agree(draft: Draft[Any], asker: str, by: str) -> None:
    roster = draft.roster
    if (agreement := Agreement(asker, roster.requests[asker], by)) not in roster.agreements:
        draft.change_roster(agreements=(*roster.agreements, agreement))


def agreed(roster: Roster, asker: str) -> set[str]:
    """The players who have agreed to this asker's request."""
    return {one.by for one in roster.agreements if one.asker == asker}


def shown(place: Place) -> dict[str, str] | None:
    """The requests for a view: by each asker's id, the name that they claim."""
    requests = place.roster.open_requests
    away = place.roster.away if requests else {}
    return {person_id(place.id, asker): away[absent] for asker, absent in requests.items()} or None


def names_asked_for(roster: Roster) -> tuple[str, ...]:
    claimed = set(roster.open_requests.values())
    return tuple(sorted(who.name for who in roster.people.values() if who.player in claimed))
