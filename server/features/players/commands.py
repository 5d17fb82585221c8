"""These handlers are for the commands about a player, which need no table."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Final

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import MoveCode, Player
from server import codes
from server.features.players import changes, devices, tokens
from server.features.players.record import PlayerRecord
from server.features.players.results import Results
from server.features.players.updates import Updates
from server.game.roster.identity import REFUSALS
from server.settings import Settings
from server.store.base import Store
from server.store.errors import StoreDown
from server.store.site import Sources
from server.web.caller import Caller, Handler, Handlers

_UPDATE_COST: Final = 30  # against an address's requests a minute
_MOST_STORED_TOKENS: Final = 10_000  # from one address, as none is ever dropped


class Players:
    """This saves, erases and moves players, and checks each one who comes to a place."""

    def __init__(
        self, store: Store, settings: Settings, results: Results, updates: Updates
    ) -> None:
        self._store, self._documents, self._settings = store, store.documents, settings
        self._results, self._updates, self._sources = results, updates, Sources(store.documents)
        self.handlers = Handlers(
            anywhere={
                c.SavePlayer: self.with_player(self._save),
                c.ErasePlayer: self.with_player(self._erase),
                c.OfferPlayer: self.with_player(self._offer),
                c.ClaimPlayer: self._claim,
                c.ReplaceToken: self._replace_token,
            }
        )

    async def holder_of(self, token: str) -> tokens.Holder:
        return await tokens.holder_of(self._documents, token)

    async def check_arrival(self, caller: Caller, player: str) -> PlayerRecord | None:
        """Refuse a player who is banned or erased, and otherwise give their record, if any."""
        caller.viewer.source = await self._sources.of(caller.quota.address)
        if record := await self._documents.get(PlayerRecord, player):
            record.refuse_if("banned", "erased")
        return record

    async def note_arrival(self, caller: Caller, known: PlayerRecord | None) -> None:
        """Store a record for someone who has come in. `known` is what `check_arrival` gave.

        Nobody is kept from a game for want of an allowance, only off the leaderboard.
        """
        player = caller.viewer.player
        charge = not known or known.uncharged
        uncharged = charge and not caller.quota.new_rows.spend()

        def is_replaced(record: PlayerRecord) -> bool:
            return record.generation > caller.viewer.generation

        def change(record: PlayerRecord | None) -> PlayerRecord:
            record = (record or self.new_record(caller)).with_old_aliases()
            if (
                record.out
                or is_replaced(record)
                or (known and known.identity(player) != record.identity(player))
            ):
                # It changed as they came in, so that update may have missed this place.
                return record.changed()
            return record.but(uncharged=uncharged) if charge else record

        with suppress(StoreDown):  # they have been let in
            await self._documents.update(PlayerRecord, player, change)

    def with_player(self, handle: Callable[[Caller, str, Any], Awaitable[None]]) -> Handler:
        """Make a handler for a command that has a `token`. `handle` is also given its player."""

        async def handler(caller: Caller, command: Any) -> None:
            await self._results.count()
            caller.viewer.source = await self._sources.of(caller.quota.address)
            await handle(caller, await tokens.player_of(self._documents, command.token), command)

        return handler

    def new_record(self, caller: Caller) -> PlayerRecord:
        return PlayerRecord(self._store.now(), caller.viewer.source)

    async def record_of(self, player: str) -> PlayerRecord | None:
        """Give a player's record, if they have one, and refuse if they were erased."""
        if record := await self._documents.get(PlayerRecord, player):
            record.refuse_if("erased")
        return record

    async def _save(self, caller: Caller, player: str, command: c.SavePlayer) -> None:
        def change(record: PlayerRecord | None) -> PlayerRecord:
            return changes.saved(record or self.new_record(caller), command, self._store.now())

        codes.require_token(command.token)
        known = await self.record_of(player)
        if not known or known.uncharged:
            caller.quota.spend_new_row()
        elif known.profile and change(known).changes > known.changes:
            caller.quota.spend_requests(_UPDATE_COST)
        saved = await self._documents.update(PlayerRecord, player, change)
        if saved.changes:
            await self._updates.finish(player)
        caller.viewer.send(Player(saved.profile, link=caller.viewer.link_base))

    async def _erase(self, caller: Caller, player: str, _: c.ErasePlayer) -> None:
        if not await self._documents.get(PlayerRecord, player):
            caller.quota.spend_new_row()
        await changes.erase(self._documents, player, caller.viewer.source, self._store.now())
        await self._answer_and_put_out(caller, player, Player(), "erased")

    async def _replace_token(self, caller: Caller, command: c.ReplaceToken) -> None:
        new = command.new_token or codes.token_for(None)
        for token in (command.token, new):
            codes.require_token(token)
        source = await self._sources.of(caller.quota.address)
        if await self._documents.size(tokens.TOKENS, source) >= _MOST_STORED_TOKENS:
            raise Refusal("too_many_requests", "Your network has replaced too many tokens.")
        caller.quota.spend_new_row()
        caller.quota.spend_requests(_UPDATE_COST)
        player = await tokens.replace(
            self._documents, command.token, new, source, self._store.now()
        )
        record = await self.record_of(player)
        answer = Player(record.profile if record else None, new, caller.viewer.link_base)
        await self._answer_and_put_out(caller, player, answer, "replaced")

    async def _answer_and_put_out(
        self, caller: Caller, player: str, answer: Player, why: str
    ) -> None:
        """Answer once the change is everywhere, and only then close the caller's own socket."""
        viewer = caller.viewer
        if own_room := viewer.player == player and caller.room:
            own_room.audience.drop(viewer)
        await self._updates.finish(player)
        viewer.send(answer)
        if own_room:
            viewer.refuse_and_close(why, REFUSALS[why])

    async def _offer(self, caller: Caller, player: str, command: c.OfferPlayer) -> None:
        codes.require_token(command.token)
        await self.record_of(player)
        caller.quota.spend_new_row()
        until = self._store.now() + self._settings.timing.move_code
        code = await devices.offer(self._documents, command.token, until)
        caller.viewer.send(MoveCode(code, until))

    async def _claim(self, caller: Caller, command: c.ClaimPlayer) -> None:
        token = await redeem(caller, self._store, command.code, codes.PLAYER_CODE_LENGTH)
        await self._results.count()
        record = await self.record_of(await tokens.player_of(self._documents, token))
        caller.viewer.send(Player(record.profile if record else None, token))


async def redeem(caller: Caller, store: Store, typed: str, length: int) -> str:
    """Give the secret behind a code that works once. A wrong code counts as a guess."""
    async with caller.quota.guess():
        code = codes.read_code(typed, length)
        if not (secret := code and await devices.claim(store.documents, code, store.now())):
            raise Refusal("bad_move_code", "That code is wrong, used or out of date.")
        return secret
