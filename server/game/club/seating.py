"""Seating everyone: when a host asks, or when a timed tournament's next matches are due."""

from collections.abc import Sequence
from itertools import islice
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from engine.seats import SEATS
from server.game.club import gathering, grouping, parties, tables, tournament
from server.game.club.draft import ClubDraft
from server.game.club.facts import Met, Notified, SeatedLately, TournamentSet
from server.game.club.state import EVENING_MS, Club, Tournament
from server.game.roster import presence
from server.game.table.draft import Timing

_TABLES_REMEMBERED: Final = 160
_SHORTEST_MATCH_MS: Final = 1000
_RETRY_MS: Final = 1000


def free_members(club: Club, timing: Timing) -> list[str]:
    """Those whom a seating would seat. A table that has not begun keeps nobody out of one."""
    busy = {id for table in club.tables.values() if table.begun for id in table.claims}
    leavers = {one.player for t in club.tables.values() if t.begun for one in t.leavers}
    free = [
        id
        for id, who in club.members.items()
        if (who.nodes or seated_until(club, id, timing))
        and not (club.membership(id).sitting_out or id in busy or who.player in leavers)
    ]
    return free if any(club.members[id].nodes for id in free) else []


def seated_until(club: Club, id: str, timing: Timing) -> int | None:
    """Until when seatings include this member, if they have only just dropped out of sight."""
    who = club.members[id]
    until = who.seen + timing.away
    return until if who.away and not who.excused and until > club.at else None


def anyone_still_playing(club: Club) -> bool:
    """Must a tournament's next seating wait? It does, so that everyone gets as many matches."""
    return _anyone_in_a_match(club) or tournament.is_in_play(club)


def _anyone_in_a_match(club: Club) -> bool:
    wanted = {id for id in club.roster.here if not club.membership(id).sitting_out}
    return any(table.begun and wanted & table.claims.keys() for table in club.tables.values())


def timed_tournament_can_begin(club: Club, timing: Timing) -> bool:
    """A timed tournament deals as it begins, so someone must be free and nobody in a match."""
    return not _anyone_in_a_match(club) and bool(free_members(club, timing))


def set_tournament(draft: ClubDraft, seatings: int, seconds: int | None) -> None:
    club = draft.club
    ends_at = draft.now + seconds * 1000 if seconds else None
    draft.add(
        TournamentSet(
            Tournament(club.tournaments + 1, seatings, ends_at=ends_at) if seatings else None
        )
    )
    if seatings:
        draft.add(SeatedLately(()))
    if seatings and seconds:
        if _anyone_in_a_match(club):
            raise Refusal("still_playing", "Some people are still in a match. Finish it first.")
        seat_all(draft, fill=len(free_members(club, draft.context.timing)) == 1)


def next_due(club: Club) -> int | None:
    contest = club.tournament
    return (
        contest.next_at if contest and contest.ends_at and not tournament.is_in_play(club) else None
    )


def go_on(draft: ClubDraft) -> None:
    """Take a timed tournament's next step. It waits for people only while its time lasts."""
    club, contest = draft.club, draft.club.tournament
    assert contest
    free = free_members(club, draft.context.timing)
    if tournament.share(contest, draft.now) < _SHORTEST_MATCH_MS:
        if club.final_is_next:
            tournament.crown(draft, tournament.order(club, contest)[:1])
        else:
            draft.add(TournamentSet(structs.replace(contest, seatings=contest.seatings - 1)))
    elif free:
        seat_all(draft, fill=len(free) == 1)
    else:
        draft.add(TournamentSet(structs.replace(contest, next_at=draft.now + _RETRY_MS)))


def seat_all(
    draft: ClubDraft,
    *,
    fill: bool,
    without_absent: bool = False,
    by_hand: Sequence[Sequence[str]] = (),
) -> None:
    """Seat everyone who is free, or the finalists if a tournament's final is next."""
    club, contest = draft.club, draft.club.tournament
    free = free_members(club, draft.context.timing)
    if without_absent:
        presence.excuse(draft, free)
        free = free_members(club, draft.context.timing)
    _check_arrangement(club, by_hand, free)
    if contest and club.final_is_next:
        _seat_the_final(draft, contest, free)
    elif len(free) < (1 if fill or club.rules.teams else 2):
        raise Refusal("too_few", "A seating needs two people who are free, or one and some bots.")
    else:
        seat(draft, free, fill=fill, by_hand=by_hand)


def _check_arrangement(club: Club, tables: Sequence[Sequence[str]], free: list[str]) -> None:
    named = [id for table in tables for id in table]
    if named and club.final_is_next:
        raise Refusal("not_allowed", "The standings decide who plays the final.")
    if len(set(named)) < len(named):
        raise Refusal("already_seated", "Someone is named twice in that seating.")
    if not set(named) <= set(free):
        raise Refusal("not_here", "Someone in that seating is away, playing or sitting out.")


def seat(
    draft: ClubDraft, members: list[str], *, fill: bool, by_hand: Sequence[Sequence[str]] = ()
) -> None:
    """Share these members out among new tables, and deal. The tables in `by_hand` stay as given."""
    club, contest = draft.club, draft.club.tournament
    lately = club.seated_lately if contest or draft.now - club.seated_at < EVENING_MS else ()
    named = {id for table in by_hand for id in table}
    rest = [id for id in members if id not in named]
    together, rng = parties.of({id: club.members[id].device for id in rest}), draft.context.rng
    if len(together) < len(rest):
        groups = parties.seat(together, lately, club.met, rng)
    else:
        groups = grouping.seat(rest, lately, club.met, rng) if rest else []
    _share_out_the_present(club, groups, alone={party[0] for party in together if len(party) == 1})
    if club.rules.teams:
        groups = [grouping.in_teams(group, club.partnered) for group in groups]
    # Stand-ins alone would play for nobody, and the next seating would wait for them.
    groups = [group for group in (*map(list, by_hand), *groups) if _at_hand(club, group)]
    for group in groups:
        _deal(draft, group, fill=fill or len(group) == 1)
        draft.add(Met(tuple(group), grouping.partners(group) if club.rules.teams else ()))
    draft.add(SeatedLately((*lately, *map(tuple, groups))[-_TABLES_REMEMBERED:]))
    if contest:
        draft.add(TournamentSet(structs.replace(contest, seated=contest.seated + 1)))


def _at_hand(club: Club, group: list[str]) -> list[str]:
    return [id for id in group if club.members[id].at_hand]


def _share_out_the_present(club: Club, groups: list[list[str]], alone: set[str]) -> None:
    """Give each table someone who is here, if another can spare one who is `alone` on a device."""
    for asleep in (group for group in groups if not _at_hand(club, group)):
        spare = (
            (other, id)
            for other in groups
            if len(present := _at_hand(club, other)) > 1
            for id in present
            if id in alone
        )
        for other, id in islice(spare, 1):
            if sleeper := next((one for one in asleep if one in alone), None):
                asleep[asleep.index(sleeper)], other[other.index(id)] = id, sleeper
            elif len(asleep) < len(SEATS) and len(other) > 2:
                asleep.append(other.pop(other.index(id)))


def _seat_the_final(draft: ClubDraft, contest: Tournament, free: list[str]) -> None:
    best = tournament.finalists(draft.club, contest, free)
    if len(best) < 2:  # with nobody to play a final, the standings decide
        tournament.crown(draft, tournament.order(draft.club, contest)[:1])
        return
    if draft.club.rules.teams and len(best) == tournament.FINALISTS:
        best[2:] = best[:1:-1]  # first and fourth, against second and third
    _deal(draft, best, final=True)
    draft.add(TournamentSet(structs.replace(contest, next_at=draft.now + _RETRY_MS)))


def _deal(draft: ClubDraft, members: list[str], *, fill: bool = False, final: bool = False) -> None:
    contest, now, ends_at = draft.club.tournament, draft.now, None
    if contest and contest.ends_at:
        ends_at = (
            now + tournament.share(contest, now) - (0 if final else tournament.pause(contest, now))
        )
    for id in members:
        tables.release(draft, id, removed=False)
    if unaware := gathering.to_tell(draft.club, members):
        draft.add(Notified("seated", unaware))
    number = contest.number if contest else 0
    tables.open_table(
        draft, members, dealt=True, fill=fill, tournament=number, final=final, ends_at=ends_at
    )
