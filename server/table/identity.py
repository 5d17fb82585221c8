"""What a player's new name, ban or erasure means at a table."""

from msgspec import structs

from protocol.replay import Player
from protocol.view import Highlight, Line
from server.people import chat, generations
from server.people.identity import ANONYMOUS, Identity, alias, would_change
from server.people.ids import person_id
from server.table import loans, presence, seat_requests
from server.table.draft import TableDraft
from server.table.facts import GenerationsSet, Relabelled
from server.table.state import Table


def update_place(draft: TableDraft, who: Identity) -> None:
    table = draft.table
    if (new := generations.updated(table.generations, who, table.has)) != table.generations:
        if generations.has_risen(table.generations, new, who.player):
            draft.close_screens_of(who.player)
        draft.add(GenerationsSet(new))
    if who.out:
        seat_requests.withdraw(draft, who.player)
        draft.close_screens_of(who.player)
        loans.cancel(draft, who.player)
        loans.leave(draft, who.player, who.out)
    elif table.has(who.player):
        presence.restyle(draft, who.player, who.name or None, who.face)


def update_history(draft: TableDraft, who: Identity) -> None:
    """This entry is a checkpoint, so the entries that hold the old name go."""
    table, id = draft.table, person_id(draft.table.id, who.player)
    here = table.person(who.player)
    name = ANONYMOUS if who.out else here.name if here else who.name
    face = None if who.out else who.face
    unlinked = {old for old, drawn in _unlinked(table) if who.was_called(old, drawn)}
    olds = ({old for p, old in table.former if p == who.player} | unlinked) - set(table.names)
    if not name:
        return

    def renamed(old: str) -> str:
        return name if old in olds else old

    def is_theirs(line: Line) -> bool:
        return line.who == id or line.name in unlinked

    def retold(notes: tuple[Highlight, ...]) -> tuple[Highlight, ...]:
        return tuple(
            structs.replace(note, name=renamed(note.name), other=note.other and renamed(note.other))
            for note in notes
        )

    result = table.result
    if result:
        names = {seat: renamed(old) for seat, old in result.names.items()}
        result = structs.replace(result, names=names, highlights=retold(result.highlights))
    former = tuple(pair for pair in table.former if pair[0] != who.player)
    fact = Relabelled(
        chat.relabelled(table.chat, is_theirs, name, face),
        tuple(
            structs.replace(one, name=name, face=face) if one and one.name in olds else one
            for one in table.dealt_in
        ),
        result,
        retold(table.notes),
        former if who.out or here else (*former, (who.player, name)),
    )
    if who.out or would_change(fact, table):
        draft.add(fact)


def named(table: Table) -> tuple[str, ...]:
    """The players and aliases that the table names, though they are no longer there."""
    gone = {player for player, _ in (*table.former, *table.departed)} | {*table.requests}
    return tuple(sorted(gone | {alias(*one) for one in _unlinked(table)}))


def _unlinked(table: Table) -> list[tuple[str, int | None]]:
    """Names, with their faces, of people who left before tables remembered whose they were."""
    known = {name for _, name in (*table.named, *table.former)} | {ANONYMOUS}
    people: list[Line | Player]
    people = [*(table.chat or {}).values(), *(one for one in table.dealt_in if one and not one.bot)]
    return [(one.name, one.face) for one in people if one.name not in known]
