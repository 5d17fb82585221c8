"""The host removes a person or a bot from the table."""

from engine.refusal import Refusal
from server.table import leaving, loans, presence
from server.table.draft import TableDraft
from server.table.facts import Unranked, WatcherRemoved


def remove(draft: TableDraft, by: int, seat: int | None, id: str | None) -> None:
    """Remove whoever has that id, or else whoever is in that seat."""
    table = draft.table
    if id is not None:
        if not (player := table.player_with_id(id)):
            raise Refusal("not_here", "That person has already gone.")
        _remove_person(draft, by, player)
    elif seat is None or not (who := table.seats[seat]):
        raise Refusal("empty_seat", "Nobody is in that seat.")
    elif who.player:
        _remove_person(draft, by, who.player)
    elif table.in_match:
        raise Refusal("locked", "Bots cannot be removed during a match.")
    else:
        leaving.leave(draft, seat, "removed")


def _remove_person(draft: TableDraft, by: int, player: str) -> None:
    table, host = draft.table, draft.table.who(by).player
    if player == host:
        raise Refusal("not_allowed", "You cannot remove yourself: leave instead.")
    if player == table.rightful_host:
        raise Refusal(
            "not_allowed", "You are only standing in for the host, who cannot be removed."
        )
    if loans.held_for_lender(draft, host):
        raise Refusal("not_allowed", "You were vouched for too recently to remove anyone.")
    was_seated = table.seat_of(player) is not None
    with presence.waking(draft):
        loans.leave(draft, player, "removed")
    if player not in table.removed:  # the place has gone back to its lender
        draft.add(WatcherRemoved(player))
    if was_seated and table.in_match:
        draft.add(Unranked())
