"""Arriving, dropping out and coming back."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from msgspec import structs

from engine.refusal import Refusal
from server.table import seating
from server.table.draft import TableDraft
from server.table.facts import ClocksRestarted, Hosting, Presence, StandIn, Watching
from server.table.names import clean_name, told_apart
from server.table.play import turn_deadline
from server.table.state import Seat, Watcher


def join(draft: TableDraft, player: str, node: str, name: str, *, watch: bool = False) -> None:
    with waking(draft):
        _join(draft, player, node, name, watch)


@contextmanager
def waking(draft: TableDraft) -> Iterator[None]:
    """Around anything that can end a pause: all clocks then start afresh."""
    was_awake = draft.table.awake
    yield
    if draft.table.awake and not was_awake:
        restart_clocks(draft)


def _join(draft: TableDraft, player: str, node: str, name: str, watch: bool) -> None:
    table = draft.table
    if player in table.banned:
        raise Refusal("removed", "The host has removed you from this table.")
    if (seat := table.seat_of(player)) is not None:
        connect(draft, seat, node)
        if table.who(seat).stand_in:
            draft.add(StandIn(seat, False))
    elif watcher := table.watcher(player):
        if node not in watcher.nodes:
            draft.add(Watching(structs.replace(watcher, nodes=(*watcher.nodes, node))))
    else:
        _arrive(draft, player, node, name, watch)


def connect(draft: TableDraft, seat: int, node: str) -> None:
    table = draft.table
    nodes = table.who(seat).nodes
    if node not in nodes:
        draft.add(Presence(seat, (*nodes, node)))
    if table.absent_host == seat:
        draft.add(Hosting(seat))


def mark_here(draft: TableDraft, node: str, here: Collection[str]) -> None:
    with waking(draft):
        for seat, who in draft.table.people.items():
            if who.player in here:
                connect(draft, seat, node)


def mark_away(draft: TableDraft, gone: Callable[[str, str], bool]) -> None:
    """Drop each connection for which `gone(player, node)` holds."""
    for seat, who in draft.table.people.items():
        nodes = tuple(node for node in who.nodes if not gone(who.player or "", node))
        if nodes != who.nodes:
            draft.add(Presence(seat, nodes))
    for watcher in draft.table.watchers:
        nodes = tuple(node for node in watcher.nodes if not gone(watcher.player, node))
        if nodes != watcher.nodes:
            draft.add(Watching(structs.replace(watcher, nodes=nodes)))


def restart_clocks(draft: TableDraft) -> None:
    draft.add(ClocksRestarted(turn_deadline(draft) if draft.table.phase == "playing" else None))


def _arrive(draft: TableDraft, player: str, node: str, name: str, watch: bool) -> None:
    table = draft.table
    seat = None if watch or table.in_match else seating.seat_for_person(table)
    name = told_apart(clean_name(name), seating.names_at(table))
    if seat is not None:
        seating.seat_person(draft, seat, Seat(name, player))
        connect(draft, seat, node)
    elif len(table.watchers) >= draft.context.max_watchers:
        raise Refusal("too_many_watchers", "This table has as many watchers as it can hold.")
    else:
        draft.add(Watching(Watcher(name, player, (node,), queued=not watch)))
