"""At a table, every seated person who is there must vouch, because the asker gets to see a hand."""

from engine.refusal import Refusal
from server.game.roster import vouching
from server.game.table import loans
from server.game.table.draft import TableDraft
from server.game.table.state import Table


def ask_for(draft: TableDraft, player: str, seat: int) -> None:
    """A guest says that an absent player's seat is theirs."""
    who = draft.table.people.get(seat)
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    vouching.ask(draft, player, who.player)


def to_answer(table: Table, player: str) -> tuple[str, ...]:
    """The requests that wait for this seated player, by the ids of their askers.

    If all who had not agreed have since gone, those who had are asked once more.
    """
    waiting = ((asker, _yet_to_agree(table, asker)) for asker in table.roster.open_requests)
    return tuple(table.id_for(asker) for asker, rest in waiting if player in rest or not rest)


def answer(draft: TableDraft, seat: int, id: str, agree: bool) -> None:
    """One refusal ends the request, and the last agreement grants it."""
    asker = vouching.asker_with_id(draft.table, id)
    if not agree:
        vouching.withdraw(draft, asker)
        return
    vouching.agree(draft, asker, draft.table.who(seat).player)
    if not _yet_to_agree(draft.table, asker):
        vouch(draft, asker)


def vouch(draft: TableDraft, asker: str) -> None:
    """Grant a request, if it still stands."""
    absent = draft.roster.open_requests.get(asker)
    vouching.withdraw(draft, asker)
    if absent and draft.table.seat_of(asker) is None:
        loans.lend(draft, absent, asker)


def _yet_to_agree(table: Table, asker: str) -> set[str]:
    here = {table.who(seat).player for seat in table.connected}
    return here - vouching.agreed(table.roster, asker) - {asker}
