"""What a finished round leaves behind: its replay, and what each person earned."""

import zlib
from collections.abc import Sequence
from typing import Final

import msgspec
from msgspec import Struct

from engine import facts as f
from engine import scoring, teams
from engine.round import Round
from engine.rules import version_for
from engine.shuffle import commitment
from protocol.player import RecentRound
from protocol.replay import FORMAT, Replay
from server.table.facts import Fact, Left, MatchBegan
from server.table.state import Table

_CHOSEN_MOVES: Final = f.MOVES - {f.TimeOut}


class Credit(Struct, frozen=True, array_like=True):
    player: str
    name: str
    won: bool
    points: int


class Played(Struct, frozen=True, array_like=True):
    """For a person's own stats, in which unranked rounds count too."""

    player: str
    won: bool
    points: int
    final: bool


class RoundRecord(Struct, frozen=True):
    credits: tuple[Credit, ...]
    replay_id: str | None
    replay: bytes  # the file, compressed
    keep_until: int
    between_people: bool = True
    played: tuple[Played, ...] = ()
    took_ms: int = 0

    def as_recent(self, played: Played, at: int) -> RecentRound | None:
        if not self.replay_id:
            return None
        return RecentRound(self.replay_id, at, self.keep_until, played.won, played.points)


def round_record(table: Table, keep_ms: int) -> RoundRecord | None:
    """For a table that has just scored a round."""
    round, result = table.round, table.result
    if not round or not result or not scoring.winners(result):
        return None
    winners = scoring.winners(result)
    credits = tuple(
        Credit(who.player, who.name, seat in winners, scoring.points_for(result, seat))
        for seat, who in table.people.items()
        if who.player
        and table.ranked
        and (seat not in winners or _mostly_played_by_its_person(table, round, seat))
    )
    played = tuple(
        Played(who.player, seat in winners, scoring.points_for(result, seat), result.final)
        for seat, who in table.people.items()
        if who.player
    )
    file = zlib.compress(msgspec.json.encode(replay(table, round)), 1) if result.replay else b""
    took_ms = table.dealt_at and max(1, table.at - table.dealt_at)
    among_people = _people_are_opposed(table)
    return RoundRecord(
        credits, result.replay, file, table.at + keep_ms, among_people, played, took_ms
    )


def giving_up(before: Table, facts: Sequence[Fact]) -> RoundRecord | None:
    """A round that someone leaves, or gives up for a new match, is their loss and nobody's win."""
    quitters = [fact.seat for fact in facts if type(fact) is Left and fact.why in ("left", "away")]
    if MatchBegan in map(type, facts):
        quitters.append(before.host)
    losers = [(who.player, who.name) for who in map(before.who, quitters) if who.player]
    if not losers:
        return None
    credits = tuple(Credit(player, name, False, 0) for player, name in losers if before.ranked)
    played = tuple(Played(player, False, 0, False) for player, _ in losers)
    return RoundRecord(credits, None, b"", 0, _people_are_opposed(before), played)


def replay(table: Table, round: Round) -> Replay:
    starts = [place for place, fact in enumerate(round.history) if type(fact) in f.ACTIONS]
    ends = [*starts[1:], len(round.history)]
    moves = tuple(round.history[start:end] for start, end in zip(starts, ends, strict=True))
    version, sealed = version_for(round.rules), commitment(round.deal.seed)
    return Replay(
        FORMAT, version, table.at, table.match.rounds, table.dealt_in, sealed, round.deal, moves
    )


def _people_are_opposed(table: Table) -> bool:
    """Only those still seated count, or a friend could sit down and leave to make it so."""
    people = tuple(table.people)
    return any(teams.opponents(table.rules, people, seat) for seat in people)


def _mostly_played_by_its_person(table: Table, round: Round, seat: int) -> bool:
    by_stand_in = table.stand_in_moves[seat]
    if not by_stand_in:
        return True
    moves = sum(type(fact) in _CHOSEN_MOVES and fact.seat == seat for fact in round.history)  # type: ignore[union-attr]
    return 2 * by_stand_in <= moves
