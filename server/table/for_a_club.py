"""A table that belongs to a club: opening it, keeping seats, and reporting back."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct, structs

from engine import scoring
from engine.refusal import Refusal
from protocol.club import Sitter
from server.people.names import told_apart
from server.table import facts as f
from server.table import play, seating
from server.table.draft import TableDraft
from server.table.state import ClubTie, Seat, Table, Watcher

_NEWS: Final = frozenset(
    {f.Sat, f.Left, f.Dealt, f.Scored, f.Closed, f.Tied, f.InUse, f.BackToLobby}
    | {f.Watching, f.StoppedWatching, f.WatcherRemoved}
)


class Claim(Struct, frozen=True):
    """A member's right to a seat. Each has a higher ticket than the last."""

    ticket: int
    player: str
    name: str
    face: int | None


class Report(Struct, frozen=True, omit_defaults=True):
    """How the table stands. It waits in the club's mailbox, so it is a stored format."""

    v: int
    table: str  # its id
    ticket: int
    sitters: tuple[Sitter, ...]  # here each `member` is a player
    waiting: tuple[str, ...] = ()  # players
    round: int = 0
    over: bool = False
    replays: tuple[str, ...] = ()


def open_for(draft: TableDraft, club: str, claims: Sequence[Claim], deal: bool, fill: bool) -> None:
    for seat, claim in enumerate(claims):
        name = told_apart(claim.name, seating.names_at(draft.table))
        draft.add(f.Sat(seat, Seat(name, claim.player, face=claim.face, expected=True)))
    draft.add(f.Tied(ClubTie(club, max(claim.ticket for claim in claims))))
    if deal:
        play.start(draft, fill=fill or draft.table.rules.teams)


def honour(draft: TableDraft, claims: Sequence[Claim]) -> None:
    """It can be repeated: a claim counts once."""
    table, tie = draft.table, draft.table.tie
    assert tie
    for claim in (claim for claim in claims if claim.ticket > tie.ticket):
        if table.watcher(claim.player):
            seating.queue(draft, claim.player, True)
        elif not table.has(claim.player) and claim.player not in table.banned:
            name = told_apart(claim.name, seating.names_at(table))
            draft.add(
                f.Awaited(Watcher(name, claim.player, (), True, claim.face, away_since=draft.now))
            )
        draft.add(f.Tied(structs.replace(tie, ticket=claim.ticket)))


def refuse_at_a_club(table: Table) -> None:
    if table.tie:
        raise Refusal("club_table", "At a club's table, that is for the club to decide.")


def report(draft: TableDraft) -> Report | None:
    table, tie = draft.table, draft.table.tie
    if not tie or _NEWS.isdisjoint(map(type, draft.facts)):
        return None
    result = table.result if table.phase == "match_over" else None
    winners = scoring.winners(result) if result else ()
    sitters = [
        Sitter(who.name, table.match.scores[seat], who.player, who.bot, seat in winners)
        for seat, who in table.occupied.items()
    ]
    if result:
        sitters += [Sitter("", score, player, left=True) for player, score in table.departed]
    return Report(
        1,
        table.id,
        tie.ticket,
        tuple(sitters),
        tuple(watcher.player for watcher in table.watchers if watcher.queued),
        table.match.rounds if table.phase != "lobby" else 0,
        table.closed or result is not None,
        tie.replays if result else (),
    )
