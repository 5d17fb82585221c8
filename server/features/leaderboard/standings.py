"""This reads the leaderboard for players and for the operator, and takes people off it."""

import unicodedata
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from protocol.operator import Ranked
from server.features.players.earnings import ALL_TIME
from server.features.players.record import ESTABLISHED, NEWCOMERS, Board, PlayerRecord, Unlisted
from server.formats.document import share_of
from server.store import site
from server.store.documents import Documents
from server.store.set_aside import Unreadable

By: TypeAlias = Literal["points", "wins"]

TOP: Final = 100
LISTED_FOR_THE_OPERATOR: Final = 500


class Row(Struct, omit_defaults=True):
    """This is one player's line on the board."""

    rank: int  # equal figures share one
    name: str
    wins: int
    losses: int
    points: int
    face: int | None = None
    you: bool = False


class Standings(Struct, omit_defaults=True):
    """This is the board as one player sees it."""

    season: int
    rows: list[Row]
    you: Row | None = None
    unlisted: Unlisted | None = None
    needs_name: bool = False  # the asker has figures, which are listed once they choose one


async def standings(
    documents: Documents, asker: str, by: By, *, week: int = ALL_TIME, with_bots: bool
) -> Standings:
    """Give the top of one board, with the asker's own row or the reason why they have none."""

    def row(rank: int, id: str, player: PlayerRecord) -> Row:
        return Row(rank, player.shown_name, *player.scores[board], player.face, id == asker)

    board = Board(await site.season(documents), week, with_bots)
    found = Standings(board.season, [])
    for place, (id, player) in enumerate(await _best(documents, board, by, TOP), 1):
        tied = found.rows and getattr(found.rows[-1], by) == getattr(player.scores[board], by)
        found.rows.append(row(found.rows[-1].rank if tied else place, id, player))
    if own := (await documents.get_all(PlayerRecord, [asker])).get(asker):
        found.unlisted = "operator" if own.banned_at else own.unlisted
        found.needs_name = own.counts and board in own.scores and not own.has_own_name
        if own.counts and board in own.scores and own.has_own_name:
            ahead = await documents.count_above(board.index(by), getattr(own.scores[board], by))
            found.you = row(ahead + 1, asker, own)
    return found


async def for_the_operator(documents: Documents) -> list[Ranked]:
    """List this season's best, with their ids. Games against bots are included."""
    try:
        board = Board(await site.season(documents), ALL_TIME, with_bots=True)
    except Unreadable:  # the rest of the operator's page must open, since it reports this
        return []
    return [
        Ranked(id, player.shown_name, *player.scores[board], _seconds_a_round(player))
        for id, player in await _best(documents, board, "points", LISTED_FOR_THE_OPERATOR)
    ]


def taken_off(player: PlayerRecord, by: Unlisted) -> PlayerRecord:
    """Give the record with its scores erased. A player's choice cannot replace the operator's."""
    unlisted = "operator" if player.unlisted == "operator" else by
    return player.but(unlisted=unlisted, scores={}, last_name_used="")


async def remove(documents: Documents, name: str) -> int:
    """Take everyone of this name off for good, and say how many there were."""
    found = {
        id: player
        for pool in (ESTABLISHED, NEWCOMERS)
        async for ids in documents.walk(share_of(pool))
        for id, player in (await documents.get_all(PlayerRecord, ids)).items()
        if player.scores and _plain(player.shown_name) == _plain(name)
    }
    for id, was in found.items():
        await documents.update(PlayerRecord, id, lambda now: taken_off(now or was, "operator"))  # noqa: B023
    return len(found)


async def _best(
    documents: Documents, board: Board, by: By, count: int
) -> list[tuple[str, PlayerRecord]]:
    players = await documents.top(PlayerRecord, board.index(by), count)
    # A player may have changed since the index was read.
    listed = [(id, one) for id, one in players.items() if one.counts and board in one.scores]
    return sorted(listed, key=lambda pair: -getattr(pair[1].scores[board], by))


def _seconds_a_round(player: PlayerRecord) -> float | None:
    return round(player.timed_ms / player.timed_rounds / 1000, 1) if player.timed_rounds else None


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
