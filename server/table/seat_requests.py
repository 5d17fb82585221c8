"""Someone says that an absent person's place is theirs, and a seated player answers."""

from msgspec import structs

from engine.refusal import Refusal
from server.people import requests
from server.table import presence
from server.table.draft import TableDraft
from server.table.facts import Awaited, Requested, SeatAsked, SeatMoved, StoppedWatching


def ask_for(draft: TableDraft, player: str, seat: int) -> None:
    who = draft.table.seats[seat]
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    draft.add(SeatAsked(player, seat))


def ask_from_outside(draft: TableDraft, player: str, name: str) -> None:
    """The asker sees nothing of the table until someone agrees, so this works when it is locked."""
    table = draft.table
    presence.refuse_the_removed(table, player)
    away = table.away if table.policy.private else {}
    draft.add(Requested(requests.with_request(table.requests, player, name, away)))


def withdraw(draft: TableDraft, player: str) -> None:
    table = draft.table
    if player in table.requests:
        draft.add(Requested({asker: p for asker, p in table.requests.items() if asker != player}))
    if (watcher := table.watcher(player)) and watcher.asks_for is not None:
        draft.add(SeatAsked(player, None))


def answer(draft: TableDraft, id: str, agree: bool) -> None:
    asked = draft.table.all_requests
    asker = requests.asker_with_id(draft.table.id, asked, id)
    withdraw(draft, asker)
    if agree:
        hand_over(draft, asked[asker], asker)


def hand_over(draft: TableDraft, old: str, new: str) -> None:
    """Only the place changes hands. The old token keeps all else that it has."""
    table, asker = draft.table, draft.table.watcher(new)
    if table.seat_of(new) is not None:
        return
    if (seat := table.seat_of(old)) is not None:
        draft.add(SeatMoved(seat, old, new))
        for node in asker.nodes if asker else ():
            presence.join(draft, new, node, "", grace=bool(asker and asker.grace))
    elif (watcher := table.watcher(old)) and not asker:
        draft.add(StoppedWatching(old))
        draft.add(Awaited(structs.replace(watcher, player=new, nodes=(), away_since=draft.now)))
