"""Who sits where: people, bots, and guests who are waiting for a seat."""

from typing import Final

from engine import teams
from engine.bots import Level
from engine.refusal import Refusal
from server.game.roster import presence, vouching
from server.game.roster.names import told_apart
from server.game.table.draft import TableDraft
from server.game.table.facts import GuestSet, Left, Rearranged, Sat, TakingTurns
from server.game.table.state import Seat, Table, bot_id

BOT_NAMES: Final = ("Dot", "Pip", "Zig", "Mo")


def add_bot(draft: TableDraft, level: Level, seat: int | None = None, score: int = 0) -> None:
    table = draft.table
    seat = table.free[0] if seat is None else seat
    if table.seats[seat]:
        raise Refusal("seat_taken", "That seat is taken.")
    taken = [table.who(number).name for number, one in table.occupied.items() if one.bot]
    name = told_apart(min((BOT_NAMES[seat - 1], *BOT_NAMES), key=taken.count), table.names)
    draft.add(Sat(seat, Seat(bot_id(name), level), score))


def arrange(draft: TableDraft, swap: tuple[int, int] | None) -> None:
    """Swap two seats, or with none named draw new partners."""
    order = [0, 1, 2, 3]
    if swap:
        order[swap[0]], order[swap[1]] = swap[1], swap[0]
    else:  # either of these gives everyone a new partner
        order = draft.context.rng.choice([[0, 2, 3, 1], [0, 3, 1, 2]])
    draft.add(Rearranged(tuple(order)))


def seat_for_person(table: Table) -> int | None:
    """A free seat, or failing that the last bot's."""
    bots = [seat for seat, who in table.occupied.items() if who.bot]
    return next(iter(table.free + bots[::-1]), None)


def seat_person(draft: TableDraft, seat: int, id: str) -> None:
    """Seat someone who is in the roster, in place of any bot. In a match they keep their score."""
    table = draft.table
    if bot := table.seats[seat]:
        draft.add(Left(seat, bot.who, "replaced"))
    player = draft.roster.people[id].player
    vouching.withdraw(draft, player)  # one seat is all that they can have
    own = dict(table.departed).get(player, 0)
    partner = teams.partner(table.rules, seat)
    score = own if partner is None else table.match.scores[partner]
    draft.add(Sat(seat, Seat(id, since_deal=table.deals), score if table.in_match else 0))
    if draft.roster.people[id].away:
        # The countdown on a seat begins now, where everyone sees it.
        draft.amend(id, waited_at=draft.now, seated_asleep=table.policy.private)
    if id == table.waiting_host:
        draft.change_roster(host=id, absent_hosts={})
        draft.add(TakingTurns(table.take_turns))


def seat_latecomers(draft: TableDraft) -> None:
    """Seat the guests who wait, in the order that they came. It is only called between rounds."""
    table = draft.table
    if table.phase == "match_over" and not table.policy.private:  # it is about to close
        return
    for id in table.queue:
        if table.asked_for(id) is None and (seat := seat_for_person(table)) is not None:
            seat_person(draft, seat, id)


def unseat(draft: TableDraft, seat: int) -> None:
    """Move a person from their seat to the back of the queue. A host keeps their role."""
    id = draft.table.seat(seat).who
    keep_the_role_for(draft, id)
    draft.add(Left(seat, id, "replaced"))


def keep_the_role_for(draft: TableDraft, id: str) -> None:
    """If this person is the host, they will still be when they have no seat."""
    if id == (draft.table.rightful_host or draft.roster.host):
        draft.add(TakingTurns(draft.table.take_turns, id))


def leave_out_the_absent(draft: TableDraft, host: str) -> None:
    """Before a new match, queue those who are away. They are seated at a deal after they return.

    The host has just asked for the match, so is here, even if their node has been taken for dead.
    """
    table, spoken_for = draft.table, draft.roster.open_requests.values()
    absent = [
        id
        for id, who in draft.roster.people.items()
        if who.away and who.player not in spoken_for and id != host
    ]
    presence.excuse(draft, absent)
    for id in absent:
        if (seat := table.seat_with(id)) is not None:
            unseat(draft, seat)
    if table.people and table.seat_with(draft.roster.host) is None:
        draft.change_roster(host=table.seat(next(iter(table.people))).who, absent_hosts={})


def queue(draft: TableDraft, player: str, want: bool) -> None:
    """Put a guest in the queue for a seat, or take them out of it to watch."""
    table, id = draft.table, draft.table.id_for(player)
    if id not in table.guests:
        raise Refusal("already_seated", "You already have a seat.")
    if table.guests[id] != want:
        draft.add(GuestSet(id, want))
    if not table.in_match:
        seat_latecomers(draft)
