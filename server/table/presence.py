"""Arriving, dropping out and coming back."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from msgspec import structs

from engine.refusal import Refusal
from server.people import looking, screens
from server.people.names import clean_name, told_apart
from server.table import play, seating, solo
from server.table.draft import TableDraft
from server.table.facts import (
    Clock,
    Hidden,
    Hosting,
    Interrupted,
    Presence,
    Restyled,
    ScreenPass,
    ScreenSet,
    StandIn,
    WatcherAway,
    Watching,
)
from server.table.state import Table, Watcher


def join(
    draft: TableDraft,
    player: str,
    node: str,
    name: str,
    *,
    watch: bool = False,
    face: int | None = None,
    grace: bool = False,
    program: bool = False,
    sent_here: bool = False,
) -> None:
    table = draft.table
    refuse_the_removed(table, player)
    with waking(draft):
        if table.has(player):
            _come_back(draft, player, node)
            restyle(draft, player, face=face, grace=grace, program=program)
        elif table.locked or (table.policy.starts_itself and not sent_here):
            raise Refusal("door_locked", "The host has locked this table.")
        else:
            name = told_apart(clean_name(name), table.names)
            queued = sent_here or (table.policy.private and not watch)
            _arrive(draft, Watcher(name, player, (node,), queued, face, grace, program=program))


def show_on(draft: TableDraft, screen: str, node: str) -> None:
    table, owner = draft.table, screens.owner(screen)
    refuse_the_removed(table, screens.sponsor(table.screen_sponsors, screen))
    shut = table.locked or table.policy.starts_itself
    if shut and not table.has(owner) and owner not in table.screen_passes:
        raise Refusal("door_locked", "The host has locked this table.")
    screens.require_room(table.screens)
    draft.add(ScreenPass(owner))
    draft.add(ScreenSet(screen, node))


def refuse_the_removed(table: Table, player: str) -> None:
    if player in table.removed:
        raise Refusal("removed", "The host has removed you from this table.")


def restyle(
    draft: TableDraft,
    player: str,
    name: str | None = None,
    face: int | None = None,
    grace: bool = False,
    program: bool = False,
) -> None:
    """What is not given stays as it is."""
    who = draft.table.person(player)
    assert who
    others = [other for other in draft.table.names if other != who.name]
    name = who.name if name is None else told_apart(clean_name(name), others)
    style = (name, who.face if face is None else face, grace or who.grace, program or who.program)
    if style != (who.name, who.face, who.grace, who.program):
        draft.add(Restyled(player, *style))


@contextmanager
def waking(draft: TableDraft) -> Iterator[None]:
    """Around anything that can end a pause: all clocks then start afresh."""
    was_awake, was_cut_off = draft.table.awake, draft.table.cut_off
    yield
    if was_cut_off and not draft.table.cut_off:
        if draft.table.interrupted_until:
            draft.add(Interrupted(0))
        play.restart_clocks(draft)
    elif draft.table.awake and not was_awake:
        play.restart_clocks(draft)


def interrupt(draft: TableDraft) -> None:
    """The server's own link has failed. Nobody loses a turn or a seat through that."""
    if len(draft.table.people) > 1:
        draft.add(Interrupted(draft.now + draft.context.timing.interruption))


def play_on(draft: TableDraft) -> None:
    """Stop waiting for those who were cut off. They are now away like anyone else."""
    if draft.table.interrupted_until:
        with waking(draft):
            draft.add(Interrupted(0))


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


def mark_looking(draft: TableDraft, player: str, node: str, on: bool) -> None:
    if (seat := draft.table.seat_of(player)) is not None:
        who = draft.table.who(seat)
        hidden = looking.hidden_after(who.nodes, who.hidden, node, on=on)
        if hidden != who.hidden:
            draft.add(Hidden(seat, hidden))


def mark_away(draft: TableDraft, gone: Callable[[str, str], bool]) -> None:
    """Drop each connection for which `gone(player, node)` holds."""
    for seat, who in draft.table.people.items():
        nodes = tuple(node for node in who.nodes if not gone(who.player or "", node))
        if nodes != who.nodes:
            draft.add(Presence(seat, nodes))
    for watcher in draft.table.watchers:
        nodes = tuple(node for node in watcher.nodes if not gone(watcher.player, node))
        has_a_claim = watcher.queued or watcher.asks_for is not None or draft.table.locked
        if watcher.nodes and not nodes and has_a_claim:
            draft.add(WatcherAway(watcher.player))
        elif nodes != watcher.nodes:
            draft.add(Watching(structs.replace(watcher, nodes=nodes)))
    for screen, node in draft.table.screens.items():
        if gone(screen, node):
            draft.add(ScreenSet(screen, None))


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
