"""Arriving, dropping out and coming back."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from msgspec import structs

from engine.refusal import Refusal
from server.people.names import clean_name, told_apart
from server.table import play, seating, solo
from server.table.draft import TableDraft
from server.table.facts import Clock, Hosting, Presence, Restyled, StandIn, WatcherAway, Watching
from server.table.state import Watcher


def join(
    draft: TableDraft,
    player: str,
    node: str,
    name: str,
    *,
    watch: bool = False,
    face: int | None = None,
    grace: bool = False,
    sent_here: bool = False,
) -> None:
    table = draft.table
    if player in table.banned:
        raise Refusal("removed", "The host has removed you from this table.")
    with waking(draft):
        if table.has(player):
            _come_back(draft, player, node)
            restyle(draft, player, face=face, grace=grace)
        elif table.locked or (table.open and not sent_here):
            raise Refusal("door_locked", "The host has locked this table.")
        else:
            name = told_apart(clean_name(name), seating.names_at(table))
            _arrive(draft, Watcher(name, player, (node,), not (watch or table.tie), face, grace))


def restyle(
    draft: TableDraft,
    player: str,
    name: str | None = None,
    face: int | None = None,
    grace: bool = False,
) -> None:
    """What is not given stays as it is."""
    who = draft.table.person(player)
    assert who
    others = [other for other in seating.names_at(draft.table) if other != who.name]
    name = who.name if name is None else told_apart(clean_name(name), others)
    style = (name, who.face if face is None else face, grace or who.grace)
    if style != (who.name, who.face, who.grace):
        draft.add(Restyled(player, *style))


@contextmanager
def waking(draft: TableDraft) -> Iterator[None]:
    """Around anything that can end a pause: all clocks then start afresh."""
    was_awake = draft.table.awake
    yield
    if draft.table.awake and not was_awake:
        play.restart_clocks(draft)


def _come_back(draft: TableDraft, player: str, node: str) -> None:
    table = draft.table
    if (seat := table.seat_of(player)) is not None:
        connect(draft, seat, node)
        solo.hold(draft, False)  # the page that asked for it may be gone
        if table.who(seat).stand_in:
            draft.add(StandIn(seat, False))
    elif watcher := table.watcher(player):
        _connect_watcher(draft, watcher, node)


def _connect_watcher(draft: TableDraft, watcher: Watcher, node: str) -> None:
    if node not in watcher.nodes:
        draft.add(Watching(structs.replace(watcher, nodes=(*watcher.nodes, node))))
        if not draft.table.in_match:
            seating.seat_latecomers(draft)


def connect(draft: TableDraft, seat: int, node: str) -> None:
    table = draft.table
    nodes = table.who(seat).nodes
    if node not in nodes:
        awaited = table.who(seat).expected and table.phase == "playing"
        draft.add(Presence(seat, (*nodes, node)))
        if awaited and table.round and table.round.turn == seat:
            draft.add(Clock(play.turn_deadline(draft)))
    if table.absent_host == seat:
        draft.add(Hosting(seat))


def mark_here(draft: TableDraft, node: str, here: Collection[str]) -> None:
    with waking(draft):
        for seat, who in draft.table.people.items():
            if who.player in here:
                connect(draft, seat, node)
        for watcher in draft.table.watchers:
            if watcher.player in here:
                _connect_watcher(draft, watcher, node)


def mark_away(draft: TableDraft, gone: Callable[[str, str], bool]) -> None:
    """Drop each connection for which `gone(player, node)` holds."""
    for seat, who in draft.table.people.items():
        nodes = tuple(node for node in who.nodes if not gone(who.player or "", node))
        if nodes != who.nodes:
            draft.add(Presence(seat, nodes))
    for watcher in draft.table.watchers:
        nodes = tuple(node for node in watcher.nodes if not gone(watcher.player, node))
        if watcher.nodes and not nodes and (watcher.queued or draft.table.locked):
            draft.add(WatcherAway(watcher.player))  # they have a place to lose
        elif nodes != watcher.nodes:
            draft.add(Watching(structs.replace(watcher, nodes=nodes)))


def _arrive(draft: TableDraft, newcomer: Watcher) -> None:
    table = draft.table
    seat = seating.seat_for_person(table) if newcomer.queued and not table.in_match else None
    # Those who only watch can take half of the places, so they never keep out a player.
    places = draft.context.max_watchers * (2 if newcomer.queued else 1)
    if seat is not None:
        seating.seat_person(draft, seat, structs.replace(newcomer.seated(), nodes=()))
        connect(draft, seat, newcomer.nodes[0])
    elif len(table.watchers) >= places:
        raise Refusal("too_many_watchers", "This table has as many watchers as it can hold.")
    else:
        draft.add(Watching(newcomer))
