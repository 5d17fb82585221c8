"""A table that belongs to a club: opening it, following the club, and telling it the score."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct, structs

from protocol.club import Sitter
from protocol.view import Result, Time
from server.game.roster.facts import PersonSet
from server.game.roster.names import told_apart
from server.game.roster.state import Person
from server.game.table import facts as f
from server.game.table import leaving, loans, play, seating
from server.game.table.draft import TableDraft
from server.game.table.state import ClubLink, Seat, Table

_NEWS: Final = frozenset(
    {f.Sat, f.Left, f.Dealt, f.Scored, f.Finished, f.Closed, f.ClubLinked, f.InUse, f.BackToLobby}
    | {f.GuestSet, f.MatchClock}
)


class Claim(Struct, frozen=True):
    """A member's right to a seat. Each has a higher ticket than the last."""

    ticket: int
    player: str
    name: str
    face: int | None
    time: Time = "usual"
    program: bool = False
    away: bool = False
    device: str = ""


class Leaver(Struct, frozen=True):
    """A player who is no longer a member, and must be taken out of the table."""

    ticket: int
    player: str
    removed: bool
    successor: str | None = None  # the player who now has that membership, and gets the seat


class TableStatus(Struct, frozen=True, omit_defaults=True):
    """How a table stands. It waits in the club's mailbox, so it is a stored format."""

    v: int
    table: str  # its id
    ticket: int
    sitters: tuple[Sitter, ...]  # here each `member` is a player, and only bots have names
    waiting: tuple[str, ...] = ()  # players
    round: int = 0
    over: bool = False
    replays: tuple[str, ...] = ()
    ends_at: int | None = None
    at: int = 0  # it may be read so much later that the table has been deleted
    last_deal: bool = False  # the match is a single round, and that has been dealt


def open_for(
    draft: TableDraft, link: ClubLink, claims: Sequence[Claim], deal: bool, fill: bool
) -> None:
    """Seat the members for whom a club has opened this table, before any of them has arrived."""
    for seat, claim in enumerate(claims):
        draft.add(f.Sat(seat, Seat(_enrol(draft, claim, expected=True))))
    draft.add(f.ClubLinked(link))
    if deal:
        play.start(draft, fill=fill or draft.table.rules.teams)
        for seat, claim in enumerate(claims):
            if claim.away:
                play.stand_in(draft, seat)


def follow(
    draft: TableDraft, ticket: int, claims: Sequence[Claim], leavers: Sequence[Leaver]
) -> None:
    """Do what the club has decided, up to `ticket`. It can be repeated: a ticket counts once."""
    table, link = draft.table, draft.table.club_link
    assert link
    if ticket <= link.ticket:
        return
    draft.add(f.ClubLinked(structs.replace(link, ticket=ticket)))
    for leaver in (leaver for leaver in leavers if leaver.ticket > link.ticket):
        if leaver.successor:
            loans.hand_over(draft, leaver.player, leaver.successor)
        elif not table.closed:
            leaving.take_out(draft, leaver.player, "removed" if leaver.removed else "left")
    for claim in (claim for claim in claims if claim.ticket > link.ticket):
        if table.id_for(claim.player) in table.guests:
            seating.queue(draft, claim.player, True)
        elif not table.has(claim.player) and claim.player not in draft.roster.removed:
            draft.add(f.GuestSet(_enrol(draft, claim, expected=False), True))


def _enrol(draft: TableDraft, claim: Claim, *, expected: bool) -> str:
    """Give a member who is not connected a row in the roster, and return its id.

    One who is not expected in a seat gets none until they have come.
    """
    id, name = draft.table.id_for(claim.player), told_apart(claim.name, draft.table.names)
    who = Person(
        claim.player, name, claim.face, claim.program, time=claim.time, device=claim.device
    )
    draft.add(
        PersonSet(id, structs.replace(who, expected=expected, excused=not expected, seen=draft.now))
    )
    return id


def finish(draft: TableDraft) -> None:
    """End the match as it stands, or close a table that has not begun, because the club says so."""
    table = draft.table
    if table.in_match and not table.closed:
        play.finish(draft)
    elif table.phase == "lobby":
        draft.add(f.Closed())


def status(draft: TableDraft) -> TableStatus | None:
    """What the table must tell its club after this decision, if it has a club and any news."""
    table, link = draft.table, draft.table.club_link
    if not link or _NEWS.isdisjoint(map(type, draft.facts)):
        return None
    result = table.result if table.phase == "match_over" else None
    return TableStatus(
        1,
        table.id,
        link.ticket,
        _sitters(table, result),
        tuple(table.roster.people[id].player for id, queued in table.guests.items() if queued),
        table.match.rounds if table.phase != "lobby" else 0,
        table.closed or result is not None,
        link.replays if result else (),
        table.ends_at if table.in_match and not table.stopped_at else None,
        draft.now,
        last_deal=table.in_match and not table.rules.target,
    )


def _sitters(table: Table, result: Result | None) -> tuple[Sitter, ...]:
    """Who is at the table, and once the match has ended, how each of them did."""
    ended = bool(result) or (table.in_match and not table.people)
    if ended and (table.lost_to_outage or not table.anyone_has_moved):
        return ()  # it counts for nobody
    places = (result and result.places) or {}
    winners = result.match_winners if result else tuple(table.occupied) if ended else ()
    sitters = [
        Sitter(
            "" if (who := table.who(seat)).player else who.name,
            table.match.scores[seat],
            who.player or None,
            table.seat(seat).bot,
            won=seat in winners,
            place=places.get(str(seat), 0),
            program=who.program,
            stood_in=bool(result and seat in result.stood_in),
            no_turn=bool(result and who.player and not table.effort(table.seat(seat).who).own),
        )
        for seat in table.occupied
    ]
    stayed = {one.member for one in sitters}  # a leaver may since have been given another seat
    for player, score in table.departed if ended else ():
        effort = table.effort(table.id_for(player))
        if player not in stayed:
            sitters.append(
                Sitter("", score, player, left=True, stood_in=effort.stand_in > effort.own)
            )
    return tuple(sitters)
