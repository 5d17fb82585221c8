"""A player who has already been up some of the ladder."""

from server.features.players import tokens
from server.features.players.record import PlayerRecord


async def give_stars(lobby, token, stars):
    store = lobby.service.node.store

    def change(record):
        return (record or PlayerRecord(store.now())).but(stars=tuple(stars), steps_won=len(stars))

    await store.documents.update(
        PlayerRecord, await tokens.player_of(store.documents, token), change
    )
