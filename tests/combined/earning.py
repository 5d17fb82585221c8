"""A result belongs to whoever played for it. Moves are counted here, apart from the server."""

from collections import Counter, defaultdict

from engine import facts as round_facts
from server.game.table import facts as f

_CHOSEN = (round_facts.Play, round_facts.Draw, round_facts.Keep, round_facts.Challenge)


class Moves:
    """Who has made the moves of one table's match, by the id of the person whose hand it was."""

    def __init__(self):
        self.match, self.round = defaultdict(Counter), defaultdict(Counter)

    def follow(self, before, facts):
        by = "own"
        for fact in facts:
            if type(fact) is f.MatchBegan:
                self.match.clear()
            elif type(fact) is f.Dealt:
                self.round.clear()
            elif type(fact) is f.PlaceMoved:
                for counts in (self.match, self.round):
                    counts[fact.new] = counts.pop(fact.old, Counter())
            elif type(fact) is f.StandInMoved:
                by = "stand-in"
            elif type(fact) is f.Acted and isinstance(move := fact.facts[0], _CHOSEN):
                seat = before.seat(move.seat)
                for counts in (self.match, self.round):
                    counts[seat.who][by] += not seat.bot

    def earned(self, id):
        return self.match[id]["own"] >= max(1, self.match[id]["stand-in"])

    @property
    def by_anyone(self):
        return any(one["own"] for one in self.match.values())


def a_result_belongs_to_whoever_played_for_it(world):
    """The ledger's tallies hold matches won, and a club's standings, to the same count."""
    ledger = world.ledger
    for club in ledger.clubs.values():
        played = ledger.club_matches[club.id]
        entrants = club.tournament.entrants if club.tournament else ()
        for id in {*entrants, *(crown.who for crown in club.champions)} & club.members.keys():
            assert played[id], (id, club)
        for id, row in club.standings.items():
            assert row.wins <= ledger.club_wins[club.id][id], (id, club)
    for player, record in world.records.items():
        for score in record.scores.values():
            assert score[0] + score[1] <= ledger.rounds_played[player], (player, score)
