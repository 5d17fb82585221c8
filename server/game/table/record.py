"""What a finished round leaves behind: its replay, and what each person earned."""

import zlib
from typing import ClassVar, Final

import msgspec
from msgspec import Struct, field

from engine import facts as f
from engine import scoring, teams
from engine.bots import Level
from engine.round import Round
from engine.shuffle import commitment
from protocol.replay import FORMAT, VERSION, Player, Replay
from server.formats.document import Document, in_pool
from server.game.table.draft import Context, TableDraft
from server.game.table.facts import Hinted, Left, MatchBegan, Scored
from server.game.table.state import DealtIn, Effort, Table

QUICKEST_CARD_MS: Final = 500
OUTBOX: Final = "outbox"
REPLAYS: Final = "replays"


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How a round went for one person."""

    player: str
    name: str
    won: bool = False
    points: int = 0
    ranked: bool = True  # if not, it counts only in their own stats
    gave_up: bool = False
    won_match: bool = False
    hinted: bool = False
    stars: int | None = None  # on a step of the ladder


class StoredReplay(Document, frozen=True):
    """A replay file in the store, indexed by the players whom it names."""

    kind: ClassVar[str] = "replay"
    file: bytes  # compressed
    until: int
    source: str = ""
    seats: dict[str, int] = field(default_factory=dict)  # of each player, or alias, that it names

    def indexes(self) -> dict[str, int]:
        named = dict.fromkeys(map(self.naming, self.seats), 0)
        return in_pool(REPLAYS, self.source, self.until) | named

    @staticmethod
    def naming(key: str) -> str:
        return f"replays-naming:{key}"


class RoundRecord(Document, frozen=True):
    """A finished round, stored with its last entry. It waits in the outbox to be counted."""

    kind: ClassVar[str] = "round"
    id: str  # its replay's, if it has one
    at: int
    outcomes: tuple[Outcome, ...]
    between_people: bool = True
    played_out: bool = True  # if not, time ran out with no round to count, only the match
    took_ms: int = 0
    replay: StoredReplay | None = None
    source: str = ""
    day: str | None = None  # of a daily deal
    challenge: int | None = None
    against: tuple[Level, int] | None = None  # of a solo game: its bots' level, and how many sides

    def indexes(self) -> dict[str, int]:
        return {OUTBOX: self.at}


def records_of(draft: TableDraft) -> list[RoundRecord]:
    """The records that a decision leaves. It can both take someone out of a round and end it."""
    if not draft.before.in_match:
        return []
    return [record for record in (_giving_up(draft), _ending(draft)) if record]


def _ending(draft: TableDraft) -> RoundRecord | None:
    table, result, playing = draft.table, draft.table.result, draft.before.phase == "playing"
    if table.daily and type(hint := draft.facts[0]) is Hinted:  # this try may never be finished
        asker = tuple(Outcome(who.player, who.name, hinted=True) for who in table.people.values())
        id = f"{table.id}-hint-{hint.hint.step}"
        return RoundRecord(id, draft.now, asker, played_out=False, day=table.daily.day)
    if result and result.time_up and (not playing or result.winner is None):
        won = (who for seat, who in table.people.items() if seat in result.match_winners)
        outcomes = tuple(Outcome(who.player, who.name, won_match=True) for who in won)
        return RoundRecord(result.id, draft.now, outcomes, played_out=False, source=table.source)
    return (
        round_record(table, draft.context) if Scored in map(type, draft.facts) and playing else None
    )


def round_record(table: Table, context: Context) -> RoundRecord | None:
    """The record of the round that a table has just scored, if anyone won it."""
    round, result = table.round, table.result
    if not round or not result or not (winners := scoring.winners(result)):
        return None
    outcomes = tuple(
        Outcome(
            who.player,
            who.name,
            seat in winners,
            scoring.points_for(result, seat),
            context.leaderboard
            and not who.program
            and table.ranked
            and table.policy.ranked
            and _is_their_result(table.round_effort(seat), won=seat in winners),
            won_match=seat in result.match_winners and not table.policy.tried_until_won,
            hinted=table.hint is not None or bool(table.stand_in_moves[seat]),
            stars=result.stars,
        )
        for seat, who in table.people.items()
        if seat in result.match_winners or not _missed_the_round(table, seat)
    )
    kept = None
    if result.replay:
        file = zlib.compress(msgspec.json.encode(replay(table, round)), 1)
        kept = StoredReplay(file, table.at + context.timing.replay, table.source, _seats(table))
    return RoundRecord(
        result.replay or result.id,
        table.at,
        outcomes,
        _people_are_opposed(table) and not _too_fast_for_people(table, round, context),
        True,
        table.dealt_at and max(1, table.at - table.dealt_at),
        kept,
        table.source,
        table.daily.day if table.daily else None,
        table.challenge,
        _against(table),
    )


def _giving_up(draft: TableDraft) -> RoundRecord | None:
    """The record of a round that someone leaves or restarts: their loss, and nobody's win."""
    before, facts = draft.before, draft.facts
    if before.phase != "playing":
        return None
    quitters = [fact.seat for fact in facts if type(fact) is Left and fact.why in ("left", "away")]
    if MatchBegan in map(type, facts):
        quitters.append(before.host)
    ranked = draft.context.leaderboard and before.ranked and before.policy.ranked
    outcomes = tuple(
        Outcome(who.player, who.name, ranked=ranked and moved and not who.program, gave_up=True)
        for who, moved in ((before.who(n), before.own_moves[n] > 0) for n in quitters)
        if who.player and (moved or not who.away)
    )
    if not outcomes:
        return None
    id = f"{before.id}-{before.deals}-{quitters[0]}"
    against = _against(before) if any(before.own_moves) and not before.hint else None
    opposed = _people_are_opposed(before)
    return RoundRecord(id, draft.now, outcomes, opposed, source=before.source, against=against)


def _against(table: Table) -> tuple[Level, int] | None:
    """The level of a solo game's bots, if they all have one, and the number of sides."""
    levels = {seat.bot for seat in table.occupied.values() if seat.bot}
    if not table.policy.waits or table.policy.tried_until_won or len(levels) != 1:
        return None
    return levels.pop(), 2 if table.rules.teams else len(table.occupied)


def replay(table: Table, round: Round) -> Replay:
    """The replay of a finished round."""
    starts = [place for place, fact in enumerate(round.history) if type(fact) in f.ACTIONS]
    ends = [*starts[1:], len(round.history)]
    moves = tuple(round.history[start:end] for start, end in zip(starts, ends, strict=True))
    sealed = commitment(round.deal.seed)
    players = tuple(_player(table, one) if one else None for one in table.dealt_in)
    return Replay(FORMAT, VERSION, table.at, table.match.rounds, players, sealed, round.deal, moves)


def _player(table: Table, dealt_in: DealtIn) -> Player:
    who = table.shown(dealt_in.who)
    return Player(who.name, dealt_in.score, dealt_in.bot, who.face, who.program)


def _seats(table: Table) -> dict[str, int]:
    """The seat of each player whom the replay names, though they may have left since.

    Someone who was vouched for goes by the name of the player who was dealt in.
    """
    dealt = {seat: table.shown(one.who) for seat, one in enumerate(table.dealt_in) if one}
    heirs = {s: who for s, who in table.people.items() if s in dealt and who.name == dealt[s].name}
    return {who.player: seat for seat, who in (*dealt.items(), *heirs.items()) if who.player}


def _people_are_opposed(table: Table) -> bool:
    """Do two people play against each other, and not all of them on one device?

    Only those still seated count, or a friend could sit down and leave to make it so.
    """
    people = tuple(seat for seat, who in table.people.items() if not who.program)
    if len({table.who(seat).device or seat for seat in people}) < 2:
        return False
    return any(teams.opponents(table.rules, people, seat) for seat in people)


def _too_fast_for_people(table: Table, round: Round, context: Context) -> bool:
    """Was the round played faster than people can?

    Only the cards that people played count, because draws can be tapped out and bots are quick.
    """
    cards = sum(type(fact) is f.Play and fact.seat in table.people for fact in round.history)
    return table.at - table.dealt_at < cards * context.quickest_card_ms


def _is_their_result(effort: Effort, *, won: bool) -> bool:
    """Say whether a round counts for a person.

    A win takes most of the moves. A loss takes only one, or a stand-in would be a way out of it.
    """
    return effort.earns if won else effort.own > 0


def _missed_the_round(table: Table, seat: int) -> bool:
    """Did this person make no move in a round that went on without them?"""
    effort = table.round_effort(seat)
    return not effort.own and (effort.stand_in > 0 or table.who(seat).away)
