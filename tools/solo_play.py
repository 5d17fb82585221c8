"""A scripted person plays alone against bots, through the table's own code, on a fake clock."""

from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple

from msgspec import structs

from engine import calls, options
from engine import facts as round_facts
from engine.bots import FORGETS, NOTICES, STRATEGIES, Level, jumps_in
from engine.round import Round
from engine.rules import Rules
from engine.sight import sight
from protocol import commands as c
from server.game.table import commands, deadlines, play, solo
from server.game.table.draft import Context, TableDraft, Timing
from server.game.table.state import Table

_SEAT: Final = 0
_REACTION_MS: Final = 850  # to catch or to jump in
_USUAL_TIMING: Final = Timing()


class Person(NamedTuple):
    """They choose moves, forget calls and notice chances as a bot of this level does."""

    level: Level
    thinking_ms: int = 2_000
    hurries: bool = False


class Played(NamedTuple):
    own_ms: int  # on the person's turns
    waiting_ms: int  # on the bots' turns


def match(
    person: Person,
    bots: Sequence[Level],
    rules: Rules,
    seed: int,
    timing: Timing = _USUAL_TIMING,
    before_start: Sequence[c.Command] = (),
) -> Played:
    """Time spent on the results between rounds is not counted."""
    seeds, rng = Random(f"deals {seed}"), Random(f"person {seed}")
    context = Context(timing, Random(seed), lambda: f"{seeds.getrandbits(256):064x}")
    draft = TableDraft(Table(str(seed), rules), 0, context)
    commands.create(draft, "Ana", "node", c.Create("Ana", "", bots=tuple(bots)))
    for command in before_start:
        commands.obey(draft, "Ana", command)
    own = waiting = 0
    while (table := draft.table).phase != "match_over":
        round = table.round if table.phase == "playing" else None
        if round and person.hurries:
            solo.hurry(draft, _SEAT)
        due = deadlines.next_due(table, timing)[0]
        intent = _intent(person, table, round, rng) if round else None
        now = max(table.at, min(due, intent[0]) if intent else due)
        if round and round.turn == _SEAT:
            own += now - table.at
        elif round:
            waiting += now - table.at
        draft = TableDraft(table, now, context)
        if intent and intent[0] < due:
            play.act(draft, intent[1])
        else:
            deadlines.meet_next(draft)
    return Played(own, waiting)


def _intent(
    person: Person, table: Table, round: Round, rng: Random
) -> tuple[int, round_facts.Action] | None:
    """What the person will do, and when, unless something else happens first."""
    level, soon = person.level, table.at + _REACTION_MS
    if (targets := calls.catchable(round, _SEAT)) and rng.random() < NOTICES[level]:
        return soon, round_facts.Catch(_SEAT, targets[0])
    on_turn, strategy = round.turn == _SEAT, STRATEGIES[level]
    if not on_turn and not (options.playable(round, _SEAT) and rng.random() < NOTICES[level]):
        return None
    seen = sight(round, _SEAT, table.match.scores)
    if not on_turn and not jumps_in(strategy, seen):
        return None
    move = strategy(seen, rng)
    if isinstance(move, round_facts.Play) and len(seen.hand) == 2 and rng.random() < FORGETS[level]:
        move = structs.replace(move, call=False)
    return (table.since + person.thinking_ms if on_turn else soon), move
