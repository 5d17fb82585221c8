"""A club's tables. A seat is recorded here first, so nobody is ever in two matches."""

from collections.abc import Sequence
from itertools import count
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.club import Champion, PastMatch
from server.club import seating, tournament
from server.club.draft import ClubDraft
from server.club.facts import Counted, Crowned, MailRead, Met, TableSet, TournamentSet, rank
from server.club.state import Club, ClubTable, Tournament
from server.table.for_a_club import Claim, Report

MOST_TABLES: Final = 64


def seat_all(draft: ClubDraft, *, fill: bool) -> None:
    club, contest = draft.club, draft.club.tournament
    free = [id for id in club.here if not (club.members[id].sitting_out or club.table_of(id))]
    if contest and contest.seated >= contest.seatings:
        _seat_the_final(draft, contest, free)
        return
    if len(free) < (1 if fill or club.rules.teams else 2):
        raise Refusal("too_few", "A seating needs two people who are free, or one and some bots.")
    if contest:
        draft.add(TournamentSet(structs.replace(contest, seated=contest.seated + 1)))
    for members in seating.seat(free, club.met, draft.context.rng):
        if club.rules.teams:
            members = seating.in_teams(members, club.partnered)
        _open(draft, members, dealt=True, fill=fill, tournament=contest.number if contest else 0)
        draft.add(Met(tuple(members), seating.partners(members) if club.rules.teams else ()))


def open_table(draft: ClubDraft, id: str) -> None:
    _check_free(draft.club, id)
    _open(draft, [id])


def take_seat(draft: ClubDraft, id: str, code: str) -> None:
    table = draft.club.tables.get(code)
    _check_free(draft.club, id)
    if not table or not table.honoured:
        raise Refusal("no_table", "That table has closed.")
    if not table.has_room:
        raise Refusal("table_full", "That table has no seat to take.")
    ticket = table.ticket + 1
    draft.add(
        TableSet(code, structs.replace(table, ticket=ticket, claims=table.claims | {id: ticket}))
    )


def claims(club: Club, table: ClubTable) -> list[Claim]:
    """A member who has left the club since is passed over."""
    members = ((club.members.get(id), ticket) for id, ticket in table.claims.items())
    return [Claim(ticket, who.player, who.name, who.face) for who, ticket in members if who]


def read_mail(draft: ClubDraft, mail: Sequence[tuple[int, Report]]) -> None:
    club = draft.club
    unread = [(number, report) for number, report in mail if number > club.mail_read]
    for _, report in unread:
        for code, table in club.tables.items():
            if table.id == report.table:
                _hear(draft, code, table, report)
    if unread:
        draft.add(MailRead(unread[-1][0]))
    for code, table in club.tables.items():  # a store deletes an unused table without a word
        if draft.now - table.heard_at > draft.context.timing.unused:
            draft.add(TableSet(code, None))


def _seat_the_final(draft: ClubDraft, contest: Tournament, free: list[str]) -> None:
    club = draft.club
    for table in club.tables.values():
        if table.tournament == contest.number and set(table.claims) & set(club.here):
            raise Refusal("still_playing", "The tournament's last matches are still being played.")
    best = [id for id in tournament.order(club, contest) if id in free][: tournament.FINALISTS]
    if len(best) < 2:
        raise Refusal("too_few", "A final needs two people who have played in the tournament.")
    if club.rules.teams and len(best) == tournament.FINALISTS:
        best[2:] = best[:1:-1]  # first and fourth, against second and third
    _open(draft, best, dealt=True, tournament=contest.number, final=True)


def _open(
    draft: ClubDraft,
    members: list[str],
    *,
    dealt: bool = False,
    fill: bool = False,
    tournament: int = 0,
    final: bool = False,
) -> None:
    tables, context = draft.club.tables, draft.context
    if len(tables) >= MOST_TABLES:
        raise Refusal("too_many_tables", f"A club can have {MOST_TABLES} tables at once.")
    number = next(n for n in count(1) if all(table.number != n for table in tables.values()))
    table = ClubTable(
        context.new_id(),
        number,
        dict.fromkeys(members, 1),
        draft.now,
        1,
        0,
        dealt,
        fill,
        tournament,
        final,
    )
    draft.add(TableSet(context.new_table_code(), table))


def _hear(draft: ClubDraft, code: str, table: ClubTable, report: Report) -> None:
    club = draft.club
    sitters = []
    for one in report.sitters:
        id = club.id_of(one.member or "")
        name = club.members[id].name if id else one.name
        if name:
            sitters.append(structs.replace(one, member=id, name=name))
    if report.over:
        draft.add(TableSet(code, None))
        sitters.sort(key=rank, reverse=True)
        _count(draft, table, PastMatch(draft.now, tuple(sitters), report.replays))
        return
    there = {one.member for one in sitters} | set(map(club.id_of, report.waiting))
    kept = {
        id: ticket for id, ticket in table.claims.items() if id in there or ticket > report.ticket
    }
    news = {"sitters": tuple(sitters), "round": report.round, "honoured": report.ticket}
    draft.add(TableSet(code, structs.replace(table, claims=kept, heard_at=draft.now, **news)))


def _count(draft: ClubDraft, table: ClubTable, match: PastMatch) -> None:
    club, sitters = draft.club, match.sitters
    winners = [one for one in sitters if one.won]
    if winners:
        draft.add(Counted(match))
        if not table.dealt:
            draft.add(Met(tuple(one.member for one in sitters if one.member)))
    elif any(one.left for one in sitters):  # in a tournament, whoever stayed has a walkover
        winners = [one for one in sitters if not one.left]
    if not winners or not club.tournament or club.tournament.number != table.tournament:
        return
    if not table.final:
        draft.add(TournamentSet(tournament.after(club.tournament, sitters)))
        return
    draft.add(TournamentSet(None))
    for one in winners:
        draft.add(
            Crowned(
                Champion(draft.now, one.name, club.members[one.member].face if one.member else None)
            )
        )


def _check_free(club: Club, id: str) -> None:
    if club.table_of(id):
        raise Refusal("already_seated", "You already have a seat at one of the club's tables.")
