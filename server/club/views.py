"""What each viewer of a club is told. No card ever reaches a club."""

from collections.abc import Collection, Sequence

from protocol import VERSION
from protocol.club import ClubView, MemberView, OwnClubView, TableView, TournamentView
from protocol.messages import ClubWelcome, Farewell
from protocol.view import split_rules
from server.club import tournament
from server.club.facts import Arranged, Fact, MemberGone
from server.club.state import EVENING_MS, Club
from server.table.draft import Timing


class ClubViews:
    def __init__(self, timing: Timing) -> None:
        self._timing = timing

    def public(self, club: Club) -> ClubView:
        """A table, or a seat at it, is shown only once the table has said that it is ready."""
        ready = {code: table for code, table in club.tables.items() if table.honoured}
        seated = {
            id: code
            for code, table in ready.items()
            for id, ticket in table.claims.items()
            if ticket <= table.honoured
        }
        contest = club.tournament
        return ClubView(
            title=club.title,
            code=club.code,
            host=club.host,
            rules=club.rules,
            members={
                id: MemberView(
                    who.name, who.face, bool(who.nodes), seated.get(id), who.sitting_out, who.cohost
                )
                for id, who in club.members.items()
            },
            standings=club.standings,
            tonight=club.tonight,
            tonight_until=club.last_match_at + EVENING_MS,
            tables={
                code: TableView(
                    table.number, table.sitters, table.round, table.has_room, table.final
                )
                for code, table in ready.items()
            },
            locked=club.locked,
            tournament=TournamentView(
                contest.seatings,
                contest.seated,
                contest.entrants,
                tuple(tournament.order(club, contest)),
            )
            if contest
            else None,
            champions=club.champions,
            recent=club.recent or None,
            chat=club.chat,
            call_ms=self._timing.call,
            more_rules=split_rules(club.rules)[1],
        )

    def own(self, club: Club, player: str) -> OwnClubView:
        id = club.id_of(player)
        if not id:
            return OwnClubView()
        beaten = club.ahead.get(id, {})
        records = (
            (other, (beaten.get(other, 0), club.ahead.get(other, {}).get(id, 0)))
            for other in club.met.get(id, ())
        )
        rivals = {other: record for other, record in records if any(record)}
        return OwnClubView(id, rivals or None, club.hosts_have_vanished)

    def unaffected(self, before: Club, after: Club) -> Collection[str | None]:
        same = (
            before.ahead is after.ahead and before.hosts_have_vanished == after.hosts_have_vanished
        )
        return {who.player for who in after.members.values()} if same else ()

    def events(self, facts: Sequence[Fact]) -> tuple[()]:
        return ()

    def welcome(
        self, code: str, token: str, now: int, view: ClubView, site: str | None
    ) -> ClubWelcome:
        return ClubWelcome(
            VERSION, view.code, token, now, view, site and f"{site}?club={view.code}"
        )

    def same_people(self, before: Club, after: Club) -> bool:
        return before.members is after.members and before.screens is after.screens

    def shown_as_away(self, club: Club, players: Collection[str], node: str) -> bool:
        return any(who.player in players and node not in who.nodes for who in club.members.values())

    def farewell(self, club: Club, facts: Sequence[Fact], player: str) -> Farewell | None:
        for fact in facts:
            if type(fact) is MemberGone and fact.player == player:
                return "removed" if fact.removed else "left"
            if type(fact) is Arranged and fact.door:
                return "removed"
        return "removed" if player in club.banned else None
