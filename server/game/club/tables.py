"""A club's tables. A seat is recorded here first, so nobody is ever in two matches."""

from itertools import count
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from server.game.club.draft import ClubDraft
from server.game.club.facts import TableSet
from server.game.club.state import Club, ClubTable
from server.game.roster.facts import without
from server.game.table.club_table import Claim, Leaver

MOST_TABLES: Final = 64


def take_seat(draft: ClubDraft, id: str, code: str) -> None:
    """Record a member's claim to a seat at a table that is open."""
    table = draft.club.tables.get(code)
    if not table or not table.confirmed:
        raise Refusal("no_table", "That table has closed.")
    if not table.has_room:
        raise Refusal("table_full", "That table has no seat to take.")
    ticket = table.ticket + 1
    draft.add(
        TableSet(code, structs.replace(table, ticket=ticket, claims=table.claims | {id: ticket}))
    )


def release(draft: ClubDraft, id: str, *, removed: bool) -> None:
    """Have a member who is leaving taken out of their table. One who was removed cannot watch."""
    player = draft.club.members[id].player
    for code, table in draft.club.tables.items():
        if id in table.claims or removed:
            ticket = table.ticket + 1
            leavers = (*table.leavers, Leaver(ticket, player, removed))
            table = structs.replace(table, claims=without(table.claims, id), leavers=leavers)
            draft.add(TableSet(code, structs.replace(table, ticket=ticket)))


def finish(draft: ClubDraft, code: str | None) -> None:
    """Tell one table, or with no code all, to end its match as it stands."""
    if code is not None and code not in draft.club.tables:
        raise Refusal("no_table", "That table has closed.")
    for each, table in draft.club.tables.items():
        if code in (None, each):
            draft.add(TableSet(each, structs.replace(table, ticket=table.ticket + 1, finish=True)))


def hand_over(draft: ClubDraft, id: str, player: str) -> None:
    """Have a member's seat go to the player who is getting their membership."""
    if code := draft.club.table_of(id):
        table = draft.club.tables[code]
        ticket = table.ticket + 1
        leavers = (*table.leavers, Leaver(ticket, draft.club.members[id].player, False, player))
        table = structs.replace(table, claims=table.claims | {id: ticket}, leavers=leavers)
        draft.add(TableSet(code, structs.replace(table, ticket=ticket)))


def claims(club: Club, table: ClubTable) -> list[Claim]:
    """The claims to send to a table. A member who has left the club since is passed over."""
    members = ((club.members.get(id), ticket) for id, ticket in table.claims.items())
    return [
        Claim(
            ticket,
            who.player,
            who.name,
            who.face,
            who.time,
            who.program,
            not who.at_hand,
            who.device,
        )
        for who, ticket in members
        if who
    ]


def open_table(
    draft: ClubDraft,
    members: list[str],
    *,
    dealt: bool = False,
    fill: bool = False,
    tournament: int = 0,
    final: bool = False,
    ends_at: int | None = None,
) -> None:
    """Record a new table for these members. It is opened once this has been stored."""
    tables, context = draft.club.tables, draft.context
    if sum(bool(table.claims) for table in tables.values()) >= MOST_TABLES:
        raise Refusal("too_many_tables", f"A club can have {MOST_TABLES} tables at once.")
    number = next(n for n in count(1) if all(table.number != n for table in tables.values()))
    table = ClubTable(context.new_id(), number, dict.fromkeys(members, 1), draft.now, 1)
    table = structs.replace(
        table, dealt=dealt, fill=fill, tournament=tournament, final=final, ends_at=ends_at
    )
    draft.add(TableSet(context.new_table_code(), table))
