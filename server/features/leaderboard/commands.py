"""With this command a player leaves the leaderboard, or comes back to it."""

from engine.refusal import Refusal
from protocol import commands as c
from server.features.leaderboard import standings
from server.features.players.commands import Players
from server.features.players.record import OFF_THE_BOARD, PlayerRecord
from server.formats.document import EVERYONE
from server.settings import Settings
from server.store.base import Store
from server.web.caller import Caller, Handlers


class Listings:
    """This handles `listing`, which needs no table."""

    def __init__(self, store: Store, settings: Settings, players: Players) -> None:
        self._documents, self._settings, self._players = store.documents, settings, players
        self.handlers = Handlers(anywhere={c.Listing: players.with_player(self._set_listed)})

    async def _set_listed(self, caller: Caller, player: str, command: c.Listing) -> None:
        def change(record: PlayerRecord | None) -> PlayerRecord:
            record = record or self._players.new_record(caller)
            record.refuse_if("erased")
            if not command.listed:
                return standings.taken_off(record, "self")
            return record.but(unlisted=None) if record.unlisted == "self" else record

        known = await self._players.record_of(player)
        if not command.listed and not (known and known.unlisted):
            await self._allow_an_opt_out(known.source if known else caller.viewer.source)
            caller.quota.spend_new_row()
        if known or not command.listed:
            await self._documents.update(PlayerRecord, player, change)

    async def _allow_an_opt_out(self, source: str) -> None:
        """Refuse those who hold the most opt-outs once there are too many, as none is dropped."""
        size, bound = self._documents.size, self._settings.max_players
        crowds = await size(OFF_THE_BOARD, source) >= max(bound // 100, 100)
        if crowds and await size(OFF_THE_BOARD, EVERYONE) >= bound:
            raise Refusal("too_many_requests", "Too many players from your network are unlisted.")
