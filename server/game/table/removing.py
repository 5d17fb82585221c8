"""The host removes a person or a bot from the table."""

from engine.refusal import Refusal
from server.game.table import leaving, loans, presence
from server.game.table.draft import TableDraft
from server.game.table.facts import Unranked


def remove(draft: TableDraft, host: str, seat: int | None, id: str | None) -> None:
    """The player `host` removes whoever has that id, or else whoever is in that seat."""
    table = draft.table
    if id is not None:
        if id not in draft.roster.people:
            raise Refusal("not_here", "That person has already gone.")
        _remove_person(draft, host, id)
    elif seat is None or not table.seats[seat]:
        raise Refusal("empty_seat", "Nobody is in that seat.")
    elif not table.seat(seat).bot:
        _remove_person(draft, host, table.seat(seat).who)
    elif table.in_match:
        raise Refusal("locked", "Bots cannot be removed during a match.")
    else:
        leaving.leave(draft, seat, "removed")


def _remove_person(draft: TableDraft, host: str, id: str) -> None:
    table, roster = draft.table, draft.roster
    if id == table.id_for(host):
        raise Refusal("not_allowed", "You cannot remove yourself: leave instead.")
    if id == table.rightful_host:
        raise Refusal(
            "not_allowed", "You are only standing in for the host, who cannot be removed."
        )
    if loans.held_for_lender(draft, host):
        raise Refusal("not_allowed", "You were vouched for too recently to remove anyone.")
    was_seated = id not in table.guests
    with presence.waking(draft):
        loans.leave(draft, roster.people[id].player, "removed")
    if was_seated and table.in_match:
        draft.add(Unranked())
