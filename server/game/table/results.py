"""The end of a round or a match: its result, places and highlights."""

from collections import Counter
from hashlib import sha256
from typing import Final

from msgspec import structs

from engine import scoring
from engine.cards import POINTS, in_order, points
from engine.facts import Move, Turn
from engine.match import Match
from engine.round import Round
from engine.shuffle import commitment
from protocol.view import Result
from server.game.table import highlights, ladder
from server.game.table.draft import TableDraft
from server.game.table.facts import ClubLinked, Finished, Scored
from server.game.table.state import Note, Table

_REPLAYS_FOR_A_CLUB: Final = 8
_TURNS_TO_COUNT: Final = 3


def can_be_scored(table: Table, round: Round) -> bool:
    """Has the round gone far enough to count when time is up? A match's first always has."""
    if table.lost_to_outage or not table.anyone_has_moved:
        return False
    turns = Counter(fact.seat for fact in round.history if isinstance(fact, Move))
    # A draw and what is done with that card are one turn.
    turns.subtract(fact.seat for fact in round.history if type(fact) is Turn and fact.drew)
    return table.match.rounds == 1 or all(turns[seat] >= _TURNS_TO_COUNT for seat in round.seats)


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
    result = ladder.with_stars(table, _placed(table, result, match, time_up)) if final else result
    draft.add(Scored(result, notes, _highlights(table, result, notes)))
    if table.club_link and result.replay:
        replays = (*table.club_link.replays, result.replay)[-_REPLAYS_FOR_A_CLUB:]
        draft.add(ClubLinked(structs.replace(table.club_link, replays=replays)))


def abandon(draft: TableDraft, *, time_up: bool = False, unscored: bool = False) -> None:
    """End the match in a round that nobody has won, or that has barely begun.

    Nothing is scored, and its cards stay secret.
    """
    table = draft.table
    result = structs.replace(_standing(table, table.match), unscored=unscored)
    result = _placed(table, result, table.match, time_up)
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
    """Add how the match ended to its last result: the places, and whose own they are."""
    round = table.round
    assert round
    ran_out = bool(table.ends_at and (table.stopped_at or table.at) >= table.ends_at)
    result = structs.replace(result, time_up=time_up, early=time_up and not ran_out)
    if table.lost_to_outage or not table.anyone_has_moved:
        return structs.replace(result, no_winner="outage" if table.lost_to_outage else "no_moves")
    if result.unscored:  # its cards settle no tie
        round = structs.replace(round, hands=((),) * len(round.hands))
    places = scoring.places(round, match, tuple(table.occupied))
    left = {str(seat): points(round.hands[seat]) for seat in places}
    return structs.replace(
        result,
        places={str(seat): place for seat, place in places.items()},
        left=left if len(places) > 1 and not result.unscored else None,
        stood_in=tuple(
            seat for seat in table.people if not _is_their_own(table, seat, places[seat])
        ),
        no_winner=None if time_up or result.winner is not None else "too_few",
    )


def _is_their_own(table: Table, seat: int, place: int) -> bool:
    """Is this place in the match the person's own? Someone whose turn never came can only lose."""
    taken, effort = table.seat(seat), table.effort(table.seat(seat).who)
    let_turns_go = effort.stand_in or taken.time_outs or taken.stand_in or table.who(seat).expected
    return effort.earns or not (let_turns_go or place == 1)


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
