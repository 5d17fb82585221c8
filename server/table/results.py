"""The end of a round."""

from engine.cards import POINTS, Cards, in_order
from protocol.view import Result
from server.table.draft import Draft
from server.table.facts import Scored


def score(draft: Draft) -> None:
    table, round = draft.table, draft.table.round
    assert round
    assert round.end
    winner, points = round.end.winner, round.end.points
    if winner is None:
        abandon(draft)
        return
    match = table.match.scored(winner, points)
    hands = {str(seat): in_order(round.hands[seat]) for seat in round.seats if seat != winner}
    _show(draft, match.scores, hands, winner, points, final=match.is_won(table.rules))


def abandon(draft: Draft) -> None:
    """Too few players are left. Nothing is scored, and the unfinished hands stay hidden."""
    _show(draft, draft.table.match.scores, {}, None, 0, final=True)


def _show(
    draft: Draft,
    scores: tuple[int, ...],
    hands: dict[str, Cards],
    winner: int | None,
    points: int,
    *,
    final: bool,
) -> None:
    table = draft.table
    result = Result(
        id=f"{table.id}-{table.deals}" + ("-void" if winner is None else ""),
        winner=winner,
        points=points,
        names={str(seat): who.name for seat, who in table.occupied.items()},
        scores={str(seat): scores[seat] for seat in table.occupied},
        hands=hands,
        values={seat: tuple(POINTS[card] for card in hand) for seat, hand in hands.items()},
        final=final,
    )
    draft.add(Scored(result))
