"""Who sits where: people, bots, and watchers who are waiting for a seat."""

from typing import Final

from msgspec import structs

from engine import teams
from engine.bots import Level
from engine.refusal import Refusal
from server.game.roster.names import told_apart
from server.game.table.draft import TableDraft
from server.game.table.facts import Awaited, Left, Rearranged, Sat, TakingTurns, Watching
from server.game.table.state import Seat, Table, Watcher

BOT_NAMES: Final = ("Dot", "Pip", "Zig", "Mo")


def add_bot(draft: TableDraft, level: Level, seat: int | None = None, score: int = 0) -> None:
    table = draft.table
    seat = table.free[0] if seat is None else seat
    if table.seats[seat]:
        raise Refusal("seat_taken", "That seat is taken.")
    taken = [who.name for who in table.occupied.values() if who.bot]
    name = told_apart(min((BOT_NAMES[seat - 1], *BOT_NAMES), key=taken.count), table.names)
    draft.add(Sat(seat, Seat(name, bot=level), score))


def arrange(draft: TableDraft, swap: tuple[int, int] | None) -> None:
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


def seat_person(draft: TableDraft, seat: int, who: Seat) -> None:
    table = draft.table
    if bot := table.seats[seat]:
        draft.add(Left(seat, bot.name, None, "replaced"))
    partner, own = teams.partner(table.rules, seat), dict(table.departed).get(who.player or "", 0)
    score = own if partner is None else table.match.scores[partner]
    draft.add(
        Sat(seat, structs.replace(who, since_deal=table.deals), score if table.in_match else 0)
    )


def seat_latecomers(draft: TableDraft) -> None:
    """In the order that they came. Only called between rounds."""
    if draft.table.phase == "match_over" and not draft.table.policy.private:  # it is about to close
        return
    for watcher in draft.table.watchers:
        ready = watcher.queued and watcher.nodes and draft.table.asked_for(watcher) is None
        if ready and (seat := seat_for_person(draft.table)) is not None:
            seat_person(draft, seat, watcher.seated())


def unseat_the_absent(draft: TableDraft) -> None:
    """Before a new match. They wait for a seat, and get one at the first deal after they return."""
    spoken_for = draft.table.all_requests.values()
    for seat, who in draft.table.people.items():
        if who.player and who.away and not who.expected and who.player not in spoken_for:
            if who.player == draft.table.rightful_host:
                draft.add(TakingTurns(draft.table.take_turns, who.player))
            draft.add(Left(seat, who.name, who.player, "replaced"))
            draft.add(Awaited(Watcher.from_seat(who)))


def queue(draft: TableDraft, player: str, want: bool) -> None:
    watcher = draft.table.watcher(player)
    if not watcher:
        raise Refusal("already_seated", "You already have a seat.")
    if watcher.queued != want:
        draft.add(Watching(structs.replace(watcher, queued=want)))
    if not draft.table.in_match:
        seat_latecomers(draft)
