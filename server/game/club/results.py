"""What a club's tables tell it, and what their finished matches count for."""

from collections.abc import Sequence

from msgspec import structs

from protocol.club import PastMatch
from server.game.club import tournament
from server.game.club.draft import ClubDraft
from server.game.club.facts import Counted, MailRead, Met, TableSet, TournamentSet, rank
from server.game.club.state import ClubTable
from server.game.table.club_table import TableStatus


def read_mail(draft: ClubDraft, mail: Sequence[tuple[int, TableStatus]]) -> None:
    """Take in the statuses from the club's mailbox, each with its number there."""
    club = draft.club
    unread = [(number, status) for number, status in mail if number > club.mail_read]
    # A result that could not be read in its turn still counts, once: counting it closes its table.
    late = [pair for pair in mail if pair[0] <= club.mail_read and pair[1].over]
    for _, status in late + unread:
        for code, table in club.tables.items():
            if table.id == status.table:
                _hear(draft, code, table, status)
    if unread:
        draft.add(MailRead(unread[-1][0]))
    for code, table in club.tables.items():  # a store deletes an unused table without a word
        if draft.now - table.heard_at > draft.context.timing.unused:
            draft.add(TableSet(code, None))


def _hear(draft: ClubDraft, code: str, table: ClubTable, status: TableStatus) -> None:
    club, sitters = draft.club, []
    for one in status.sitters:
        player = one.member or ""
        id = club.id_of(player) or club.lenders.get(player) or club.suspended_id(player)
        sitters.append(structs.replace(one, member=id))
    if status.over:
        draft.add(TableSet(code, None))
        sitters.sort(key=rank, reverse=True)
        _count(draft, table, PastMatch(draft.now, tuple(sitters), status.replays))
        return
    there = {one.member for one in sitters} | set(map(club.id_of, status.waiting))
    heard = structs.replace(
        table,
        claims={id: n for id, n in table.claims.items() if id in there or n > status.ticket},
        leavers=tuple(one for one in table.leavers if one.ticket > status.ticket),
        sitters=tuple(sitters),
        round=status.round,
        confirmed=status.ticket,
        heard_at=status.at or draft.now,
        ends_at=status.ends_at,
        last_deal=status.last_deal,
    )
    draft.add(TableSet(code, heard))


def _count(draft: ClubDraft, table: ClubTable, match: PastMatch) -> None:
    contest, sitters = draft.club.tournament, match.sitters
    played = any(one.place or one.won or one.left for one in sitters) and any(
        not one.bot for one in sitters
    )
    if played:
        draft.add(Counted(match))
    if played and not table.dealt:
        draft.add(Met(tuple(one.member for one in sitters if one.member)))
    if not contest or contest.number != table.tournament:
        return
    finished = any(one.played and one.member in draft.club.members for one in sitters)
    if table.final and played and finished:
        tournament.end_with_final(draft, sitters)
    else:
        contest = tournament.after(contest, sitters) if played and not table.final else contest
        next_at = draft.now + tournament.pause(contest, draft.now)
        draft.add(TournamentSet(structs.replace(contest, next_at=next_at)))
