"""Arriving at a table, dropping out and coming back, and what each does to the game."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from msgspec import structs

from engine.refusal import Refusal
from server.game.roster import changes, presence, screens, vouching
from server.game.roster.facts import PersonSet, WhyGone
from server.game.roster.names import clean_name, told_apart
from server.game.roster.state import Person
from server.game.table import holding, play, seating
from server.game.table.draft import TableDraft
from server.game.table.facts import Clock, GuestSet, Interrupted, StandIn, TakingTurns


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
    device: str = "",
    sent_here: bool = False,
) -> None:
    """Let a player in, or back to their place. `sent_here` is for one whom the server seats."""
    table = draft.table
    table.refuse_the_removed(player)
    with waking(draft):
        if who := table.person(player):
            id = table.id_for(player)
            _come_back(draft, id, node)
            changes.rename(draft, id, None, face)
            draft.amend(id, grace=grace or who.grace, program=program or who.program)
        elif table.roster.locked or (table.policy.starts_itself and not sent_here):
            raise Refusal("door_locked", "The host has locked this table.")
        else:
            name = told_apart(clean_name(name), table.names)
            who = Person(player, name, face, program, grace, nodes=(node,), seen=draft.now)
            if table.phase == "match_over":
                who = structs.replace(who, came_after=table.deals)
            _arrive(draft, who, queued=sent_here or (table.policy.private and not watch))
        if not table.club_link:  # a club has said who shares one
            presence.note_device(draft, player, device)


def show_on(draft: TableDraft, screen: str, node: str) -> None:
    table, roster = draft.table, draft.roster
    table.refuse_the_removed(screens.sponsor(roster, screen))
    if (roster.locked or table.policy.starts_itself) and not screens.is_known(roster, screen):
        raise Refusal("door_locked", "The host has locked this table.")
    screens.show_on(draft, screen, node)


@contextmanager
def waking(draft: TableDraft) -> Iterator[None]:
    """Wrap a change that may wake the table. If it does, every clock starts afresh."""
    was_awake, was_cut_off = draft.table.awake, draft.table.cut_off
    yield
    if was_cut_off and not draft.table.cut_off:
        if draft.table.interrupted_until:
            draft.add(Interrupted(0))
        play.restart_clocks(draft)
    elif draft.table.awake and not was_awake:
        play.restart_clocks(draft)


def interrupt(draft: TableDraft) -> None:
    """Have the table wait for whoever is away, because the server's own link has failed."""
    if len(draft.table.people) > 1:
        draft.add(Interrupted(draft.now + draft.context.timing.interruption))


def play_on(draft: TableDraft) -> None:
    """Stop waiting for those who were cut off. They are now away like anyone else."""
    if draft.table.interrupted_until:
        with waking(draft):
            draft.add(Interrupted(0))


def mark_here(draft: TableDraft, node: str, here: Collection[str]) -> None:
    """Note that these players have sockets on this node."""
    with waking(draft):
        for id, who in draft.roster.people.items():
            if who.player in here:
                _connect(draft, id, node)


def mark_away(draft: TableDraft, gone: Callable[[str, str], bool]) -> None:
    """Drop each connection for which `gone(player, node)` holds.

    A guest who only watched keeps no place, unless they need it for the lock or a role.
    """
    table, roster = draft.table, draft.roster
    for id in presence.disconnect(draft, gone):
        has_a_claim = roster.locked or roster.people[id].player in roster.requests
        if table.guests.get(id) is False and not (has_a_claim or table.is_host(id)):
            dismiss_guest(draft, id, None)


def dismiss_guest(draft: TableDraft, id: str, why: WhyGone | None) -> None:
    vouching.withdraw(draft, draft.roster.people[id].player)
    if id == draft.table.waiting_host:
        draft.add(TakingTurns(draft.table.take_turns))
    draft.add(GuestSet(id, None))
    draft.dismiss(id, why)


def _come_back(draft: TableDraft, id: str, node: str) -> None:
    seat = draft.table.seat_with(id)
    _connect(draft, id, node)
    if seat is not None:
        holding.hold_solo(draft, False)  # the page that asked for it may be gone
        if draft.table.seat(seat).stand_in:
            draft.add(StandIn(seat, False))


def _connect(draft: TableDraft, id: str, node: str) -> None:
    table, seat = draft.table, draft.table.seat_with(id)
    was_expected = draft.roster.people[id].expected
    if presence.connect(draft, id, node) and seat is None and not table.in_match:
        seating.seat_latecomers(draft)
    if was_expected and table.phase == "playing" and play.current_round(draft).turn == seat:
        draft.add(Clock(play.turn_deadline(draft)))
    if id in draft.roster.absent_hosts:
        draft.change_roster(host=id, absent_hosts={})


def _arrive(draft: TableDraft, newcomer: Person, *, queued: bool) -> None:
    table, id = draft.table, draft.table.id_for(newcomer.player)
    seat = seating.seat_for_person(table) if queued and not table.in_match else None
    # Those who only watch can take half of the places, so they never keep out a player.
    if seat is None and len(table.guests) >= draft.context.max_watchers * (2 if queued else 1):
        raise Refusal("too_many_watchers", "This table has as many watchers as it can hold.")
    vouching.withdraw(draft, newcomer.player)  # they have come in as themselves
    draft.add(PersonSet(id, newcomer))
    if seat is None:
        draft.add(GuestSet(id, queued))
    else:
        seating.seat_person(draft, seat, id)
