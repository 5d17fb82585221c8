"""What each viewer of a club is told. No card ever reaches a club."""

from collections.abc import Callable, Collection, Sequence

from msgspec import structs
from msgspec.structs import asdict

from protocol import VERSION
from protocol.club import (
    Champion,
    ClubView,
    MemberView,
    NextGameView,
    OwnClubView,
    Sitter,
    Standing,
    TableView,
    TournamentView,
)
from protocol.diff import Fields
from protocol.messages import ClubWelcome
from server.game.club import hosts, members, seating, tournament, vouching
from server.game.club.draft import ClubContext
from server.game.club.passes import pass_of
from server.game.club.permissions import PERMISSIONS, situation
from server.game.club.state import EVENING_MS, Club, Crown, Tournament
from server.game.roster import chat, older
from server.game.roster import vouching as requests
from server.game.roster.names import unnumbered
from server.game.table.draft import Timing


class ClubViews:
    """A club's views, in the form that an audience asks for them."""

    def __init__(self, context: ClubContext) -> None:
        self._context = context

    def public(self, club: Club) -> ClubView:
        """What everyone sees. A table, or a seat, is shown only once the table says it is ready."""
        timing = self._context.timing
        ready = {code: table for code, table in club.tables.items() if table.confirmed}
        seated = {
            id: code
            for code, table in ready.items()
            for id, ticket in table.claims.items()
            if ticket <= table.confirmed
        }
        return ClubView(
            title=club.title,
            code=club.code,
            host=club.host,
            rules=club.rules,
            members={
                id: MemberView(
                    name=who.name,
                    face=who.face,
                    here=bool(who.nodes),
                    table=seated.get(id),
                    sitting_out=club.membership(id).sitting_out,
                    cohost=who.cohost,
                    time=who.time,
                    program=who.program,
                    seated_until=seating.seated_until(club, id, timing),
                )
                for id, who in club.members.items()
            },
            standings=_of_members(club, club.standings),
            tonight=_of_members(club, club.tonight),
            tonight_until=club.last_match_at + EVENING_MS,
            tables={
                code: TableView(
                    table.number,
                    _named(club, table.sitters),
                    table.round,
                    table.has_room,
                    table.final,
                    table.ends_at,
                )
                for code, table in ready.items()
            },
            locked=club.roster.locked,
            tournament=_tournament(club, club.tournament, timing),
            last_tournament=_tournament(club, club.last_tournament, timing),
            next_game=_next_game(club),
            champions=tuple(_champion(club, crown) for crown in club.champions),
            recent={
                n: structs.replace(past, sitters=_named(club, past.sitters))
                for n, past in club.recent.items()
            }
            or None,
            chat=chat.lines(club.roster),
            requests=requests.shown(club),
            call_ms=timing.call,
            screens=len(club.roster.screens),
        )

    def own(self, club: Club, player: str) -> OwnClubView:
        id = club.id_of(player)
        if not id:
            return OwnClubView()
        beaten = club.ahead.get(id, {})
        records = (
            (other, (beaten.get(other, 0), club.ahead.get(other, {}).get(id, 0)))
            for other in club.members
        )
        rivals = {other: record for other, record in records if any(record)}
        may = PERMISSIONS.granted(situation(club, id, self._context))
        who = club.members[id]
        own = OwnClubView(
            you=id,
            rivals=rivals or None,
            may_host=club.hosts_have_vanished,
            may=may,
            read_until=club.read_until(id),
            silenced=club.membership(id).silenced,
            to_answer=vouching.to_answer(club, id),
            claim=vouching.claim(club, id),
            taken_back_at=who.taken_back_at,
            file_pass=pass_of(club, player),
        )
        if not club.is_host(id):
            return own
        timed = seating.timed_tournament_can_begin(club, self._context.timing)
        return structs.replace(
            own,
            protected=hosts.protected_from(club, id),
            removed={id: name for id, (_, name) in members.removed(club).items()} or None,
            suggested_seatings=tournament.suggested_seatings(len(club.roster.here))
            if timed
            else None,
            match_minutes=tournament.match_minutes() if timed else None,
        )

    def after(
        self, before: Club, after: Club, facts: Sequence[object], last: ClubView
    ) -> tuple[Fields, Callable[[str, OwnClubView], Fields]]:
        same = self._unaffected(before, after)
        public = asdict(self.public(after))
        return public, lambda who, _: {} if who in same else asdict(self.own(after, who))

    def _unaffected(self, before: Club, after: Club) -> Collection[str | None]:
        """The players whose own part of the view cannot have changed. It only saves work."""
        if before.roster.requests or after.roster.requests:
            return ()  # who must answer depends on who is here
        if (before.code, before.roster.generations) != (after.code, after.roster.generations):
            return ()  # passes have changed
        was, now = (
            (c.ahead, c.tables, c.hosts_have_vanished, c.suspended, bool(c.next_game))
            for c in (before, after)
        )
        plain = (
            id
            for id in after.members
            if before.members.get(id) == after.members[id]
            and before.membership(id) == after.membership(id)
            and not before.is_host(id)
            and not unnumbered(after.members[id].name)  # their `claim` depends on who is here
        )
        return {after.members[id].player for id in plain if was == now and not after.is_host(id)}

    def events(self, club: Club, facts: Sequence[object]) -> tuple[()]:
        return ()

    def welcome(
        self, code: str, token: str, now: int, view: ClubView, site: str | None
    ) -> ClubWelcome:
        return ClubWelcome(
            VERSION, view.code, token, now, view, site and f"{site}?club={view.code}"
        )


def _named(club: Club, sitters: tuple[Sitter, ...]) -> tuple[Sitter, ...]:
    """The sitters, each with their present name."""
    return tuple(
        one
        if one.bot
        else structs.replace(
            one, name=club.roster.shown(one.member or "").name, member=older.real_id(one.member)
        )
        for one in sitters
    )


def _champion(club: Club, crown: Crown) -> Champion:
    who = club.roster.shown(crown.who)
    return Champion(crown.at, who.name, who.face, older.real_id(crown.who))


def _next_game(club: Club) -> NextGameView | None:
    if not (game := club.next_game):
        return None
    yes, no = (tuple(id for id in club.members if game.answers.get(id) is a) for a in (True, False))
    return NextGameView(game.at, yes, no, game.weekly, game.zone)


def _tournament(club: Club, contest: Tournament | None, timing: Timing) -> TournamentView | None:
    if not contest:
        return None
    order, running = tuple(tournament.order(club, contest)), contest is club.tournament
    free = seating.free_members(club, timing) if running and club.final_is_next else ()
    return TournamentView(
        contest.seatings,
        contest.seated,
        {id: contest.entrants[id] for id in order},
        order,
        contest.ends_at if running else None,
        seating.next_due(club) if running else None,
        tuple(id for id in contest.champions if id in club.members),
        finalists=tuple(tournament.finalists(club, contest, free)) if free else (),
        podium_ms=tournament.podium(contest, club.at) if running and contest.ends_at else 0,
        in_final=tuple(id for id in _in_final(club, contest, free) if id in club.members),
        ranking={} if running else tournament.ranking(club, contest),
    )


def _in_final(club: Club, contest: Tournament, free: Collection[str]) -> Collection[str]:
    """List who played the final, or is playing it, or else who would as things stand."""
    if contest is not club.tournament:
        return contest.final_places
    for table in club.tables.values():
        if table.final and table.tournament == contest.number:
            return table.claims
    if not free or tournament.is_in_play(club):  # those who are in a match will be free by then
        free = [id for id in club.members if not club.membership(id).sitting_out]
    return tournament.finalists(club, contest, free)


def _of_members(club: Club, standings: dict[str, Standing]) -> dict[str, Standing]:
    hidden = club.suspended
    return {id: row for id, row in standings.items() if id not in hidden} if hidden else standings
