"""A short code puts a table or a club on a television."""

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import MoveCode, Screen
from server import codes
from server.features.players import devices
from server.features.players.commands import redeem
from server.game.roster import screens
from server.settings import Settings
from server.store.base import Store
from server.web.caller import Caller


class Screens:
    """This hands out the codes for shared screens, and redeems them."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._life = store, settings.timing.move_code

    async def offer(self, caller: Caller, _: c.OfferScreen) -> None:
        """Give a new token a pass to the caller's place, and send the code that leads to it."""
        room, token = caller.place, codes.token_for(None)
        if screens.is_screen(caller.viewer.player):
            raise Refusal("not_allowed", "A shared screen cannot invite another.")
        caller.quota.spend_new_row()
        player, sponsor = codes.hashed(token), caller.viewer.player
        await room.submit(lambda draft: screens.give_pass(draft, player, sponsor))
        secret = f"{token} {getattr(room.state, 'code', room.code)}"
        until = self._store.now() + self._life
        code = await devices.offer(self._store.documents, secret, until, codes.SCREEN_CODE_LENGTH)
        caller.viewer.send(MoveCode(code, until))

    async def claim(self, caller: Caller, command: c.ClaimScreen) -> None:
        """Send a television the token and the place behind the code that was typed on it."""
        secret = await redeem(caller, self._store, command.code, codes.SCREEN_CODE_LENGTH)
        token, code = secret.split()
        is_club = len(code) == codes.CLUB_CODE_LENGTH
        caller.viewer.send(Screen(token, club=code) if is_club else Screen(token, table=code))
