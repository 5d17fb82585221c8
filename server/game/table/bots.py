"""When bots and stand-ins act, and what they do. They keep to a pace that people can follow."""

from collections.abc import Callable, Iterator
from random import Random
from typing import TypeAlias
from zlib import crc32

from msgspec import structs

from engine import calls, options
from engine import facts as round_facts
from engine.bots import FORGETS, NOTICES, STRATEGIES, jumps_in
from engine.round import Round
from engine.sight import sight
from server.game.table import play, solo
from server.game.table.draft import TableDraft, Timing
from server.game.table.facts import StandInMoved
from server.game.table.state import Table

# When, what to do, and the seat that it concerns.
Due: TypeAlias = tuple[int, Callable[[TableDraft, int], None], int]

QUICKEST, SLOWEST = 0.9, 2.0  # reactions, as multiples of the pause before a move


def on_turn(table: Table, round: Round, timing: Timing) -> Due:
    """When the bot or stand-in whose turn it is will move."""
    ready = table.since + solo.pause(table, round, timing)
    return max(ready, _held_until(table, round, timing)), move, round.turn


def out_of_turn(table: Table, round: Round, timing: Timing) -> Iterator[Due]:
    """When bots will jump in, or catch someone who has not called."""
    for seat in round.seats:
        if not table.seat(seat).plays_itself:
            continue
        jumps = (
            seat != round.turn
            and options.playable(round, seat)
            and _would_jump_in(table, round, seat)
        )
        if (
            jumps
            and (delay := _reaction(table, seat, solo.pause(table, round, timing))) is not None
        ):
            yield max(table.since + delay, _held_until(table, round, timing)), move, seat
        targets = _catchable(round, seat)
        if (
            targets
            and (delay := _reaction(table, seat, solo.full_pause(table, timing))) is not None
        ):
            opened = play.call_ends(table, targets[0], timing)
            yield opened + min(delay, timing.catch - 1), _catch, seat


def move(draft: TableDraft, seat: int) -> None:
    """Make a bot's or a stand-in's move. A bot may forget its last-card call."""
    table, level = draft.table, draft.table.seat(seat).bot
    # On a chosen deal, the same moves must get the same replies.
    rng = Random(f"{table.seed}:{table.step}") if table.seed else draft.context.rng
    seen = sight(play.current_round(draft), seat, draft.table.match.scores)
    chosen = STRATEGIES[level or "normal"](seen, rng)
    along = len(chosen.also) if isinstance(chosen, round_facts.Play) else 0
    forgets = level and len(seen.hand) - along == 2 and rng.random() < FORGETS[level]
    if forgets and isinstance(chosen, round_facts.Play):
        chosen = structs.replace(chosen, call=False)
    if not level:
        draft.add(StandInMoved(seat))
    play.act(draft, chosen)
    round = draft.table.round
    if forgets and round and seat in round.owing and round.rules.last_call == "auto":
        play.act(draft, round_facts.ForgetCall(seat))


def _would_jump_in(table: Table, round: Round, seat: int) -> bool:
    return jumps_in(STRATEGIES[table.seat(seat).bot or "normal"], sight(round, seat))


def _catch(draft: TableDraft, seat: int) -> None:
    play.act(draft, round_facts.Catch(seat, _catchable(play.current_round(draft), seat)[0]))


def _catchable(round: Round, seat: int) -> tuple[int, ...]:
    """The seats that this bot may catch. Under the Classic call, catching is left to people."""
    return calls.catchable(round, seat) if round.rules.last_call == "catch" else ()


def _held_until(table: Table, round: Round, timing: Timing) -> int:
    """When bots may move again. A move ends the chance to catch, so they let that run out."""
    if round.rules.last_call == "catch":
        seats, wait = round.owing + round.exposed, timing.catch
    else:
        seats, wait = round.exposed, 0
    return max((play.call_ends(table, seat, timing) + wait for seat in seats), default=0)


def _reaction(table: Table, seat: int, pause: int) -> int | None:
    """How long this bot takes to react, or None if it does not notice.

    It follows from the table alone, so that all nodes agree.
    """
    chance = crc32(f"{table.seed or table.id}:{table.step}:{seat}".encode())
    noticing, speed = divmod(chance % 10_000, 100)
    if noticing / 100 >= NOTICES[table.seat(seat).bot or "normal"]:
        return None
    return round(pause * (QUICKEST + (SLOWEST - QUICKEST) * speed / 100))
