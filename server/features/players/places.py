"""This lists a player's tables and clubs from their summaries, so that no log is opened."""

from collections.abc import Iterable, Sequence
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.player import OwnClub, OwnTable
from server.formats.document import LogSummary, Present, naming
from server.game.club.kind import LOG_PREFIX, log_of
from server.game.club.summary import ClubSummary, MemberNames
from server.game.table.summary import TableSummary
from server.store.base import Store
from server.store.documents import Documents

MOST_CLUBS: Final = 50
TABLES_LISTED: Final = 50
_NAMES_LISTED: Final = 3


async def tables_of(documents: Documents, player: str) -> tuple[OwnTable, ...]:
    found = await documents.top(TableSummary, TableSummary.holding(player), TABLES_LISTED)
    return tuple(
        OwnTable(
            code,
            tuple(who.name for who in table.people if who.player != player)[:_NAMES_LISTED],
            table.round > 0,
            table.club and table.club.removeprefix(LOG_PREFIX),
            table.used,
            table.round,
            table.bots,
            table.day,
            table.challenge,
        )
        for code, table in found.items()
        # A table that has split only leads on to their club.
        if not (table.split or table.played_out)
    )


async def clubs_of(store: Store, player: str) -> tuple[OwnClub, ...]:
    found = await store.documents.top(ClubSummary, ClubSummary.holding(player), 2 * MOST_CLUBS)
    clubs = sorted(found.values(), key=lambda club: -club.used)
    dead = await dead_nodes(store, clubs)
    return tuple(
        [await _own_club(store.documents, club, player, here(club, dead)) for club in clubs]
    )


async def _own_club(
    documents: Documents, club: ClubSummary, player: str, present: list[Present]
) -> OwnClub:
    unread = sum(who.unread for who in club.people if who.player == player)
    others = [who for who in present if who.player != player][:_NAMES_LISTED]
    names = tuple(who.name for who in await named(documents, log_of(club.code), others))
    next_game = club.next_game.at if club.next_game else None
    return OwnClub(club.code, club.title, len(present), unread, next_game, names)


async def named(documents: Documents, code: str, people: Sequence[Present]) -> list[Present]:
    """Give these people of a summary with their names, which a club keeps beside its summary."""
    ids = list({MemberNames.id_for(code, who.player) for who in people if not who.name})
    groups = (await documents.get_all(MemberNames, ids)).values() if ids else ()
    names = {player: name for group in groups for player, name in group.names.items()}
    return [structs.replace(who, name=names.get(who.player, who.name)) for who in people]


async def dead_nodes(store: Store, summaries: Iterable[LogSummary]) -> frozenset[str]:
    """Give the dead nodes that these summaries name, as a log unopened since a crash still does."""
    nodes = {node for one in summaries for who in one.people for node in who.nodes} - {store.node}
    return frozenset(await store.dead_among(nodes) if nodes else ())


def here(summary: LogSummary, dead: frozenset[str]) -> list[Present]:
    """List those who are connected to a node that is not among the `dead`."""
    return [who for who in summary.people if not dead.issuperset(who.nodes)]


async def has_room_for_a_club(documents: Documents, player: str) -> bool:
    return await documents.count_above(ClubSummary.holding(player), -1) < MOST_CLUBS


def too_many_clubs() -> Refusal:
    return Refusal("club_limit", f"A player can be in {MOST_CLUBS} clubs. Leave one first.")


async def names_of(documents: Documents, player: str) -> set[str]:
    return {
        who.name
        for type in (TableSummary, ClubSummary)
        for code, place in (await documents.top(type, type.holding(player), MOST_CLUBS)).items()
        for who in await named(documents, code, [p for p in place.people if p.player == player])
    }


async def logs_naming(documents: Documents, player: str, aliases: Iterable[str] = ()) -> set[str]:
    indexes = [TableSummary.holding(player), ClubSummary.holding(player)]
    indexes += map(naming, (player, *aliases))
    return {code for index in indexes async for codes in documents.walk(index) for code in codes}
