"""Someone says that an absent person's place is theirs, and the seated players answer.

All of them who are there must agree, because the asker gets to see a hand.
"""

from engine.refusal import Refusal
from server.people import requests
from server.people.ids import person_id
from server.table import loans, presence
from server.table.draft import TableDraft
from server.table.facts import AgreementsSet, Requested, SeatAsked
from server.table.state import Table


def ask_for(draft: TableDraft, player: str, seat: int) -> None:
    who = draft.table.seats[seat]
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    draft.add(SeatAsked(player, seat))
    draft.drop_lapsed_agreements()


def ask_from_outside(draft: TableDraft, player: str, name: str) -> None:
    """The asker sees nothing of the table until someone agrees, so this works when it is locked."""
    table = draft.table
    presence.refuse_the_removed(table, player)
    away = table.away if table.policy.private else {}
    draft.add(Requested(requests.with_request(table.requests, player, name, away)))
    draft.drop_lapsed_agreements()


def withdraw(draft: TableDraft, player: str) -> None:
    table = draft.table
    if player in table.requests:
        draft.add(Requested({asker: p for asker, p in table.requests.items() if asker != player}))
    if (watcher := table.watcher(player)) and watcher.asks_for is not None:
        draft.add(SeatAsked(player, None))
    draft.drop_lapsed_agreements()


def to_answer(table: Table, player: str) -> tuple[str, ...]:
    """The requests that wait for this seated player, by the ids of their askers.

    If all who had not agreed have since gone, those who had are asked once more.
    """
    waiting = ((asker, _yet_to_agree(table, asker)) for asker in table.all_requests)
    return tuple(
        person_id(table.id, asker) for asker, rest in waiting if player in rest or not rest
    )


def answer(draft: TableDraft, seat: int, id: str, agree: bool) -> None:
    table, asked = draft.table, draft.table.all_requests
    asker = requests.asker_with_id(table.id, asked, id)
    agreement = requests.Agreement(asker, asked[asker], table.who(seat).player or "")
    if agree and agreement not in table.agreements:
        draft.add(AgreementsSet((*table.agreements, agreement)))
        draft.drop_lapsed_agreements()
    if not agree:
        withdraw(draft, asker)
    elif not _yet_to_agree(table, asker):
        vouch(draft, asker)


def vouch(draft: TableDraft, asker: str) -> None:
    absent = draft.table.all_requests.get(asker)
    withdraw(draft, asker)
    if absent and draft.table.seat_of(asker) is None:
        loans.lend(draft, absent, asker)


def _yet_to_agree(table: Table, asker: str) -> set[str | None]:
    agreed = requests.agreed(table.agreements, asker)
    return {table.who(seat).player for seat in table.connected} - agreed - {asker}
