"""Moving a seat to another token: with a code that works once, or with the table's consent."""

from engine.refusal import Refusal
from server.table import presence
from server.table.draft import TableDraft
from server.table.facts import MoveOffered, SeatAsked, SeatMoved
from server.table.for_a_club import refuse_at_a_club


def offer(draft: TableDraft, player: str, code_hash: str) -> None:
    seat = draft.table.seat_of(player)
    if seat is None:
        raise Refusal("not_seated", "Only a seated player has a seat to move.")
    refuse_at_a_club(draft.table)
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


def ask_for(draft: TableDraft, player: str, seat: int) -> None:
    if not draft.table.watcher(player):
        raise Refusal("already_seated", "You already have a seat.")
    _absent_player(draft, seat)
    draft.add(SeatAsked(player, seat))


def answer(draft: TableDraft, id: str, agree: bool) -> None:
    watcher = draft.table.watcher(draft.table.player_with_id(id) or "")
    if not watcher or watcher.asks_for is None or not watcher.nodes:
        raise Refusal("not_asked", "That person is not asking for a seat.")
    if not agree:
        draft.add(SeatAsked(watcher.player, None))
        return
    seat = watcher.asks_for
    draft.add(SeatMoved(seat, _absent_player(draft, seat), watcher.player))
    for node in watcher.nodes:
        presence.join(draft, watcher.player, node, "", face=watcher.face, grace=watcher.grace)


def _absent_player(draft: TableDraft, seat: int) -> str:
    who = draft.table.seats[seat]
    if not who or not who.player or not who.away:
        raise Refusal("not_away", "That player is not away.")
    return who.player
