"""A club's log, held against the logs of its tables and what their players saw."""

from collections import Counter

from protocol.view import Result
from server.game.club.facts import TableSet, TournamentOver
from server.game.club.kind import CLUB_LOG, log_of
from server.game.club.state import Club, ClubTable, Tournament
from server.game.table.state import Table
from server.game.table.views import result_view
from tools.faults.logs import Logs


class ClubLedger:
    def __init__(self, logs: Logs, code: str) -> None:
        self.problems: list[str] = []
        self.counts: Counter[str] = Counter()
        self.seen: list[tuple[str, Result]] = []  # by the table's code
        self._logs, self._code = logs, log_of(code)
        self._club: Club | None = None
        self._entries: set[bytes] = set()
        self._tables: dict[str, ClubTable] = {}
        self._ended: dict[str, list[Table]] = {}
        self._tournaments: list[tuple[int, Tournament]] = []  # with when each ended

    async def catch_up(self) -> Club:
        """Call it often: old entries and finished tables are not kept for ever."""
        stored = await self._logs.read(self._code)
        for entry in [CLUB_LOG.decode(one) for one in stored if one not in self._entries]:
            self._club = CLUB_LOG.follow(self._club, entry)
            self._tables |= self._club.tables
            for fact in entry.facts:
                if isinstance(fact, TableSet) and fact.table:
                    self._tables[fact.code] = fact.table
                elif isinstance(fact, TournamentOver):
                    self._tournaments.append((entry.at, fact.tournament))
        self._entries = set(stored)
        assert self._club
        for code in self._tables.keys() - self._club.tables.keys() - self._ended.keys():
            self._ended[code] = await self._logs.endings(code)
        return self._club

    def audit(self) -> None:
        """Once the club has no table and no tournament."""
        club = self._club
        assert club
        for code, endings in self._ended.items():
            if len(endings) != 1:
                self.problems.append(f"the club's table {code} ended {len(endings)} times")
                return
            result = endings[0].result
            assert result
            self.counts.update(club_matches=1, club_matches_out_of_time=result.time_up)
        for code, seen in self.seen:
            if code in self._ended and seen != result_view(self._ended[code][0]):
                self.problems.append(f"the result seen at {code} is not the one stored")
        standings = {id: (row.matches, row.wins, row.points) for id, row in club.standings.items()}
        if standings != (earned := self._earned(club, list(self._ended))):
            self.problems.append(f"the club has {standings}, but its members earned {earned}")
        numbers = [contest.number for _, contest in self._tournaments]
        if len(set(numbers)) < len(numbers) or max(numbers, default=0) != club.tournaments:
            self.problems.append(f"of {club.tournaments} tournaments, these ended: {numbers}")
        crowned = [id for _, contest in self._tournaments for id in contest.champions]
        if crowned != [crown.who for crown in club.champions]:
            self.problems.append(f"{crowned} won, but the champions are {club.champions}")
        for at, contest in self._tournaments:
            self._audit_tournament(club, contest)
            self.counts.update(
                tournaments=1,
                tournaments_with_a_champion=bool(contest.champions),
                tournaments_on_time=at <= (contest.ends_at or at),
            )

    def _audit_tournament(self, club: Club, contest: Tournament) -> None:
        own = {code: t for code, t in self._tables.items() if t.tournament == contest.number}
        earned = self._earned(club, [code for code in own if not own[code].final])
        entrants = {id: (one.wins, one.score) for id, one in contest.entrants.items()}
        if entrants != {id: row[1:] for id, row in earned.items()}:
            self.problems.append(f"a tournament has {entrants}, but its entrants earned {earned}")
        if any(row[0] > contest.seatings for row in earned.values()):
            self.problems.append(f"{contest.seatings} seatings gave more matches: {earned}")
        finals = [self._ended[code][0] for code in own if own[code].final]
        played = [places for table in finals if (places := _places(club, table))]
        self.counts["finals"] += len(played)
        # With no final, the standings decide.
        points = {id: -one.points for id, one in contest.entrants.items()}
        places = played[0] if played else points
        best = {id for id in places if places[id] == min(places.values())}
        champions = set(contest.champions)
        right = champions == best if played else champions <= best and any(champions) == any(best)
        if len(played) > 1 or not right:
            self.problems.append(f"{champions} won, after the finals {played} and {points}")

    def _earned(self, club: Club, codes: list[str]) -> dict[str, tuple[int, int, int]]:
        """Matches, wins and points. A match that someone did not play for is not theirs."""
        earned: dict[str, tuple[int, int, int]] = {}
        for table in (self._ended[code][0] for code in codes):
            assert table.result
            if not table.result.places:  # it counts for nobody
                continue
            rows = {player: (False, score) for player, score in table.departed}
            for seat, who in table.people.items():
                if seat not in table.result.stood_in:
                    rows[who.player] = seat in table.result.match_winners, table.match.scores[seat]
            for player, (won, score) in rows.items():
                matches, wins, points = earned.get(id := club.id_of(player) or "", (0, 0, 0))
                earned[id] = (matches + 1, wins + won, points + score)
        return earned


def _places(club: Club, table: Table) -> dict[str, int]:
    """Give the places of the finalists who made their own moves. Nobody else can win the title."""
    assert table.result
    places = table.result.places or {}
    return {
        club.id_of(who.player) or "": places[str(seat)]
        for seat, who in table.people.items()
        if places and table.effort(table.seat(seat).who).earns
    }
