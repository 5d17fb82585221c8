"""This gathers what the home page shows of a player, and says which news could change it."""

from protocol.messages import Player
from server.features.players import places, solo_progress
from server.features.players.record import PlayerRecord
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.table.summary import TableSummary
from server.rooms.news import LIVE_NODES
from server.store.base import Store


async def read(store: Store, player: str, day: str) -> Player:
    """Give a player's profile, places and progress. An empty id stands for a replaced token."""
    if not player:
        return Player(replaced=True)
    record = await store.documents.get(PlayerRecord, player)
    if record and record.erased:
        return Player(erased=True)
    return Player(
        record.profile if record else None,
        tables=await places.tables_of(store.documents, player),
        clubs=await places.clubs_of(store, player),
        solo=solo_progress.progress(record, day, store.calendar_time()) if record else None,
    )


def topics_of(player: str, shown: Player) -> set[str]:
    """Name the topics whose news could change what `read` gave.

    The indexes tell of new places. A place that the player leaves is then in neither of them, so
    each place is also followed by its id.
    """
    topics = {player, TableSummary.holding(player), ClubSummary.holding(player)}
    topics.update(table.code for table in shown.tables or ())
    for club in shown.clubs or ():
        topics.add(log := log_of(club.code))
        if club.here:
            topics.add(LIVE_NODES)
        if club.names:  # they are kept in documents of their own
            topics.update(document.id for document in ClubSummary.all_deleted(log))
    return topics
