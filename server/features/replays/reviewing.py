"""This reviews one seat's moves in a replay, as the hard bot judges them."""

import asyncio
from typing import Final, cast

from engine import facts as f
from engine.bots.hard.judging import CLEARLY_BETTER, Verdict, judge
from engine.cards import in_order
from engine.round import Round, evolve
from engine.sight import Sight, sight
from protocol.replay import Replay
from protocol.review import Choice, Lesson, Review

_TOLD: Final = 3
_MOST_JUDGED: Final = 60  # a longer round is judged on the seat's last moves


async def review(replay: Replay, seat: int) -> Review:
    """Give the seat's few worst moves, each with a better one. Tables go on between moves."""
    scores = tuple(player.score if player else 0 for player in replay.players)
    chosen = (f.Play, f.Draw, f.Keep)
    own = [
        n for n, (m, *_) in enumerate(replay.moves, 1) if isinstance(m, chosen) and m.seat == seat
    ]
    round, judged, faults = Round.dealt(replay.deal), 0, []
    for number, facts in enumerate(replay.moves, 1):
        await asyncio.sleep(0)
        if number in own[-_MOST_JUDGED:]:
            seen, move = sight(round, seat, scores), cast(f.Move, facts[0])
            if verdict := judge(seen, move):
                judged += 1
                if verdict.gap >= CLEARLY_BETTER:
                    faults.append((-verdict.gap, number, _lesson(number, seen, move, verdict)))
        round = evolve(round, facts)
    worst = sorted((lesson for *_, lesson in sorted(faults)[:_TOLD]), key=lambda one: one.move)
    names = {str(place): player.name for place, player in enumerate(replay.players) if player}
    return Review(names, judged, tuple(worst))


def _lesson(number: int, seen: Sight, move: f.Move, verdict: Verdict) -> Lesson:
    others = sorted(seen.others, key=lambda other: (other - seen.seat) * seen.direction % 4)
    return Lesson(
        number,
        seen.seat,
        in_order(seen.hand),
        seen.discards[-1],
        seen.color,
        {str(other): seen.counts[other] for other in others},
        Choice.of(move),
        Choice.of(verdict.better),
        *verdict.reason,
        tuple(others),
        seen.direction,
        seen.partner,
    )
