"""At a table, every seated person who is there must vouch, because the asker gets to see a hand."""

from engine.refusal import Refusal
from protocol.view import Claim
from server.game.roster import vouching
from server.game.table import leaving, loans
from server.game.table.draft import TableDraft
from server.game.table.state import Table


def ask_for(draft: TableDraft, player: str, seat: int) -> None:
    """Note a guest's request for an absent player's seat, which they say is theirs."""
    who = draft.table.people.get(seat)
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    vouching.ask(draft, player, who.player)


def own_place(table: Table, player: str) -> str | None:
    """The absent player whom someone at the table may ask to be, going by their numbered name.

    A seat is given up only for another seat, and a borrowed place not at all.
    """
    who = table.person(player)
    absent = who and vouching.original(table, who)
    if not absent or any(loan.holder == player for loan in table.loans):
        return None
    return absent if table.seat_of(player) is None or table.seat_of(absent) is not None else None


def claim(table: Table, player: str) -> Claim | None:
    """What a view offers this player. There is no offer while nobody is here to answer."""
    absent = own_place(table, player)
    return vouching.claim(table, player, absent if absent and table.vouchers(player) else None)


def is_alone(table: Table, absent: str) -> bool:
    """Is nobody else seated, here or away, who could vouch for this player?"""
    return all(who.player == absent for who in table.people.values())


def to_answer(table: Table, player: str) -> tuple[str, ...]:
    """The requests that wait for this seated player, by the ids of their askers.

    If all who had not agreed have since gone, those who had are asked once more.
    """
    others = (asker for asker in table.roster.open_requests if asker != player)
    waiting = ((asker, _yet_to_agree(table, asker)) for asker in others)
    return tuple(table.id_for(asker) for asker, rest in waiting if player in rest or not rest)


def answer(draft: TableDraft, seat: int, id: str, agree: bool) -> None:
    """Take one seat's answer. One refusal ends the request, and the last agreement grants it."""
    asker = vouching.asker_with_id(draft.table, id)
    if asker == draft.table.who(seat).player:
        raise Refusal("cannot_vouch", "Nobody can vouch for themselves.")
    if not agree:
        vouching.withdraw(draft, asker)
        return
    vouching.agree(draft, asker, draft.table.who(seat).player)
    if not _yet_to_agree(draft.table, asker):
        vouch(draft, asker)


def vouch(draft: TableDraft, asker: str) -> None:
    """Grant a request, if it still stands. An asker who has a seat gives that one up."""
    absent, seat = draft.roster.open_requests.get(asker), draft.table.seat_of(asker)
    if absent and seat is not None and absent == own_place(draft.table, asker):
        leaving.leave(draft, seat, "replaced")  # while the request stands, they are not reseated
    vouching.withdraw(draft, asker)
    if absent and draft.table.seat_of(asker) is None:
        loans.lend(draft, absent, asker)


def _yet_to_agree(table: Table, asker: str) -> set[str]:
    here = {table.who(seat).player for seat in table.connected}
    return here - vouching.agreed(table.roster, asker) - {asker}
