"""What has truly happened: each log as its stored entries give it, and a tally kept beside them."""

from collections import Counter, defaultdict

from engine import scoring
from server.game.club.facts import Arranged, Crowned
from server.game.club.kind import CLUB_LOG, log_of
from server.game.roster.facts import RosterChanged
from server.game.table.facts import Left, MatchBegan, PlaceMoved, Scored
from server.game.table.log import TABLE_LOG
from tests.combined.earning import Moves
from tests.combined.tab import mark_in


class Ledger:
    def __init__(self, reached):
        self.tables, self.clubs = {}, {}  # those that are open, by the code of the log
        self.stats = {}  # by player, for those who have a profile
        self.club_matches = defaultdict(Counter)  # by club, then by member
        self.club_wins = defaultdict(Counter)
        self.rounds_played = Counter()  # with a move of their own, by player
        self.hosts = {}  # the id of each table's true host, by its code
        self._moves = defaultdict(Moves)  # by table
        self.unchecked = []  # every state of a table since the last check
        self.changes = []  # each of them, between the state before it and its facts
        self.entries, self.touched = [], set()  # likewise, and the players in their places
        self.marks = {}  # by player
        self.shared_marks = set()  # of names that went to someone else with a seat or membership
        self._reached = reached

    def mark_checked(self):
        self.unchecked, self.changes, self.entries, self.touched = [], [], [], set()

    def state(self, code):
        return self.tables.get(code) or self.clubs.get(code)

    def forget(self, code):
        self.touched.update(_names(self.state(code)))
        self.tables.pop(code, None)
        self.clubs.pop(code, None)

    def follow(self, code, stored):
        is_club = code.startswith(log_of(""))
        log, states = (CLUB_LOG, self.clubs) if is_club else (TABLE_LOG, self.tables)
        entry, before = log.decode(stored), states.get(code)
        states[code] = after = log.follow(before, entry)
        kinds = set(map(type, entry.facts))
        self.entries.append(stored)
        if (old := _names(before)).keys() != (new := _names(after)).keys() or {
            Arranged,
            RosterChanged,
        } & kinds:
            self.touched.update(old, new)
        if old.keys() - new.keys():
            taken = (name for player, name in new.items() if old.get(player) != name)
            given = {self.marks[player] for player in old.keys() - new.keys()}
            self.shared_marks |= set(map(mark_in, taken)) & given
        if Crowned in kinds and any(table.final for table in before.tables.values()):
            self._reached["a tournament's final"] += 1
        if not is_club:
            self._follow_table(code, before, after, entry.facts)
        if after.closed:
            self.forget(code)

    def _follow_table(self, code, before, after, facts):
        self.unchecked.append(after)
        host = self.hosts.get(code)
        for fact in facts:
            host = fact.new if type(fact) is PlaceMoved and fact.old == host else host
        heir = after.rightful_host or after.roster.host
        self.hosts[code] = host if host in after.roster.people else heir
        if not before:
            return
        self.changes.append((before, after, facts))
        moves = self._moves[after.id]
        if before.phase == "playing":
            self._tally_giving_up(before, moves, facts)
        moves.follow(before, facts)
        if before.phase == "playing" and Scored in map(type, facts):
            self._tally_round(after, moves)
        if before.in_match:
            self._tally_match(after, moves)

    def _tally_giving_up(self, before, moves, facts):
        seats = [fact.seat for fact in facts if type(fact) is Left and fact.why in ("left", "away")]
        for seat in seats + [before.host] * (MatchBegan in map(type, facts)):
            who, moved = before.who(seat), moves.round[before.seat(seat).who]["own"] > 0
            self._add(who.player, rounds=moved or not who.away)
            self.rounds_played[who.player] += moved
            moves.round.pop(before.seat(seat).who)

    def _tally_round(self, after, moves):
        if winners := scoring.winners(after.result):
            for seat, who in after.people.items():
                made = moves.round[after.seat(seat).who]
                sat_through = made["own"] or not (made["stand-in"] or who.away)
                if sat_through or seat in after.result.match_winners:
                    self._add(who.player, rounds=1, wins=seat in winners)
                self.rounds_played[who.player] += made["own"] > 0

    def _tally_match(self, table, moves):
        played_out = table.phase == "match_over"
        self._reached["a match's end"] += played_out
        if table.lost_to_outage or not moves.by_anyone:
            self._reached["a match that counts for nobody"] += played_out
            return
        result, winners = table.result if played_out else None, []
        if result and (result.time_up or result.winner is not None):  # a walkover is not a win
            for seat, who in table.people.items():
                if result.places[str(seat)] == 1 and moves.earned(table.seat(seat).who):
                    winners.append(who.player)
                    self._add(who.player, matches=not (table.daily or table.challenge))
        club = table.club_link and self.clubs.get(table.club_link.club)
        if club and (played_out or not table.people):
            self._reached["a club match's end"] += played_out
            theirs = {
                player: (made := moves.match[table.id_for(player)])["own"] >= made["stand-in"]
                for player, _ in table.departed
            }
            for seat, who in table.people.items():
                theirs[who.player] = seat not in result.stood_in
                made = moves.match[table.seat(seat).who]
                assert theirs[who.player] or not moves.earned(table.seat(seat).who)
                assert made["own"] >= made["stand-in"] or not theirs[who.player]
            players = [player for player, counts in theirs.items() if counts]
            for tally, some in ((self.club_matches, players), (self.club_wins, winners)):
                tally[club.id].update(
                    {club.id_of(p) or club.lenders.get(p) or club.suspended_id(p) for p in some}
                )

    def _add(self, player, **figures):
        if player in self.stats:
            self.stats[player].update(figures)


def _names(place):
    """Of those whom a table or a club holds, by player."""
    return {who.player: who.name for who in place.roster.people.values()} if place else {}
