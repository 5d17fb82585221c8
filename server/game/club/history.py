"""The names in a club's chat, past matches and champions, and keeping them true."""

from collections.abc import Iterator

from msgspec import structs

from protocol.club import Champion, Sitter
from server.game.club.facts import Relabelled
from server.game.club.state import Club
from server.game.club.titles import FOUNDER
from server.game.roster import chat
from server.game.roster.identity import ANONYMOUS, Identity, alias


def relabelled(club: Club, ids: set[str], who: Identity, name: str, was: str = "") -> Relabelled:
    """With this name for these members, past or present. Until now they were called `was`."""
    face, linked = None if who.out else who.face, _linked(club)
    olds = {
        old for id, old, drawn in _mentions(club) if id not in linked and who.was_called(old, drawn)
    }

    def is_theirs(id: str | None, old: str) -> bool:
        return id in ids or (id not in linked and old in olds)

    def seated(sitters: tuple[Sitter, ...]) -> tuple[Sitter, ...]:
        return tuple(
            structs.replace(one, name=name)
            if not one.bot and is_theirs(one.member, one.name)
            else one
            for one in sitters
        )

    def crowned(one: Champion) -> Champion:
        if one.member is None and one.name == was and ids:  # an earlier release kept only the name
            return Champion(one.at, name, face, min(ids))
        return (
            structs.replace(one, name=name, face=face) if is_theirs(one.member, one.name) else one
        )

    return Relabelled(
        club.title,
        chat.relabelled(club.chat, lambda line: is_theirs(line.who, line.name), name, face),
        {n: structs.replace(past, sitters=seated(past.sitters)) for n, past in club.recent.items()},
        tuple(map(crowned, club.champions)),
        {code: structs.replace(t, sitters=seated(t.sitters)) for code, t in club.tables.items()},
        club.former,
    )


def remembering(club: Club, id: str, player: str, name: str, face: int | None) -> Relabelled:
    """After a member has gone: whose name it is, wherever the club still holds it."""
    fact = relabelled(club, {id}, Identity(player, name, face), name, was=name)
    held = {id for id, _, _ in _mentions(club)} | {one.member for one in fact.champions}
    former = {
        id: p for id, p in (club.former | {id: player}).items() if id in held or id == FOUNDER
    }
    return structs.replace(fact, former=former)


def last_name(club: Club, ids: set[str]) -> str:
    return next((name for id, name, _ in _mentions(club) if id in ids), "")


def named(club: Club) -> tuple[str, ...]:
    """The players and aliases that the club names, though they are not members."""
    linked, names = _linked(club), {who.name for who in club.members.values()} | {ANONYMOUS}
    unlinked = (one[1:] for one in _mentions(club) if one[0] not in linked and one[1] not in names)
    players = {
        *club.requests,
        *club.former.values(),
        *(who.player for who in club.suspended.values()),
    }
    return tuple(sorted(players | {alias(*one) for one in set(unlinked)}))


def _linked(club: Club) -> set[str]:
    return {*club.members, *club.suspended, *club.former}


def _mentions(club: Club) -> Iterator[tuple[str | None, str, int | None]]:
    """Each as a member's id, a name and a face."""
    yield from ((line.who, line.name, line.face) for line in (club.chat or {}).values())
    yield from ((one.member, one.name, one.face) for one in club.champions)
    seatings = [m.sitters for m in club.recent.values()] + [t.sitters for t in club.tables.values()]
    yield from ((s.member, s.name, None) for sitters in seatings for s in sitters if not s.bot)
