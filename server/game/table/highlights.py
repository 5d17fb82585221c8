"""What was worth remembering in a match. Notes are taken after each round."""

from collections.abc import Iterator
from typing import Final

from engine import facts as f
from engine import scoring
from engine.round import Round
from engine.seats import next_seat
from server.game.table.state import Note, Table

# In the order in which they are worth telling, with the counts that make each worth a note.
_WORTHY: Final = {
    "comeback": range(30, 10_000),  # points behind
    "cruel_four": range(1, 4),  # cards that the victim held
    "big_hand": range(10, 200),  # cards that a round's winner once held
    "big_round": range(1, 10_000),  # points
}
_TOLD: Final = 2
_MOVE_CARDS: Final = frozenset({f.Play, f.Took, f.Swapped, f.Rotated, f.Leave})


def notes_after(table: Table, round: Round) -> tuple[Note, ...]:
    """The best note of each kind so far, and a comeback for each player, as any may yet win."""
    worthy = (note for note in _of_the_round(table, round) if note.count in _WORTHY[note.kind])
    ranked = sorted(
        (*table.notes, *worthy), key=lambda n: -n.count if n.kind == "cruel_four" else n.count
    )
    seated = {seat.who for seat in table.occupied.values()}
    best = {(note.kind, note.kind == "comeback" and note.who): note for note in ranked}
    return tuple(note for note in best.values() if note.kind != "comeback" or note.who in seated)


def of_the_match(notes: tuple[Note, ...], winners: list[str], rounds: int) -> tuple[Note, ...]:
    """The notes that are worth telling once the match has been won by these ids."""
    true = (note for note in notes if note.kind != "comeback" or note.who in winners)
    best = {note.kind: note for note in true if note.kind != "big_round" or rounds > 1}
    return tuple(best[kind] for kind in _WORTHY if kind in best)[:_TOLD]


def _of_the_round(table: Table, round: Round) -> Iterator[Note]:
    assert round.end
    assert round.end.winner is not None
    scores, winner = table.match.scores, table.seat(round.end.winner).who
    partner = None
    for seat in scoring.winners(round.end):
        if seat != round.end.winner:
            partner = table.seat(seat).who
        yield Note("comeback", table.seat(seat).who, max(scores) - scores[seat])
    yield Note("big_round", winner, round.end.points, partner)
    if round.history_cut:
        return
    ids = [one.who if one else "" for one in table.dealt_in]
    held = {seat: len(hand) for seat, hand in enumerate(round.deal.hands) if hand}
    most, attacker = 0, None
    for fact in [fact for fact in round.history if type(fact) in _MOVE_CARDS]:
        if type(fact) is f.Play:
            held[fact.seat] -= len(fact.cards)
            attacker = fact.seat if fact.card == "W4" else None
        elif type(fact) is f.Took:
            if fact.why == "penalty" and attacker is not None and attacker != fact.seat:
                yield Note("cruel_four", ids[attacker], held[fact.seat], ids[fact.seat])
            held[fact.seat] += fact.count
            most = max(most, held[round.end.winner])
        elif type(fact) is f.Swapped:
            held[fact.seat], held[fact.target] = held[fact.target], held[fact.seat]
        elif type(fact) is f.Rotated:
            seats = tuple(sorted(held))
            held = {next_seat(seats, seat, fact.direction): held[seat] for seat in seats}
        elif type(fact) is f.Leave:
            del held[fact.seat]
    yield Note("big_hand", winner, most)
