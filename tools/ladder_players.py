"""Simulated people play a step of the ladder, through the table's own code, on a fake clock.

Each decides from a `Sight`, so it knows only what its seat can see.
"""

from random import Random
from typing import Final, NamedTuple

from msgspec import structs

from engine import calls, options
from engine import facts as f
from engine.bots import FORGETS, NOTICES, STRATEGIES, Strategy, jumps_in
from engine.bots.simple import at_random, held
from engine.cards import COLOR, COLORS, Color, in_order
from engine.round import Round
from engine.sight import Sight, sight
from protocol import commands as c
from server.game.table import commands, deadlines, ladder, play
from server.game.table.draft import Context, TableDraft, Timing
from server.game.table.ladder import LADDER, SEAT
from server.game.table.state import Table

_REACTION_MS: Final = 850  # to catch or to jump in
_TIMING: Final = Timing()


class Player(NamedTuple):
    strategy: Strategy
    slips: float = 0  # the share of their moves that are made at random
    forgets: float = 0  # of their last-card calls
    catches: float = 1  # of their chances
    jumps: float = 1
    thinking_ms: int = 2_000


def first_legal_card(color: Color | None) -> Strategy:
    """Make a script that plays its first card. With no `color`, a wild names its longest."""

    def choose(seen: Sight, _: Random) -> f.Move:
        if not seen.playable:
            return f.Draw(seen.seat)
        card = in_order(seen.playable)[0]  # as a view lists them
        named = color or max(COLORS, key=lambda each: held(seen.hand, each))
        target = seen.others[0] if card in seen.swaps else None
        return f.Play(seen.seat, card, None if COLOR[card] else named, target, call=True)

    return choose


HINTS: Final = Player(STRATEGIES["hard"])
CAREFUL: Final = (HINTS, Player(STRATEGIES["tips"]), Player(STRATEGIES["saver"]))
RANDOM: Final = Player(at_random, catches=0)
FIRST_CARD: Final = tuple(
    Player(first_legal_card(color), catches=0, jumps=jumps, thinking_ms=ms)
    for jumps, ms in ((0, 2_000), (1, 0))
    for color in (*COLORS, None)
)
# On a fixed deal, a player who never slips either always wins or always loses.
PANEL: Final = {
    "newcomer": Player(STRATEGIES["tips"], 0.5, FORGETS["easy"], NOTICES["easy"], NOTICES["easy"]),
    "regular": Player(
        STRATEGIES["tips"], 0.25, FORGETS["normal"], NOTICES["normal"], NOTICES["normal"]
    ),
    "expert": Player(STRATEGIES["hard"], 0.25),
}


def attempt(
    place: int, player: Player, luck: int = 0, deal: int | None = None, most_steps: int = 1_000
) -> Table:
    """Play the step at this place, from 1, and give its table. It has no result if it ran long.

    `luck` seeds the player's own chances, and `deal` is one to try instead of the chosen one.
    """
    step, rng = LADDER[place - 1], Random(luck)
    context = Context(_TIMING, rng, str)
    table = Table(str(luck), step.rules, challenge=place, seed=ladder.seed_of(step, deal))
    draft = TableDraft(table, 0, context)
    commands.create(draft, "Ana", "node", c.Create("Ana", "", bots=step.bots))
    while not (table := draft.table).result and table.step < most_steps:
        assert table.round
        due = deadlines.next_due(table, _TIMING)[0]
        intent = _intent(player, table, table.round, rng)
        if intent and intent[0] < due:
            play.act(draft := TableDraft(table, max(table.at, intent[0]), context), intent[1])
        else:
            deadlines.meet_next(draft := TableDraft(table, max(table.at, due), context))
    return table


def stars(table: Table) -> int:
    return (table.result and table.result.stars) or 0


def first_card_scripts(place: int) -> tuple[Player, ...]:
    """Give the scripts that can differ on this step. Timing matters only where one can jump in."""
    if LADDER[place - 1].rules.jump_in:
        return FIRST_CARD
    return tuple(player for player in FIRST_CARD if player.thinking_ms)


def _intent(player: Player, table: Table, round: Round, rng: Random) -> tuple[int, f.Action] | None:
    """Give what the player will do, and when, unless something else happens first."""
    soon, on_turn = table.at + _REACTION_MS, round.turn == SEAT
    if (targets := calls.catchable(round, SEAT)) and rng.random() < player.catches:
        return soon, f.Catch(SEAT, targets[0])
    if not on_turn and not (options.playable(round, SEAT) and rng.random() < player.jumps):
        return None
    seen = sight(round, SEAT)
    if not on_turn and not jumps_in(player.strategy, seen):
        return None
    move = (at_random if rng.random() < player.slips else player.strategy)(seen, rng)
    if isinstance(move, f.Play):
        move = structs.replace(move, call=len(seen.hand) != 2 or rng.random() >= player.forgets)
    elif not on_turn:
        return None
    return (table.since + player.thinking_ms if on_turn else soon), move
