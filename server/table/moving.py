"""Moving a seat to another browser or device, with a code that works once."""

from engine.refusal import Refusal
from server.table.draft import TableDraft
from server.table.facts import MoveOffered, SeatMoved


def offer(draft: TableDraft, player: str, code_hash: str) -> None:
    seat = draft.table.seat_of(player)
    if seat is None:
        raise Refusal("not_seated", "Only a seated player has a seat to move.")
    draft.add(MoveOffered(seat, code_hash, draft.now + draft.context.timing.move_code))


def claim(draft: TableDraft, player: str, code_hash: str) -> None:
    table = draft.table
    if table.seat_of(player) is not None:
        return  # it is theirs already: the welcome was lost, or this is the same browser
    for seat, who in table.people.items():
        in_time = 0 < who.move_code_until - draft.now <= draft.context.timing.move_code
        if who.player and who.move_code == code_hash and in_time:
            draft.add(SeatMoved(seat, who.player, player))
            return
    raise Refusal("bad_move_code", "That code is wrong, used or out of date. Ask for a new one.")
