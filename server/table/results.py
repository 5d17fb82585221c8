"""The end of a round."""

from hashlib import sha256
from typing import Final

from msgspec import structs

from engine import scoring
from engine.cards import POINTS, in_order
from engine.match import Match
from engine.shuffle import commitment
from protocol.view import Result
from server.table import highlights
from server.table.draft import TableDraft
from server.table.facts import Scored, Tied
from server.table.state import Table

_REPLAYS_FOR_A_CLUB: Final = 8


def score(draft: TableDraft) -> None:
    table, round = draft.table, draft.table.round
    assert round
    assert round.end
    end, seed = round.end, round.deal.seed
    if not scoring.winners(end):
        abandon(draft)
        return
    match = scoring.added_to(table.match, end)
    hands = {str(seat): in_order(round.hands[seat]) for seat in scoring.losers(round, end)}
    notes, final = highlights.notes_after(table, round), match.is_won(table.rules)
    winners = [table.who(seat).name for seat in scoring.winners(end)]
    kept = draft.context.timing.replay and not round.history_cut
    result = structs.replace(
        _standing(table, match),
        id=f"{table.id}-{table.deals}",
        winner=end.winner,
        winners=end.winners,
        points=end.points,
        hands=hands,
        values={seat: tuple(POINTS[card] for card in hand) for seat, hand in hands.items()},
        final=final,
        highlights=highlights.of_the_match(notes, winners, match.rounds) if final else (),
        commitment=commitment(seed),
        seed=seed,
        # It comes from the seed, so nobody can know it early, and it says nothing of the table.
        replay=sha256(f"replay:{seed}".encode()).hexdigest()[:24] if kept else None,
    )
    draft.add(Scored(result, notes))
    if table.tie and result.replay:
        replays = (*table.tie.replays, result.replay)[-_REPLAYS_FOR_A_CLUB:]
        draft.add(Tied(structs.replace(table.tie, replays=replays)))


def abandon(draft: TableDraft) -> None:
    """Too few players are left. Nothing is scored, and an unfinished round stays secret."""
    draft.add(Scored(_standing(draft.table, draft.table.match)))


def _standing(table: Table, match: Match) -> Result:
    return Result(
        id=f"{table.id}-{table.deals}-void",
        points=0,
        names={str(seat): who.name for seat, who in table.occupied.items()},
        scores={str(seat): match.scores[seat] for seat in table.occupied},
        hands={},
        values={},
        final=True,
    )
