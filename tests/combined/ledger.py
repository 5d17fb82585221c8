"""What has truly happened: each log as its stored entries give it, and a tally kept beside them."""

from collections import Counter, defaultdict

from engine import scoring
from server.game.club.facts import Arranged, Crowned
from server.game.club.kind import CLUB_LOG, log_of
from server.game.roster.facts import RosterChanged
from server.game.table.facts import Left, MatchBegan, Scored
from server.game.table.log import TABLE_LOG
from tests.combined.tab import mark_in


class Ledger:
    def __init__(self, reached):
        self.tables, self.clubs = {}, {}  # those that are open, by the code of the log
        self.stats = {}  # by player, for those who have a profile
        self.club_matches = defaultdict(Counter)  # by club, then by member
        self.unchecked = []  # every state of a table since the last check
        self.begun = []  # those of them in which a match had just been dealt
        self.entries, self.touched = [], set()  # likewise, and the players in their places
        self.marks = {}  # by player
        self.shared_marks = set()  # of names that went to someone else with a seat or membership
        self._reached = reached

    def mark_checked(self):
        self.unchecked, self.begun, self.entries, self.touched = [], [], [], set()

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
        if MatchBegan in kinds:
            self.begun.append(after)
        if Crowned in kinds and any(table.final for table in before.tables.values()):
            self._reached["a tournament's final"] += 1
        if not is_club:
            self.unchecked.append(after)
            if before and before.phase == "playing":
                self._tally_round(before, after, entry.facts, kinds)
            if before and before.in_match:
                self._tally_match(after)
        if after.closed:
            self.forget(code)

    def _tally_round(self, before, after, facts, kinds):
        for fact in facts:
            if (
                type(fact) is Left
                and fact.why in ("left", "away")
                and not before.who(fact.seat).expected
            ):
                self._add(before.who(fact.seat).player, rounds=1)
        if MatchBegan in kinds:
            self._add(before.who(before.host).player, rounds=1)
        if Scored in kinds and (winners := scoring.winners(after.result)):
            for seat, who in after.people.items():
                won = seat in winners
                if not who.expected:
                    self._add(who.player, rounds=1, wins=won)

    def _tally_match(self, table):
        played_out = table.phase == "match_over"
        self._reached["a match's end"] += played_out
        result = table.result if played_out else None
        if result and (result.time_up or result.winner is not None):  # a walkover is not a win
            for seat, who in table.people.items():
                self._add(who.player, matches=result.places[str(seat)] == 1 and not who.expected)
        club = table.club_link and self.clubs.get(table.club_link.club)
        if club and (played_out or not table.people):
            self._reached["a club match's end"] += played_out
            players = [who.player for who in table.people.values() if not who.expected]
            players += dict(table.departed)
            self.club_matches[club.id].update(
                {club.id_of(p) or club.lenders.get(p) or club.suspended_id(p) for p in players}
            )

    def _add(self, player, **figures):
        if player in self.stats:
            self.stats[player].update(figures)


def _names(place):
    """Of those whom a table or a club holds, by player."""
    return {who.player: who.name for who in place.roster.people.values()} if place else {}
