"""The end of a round or a match: its result, places and highlights."""

from hashlib import sha256
from typing import Final

from msgspec import structs

from engine import scoring
from engine.cards import POINTS, in_order, points
from engine.match import Match
from engine.shuffle import commitment
from protocol.view import Result
from server.game.table import highlights
from server.game.table.draft import TableDraft
from server.game.table.facts import ClubLinked, Finished, Scored
from server.game.table.state import Note, Table

_REPLAYS_FOR_A_CLUB: Final = 8


def score(draft: TableDraft, *, time_up: bool = False) -> None:
    """Score the round that has just ended, and end the match if it is won or its time is up."""
    table, round = draft.table, draft.table.round
    assert round
    assert round.end
    end, seed = round.end, round.deal.seed
    if not scoring.winners(end):
        abandon(draft, time_up=time_up)
        return
    match = scoring.added_to(table.match, end)
    hands = {str(seat): in_order(round.hands[seat]) for seat in scoring.losers(round, end)}
    notes, final = highlights.notes_after(table, round), time_up or match.is_won(table.rules)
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
        commitment=commitment(seed),
        seed=seed,
        # Nobody can know it early, and it gives nothing away. Many tables share a day's seed.
        replay=sha256(f"replay:{seed}:{table.id}".encode()).hexdigest()[:24] if kept else None,
    )
    result = _placed(table, result, match, time_up) if final else result
    draft.add(Scored(result, notes, _highlights(table, result, notes)))
    if table.club_link and result.replay:
        replays = (*table.club_link.replays, result.replay)[-_REPLAYS_FOR_A_CLUB:]
        draft.add(ClubLinked(structs.replace(table.club_link, replays=replays)))


def abandon(draft: TableDraft, *, time_up: bool = False) -> None:
    """End the match in a round that nobody has won.

    Nothing is scored, and its cards stay secret.
    """
    table = draft.table
    result = _placed(table, _standing(table, table.match), table.match, time_up)
    draft.add(Scored(result, (), _highlights(table, result, table.notes if time_up else ())))


def finish_between_rounds(draft: TableDraft) -> None:
    """End the match while a round's result is on show."""
    table = draft.table
    assert table.result
    now = _standing(table, table.match)
    same_seats = table.scored == {str(number): seat.who for number, seat in table.occupied.items()}
    result = (
        structs.replace(table.result, final=True, id=f"{table.result.id}-final")
        if same_seats
        else now
    )
    result = _placed(table, result, table.match, time_up=True)
    draft.add(Finished(result, _highlights(table, result, table.notes)))


def _highlights(table: Table, result: Result, notes: tuple[Note, ...]) -> tuple[Note, ...]:
    winners = [table.seat(seat).who for seat in result.match_winners]
    return highlights.of_the_match(notes, winners, table.match.rounds) if result.final else ()


def _placed(table: Table, result: Result, match: Match, time_up: bool) -> Result:
    round = table.round
    assert round
    places = scoring.places(round, match, tuple(table.occupied))
    return structs.replace(
        result,
        places={str(seat): place for seat, place in places.items()},
        left={str(seat): points(round.hands[seat]) for seat in places} if len(places) > 1 else None,
        time_up=time_up,
        early=time_up and not (table.ends_at and table.at >= table.ends_at),
    )


def _standing(table: Table, match: Match) -> Result:
    return Result(
        id=f"{table.id}-{table.deals}-void",
        points=0,
        names={},
        scores={str(seat): match.scores[seat] for seat in table.occupied},
        hands={},
        values={},
        final=True,
    )
