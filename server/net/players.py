"""The commands about a player, which need no table."""

from hashlib import shake_256

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import MoveCode, Player
from protocol.player import Profile
from server import codes
from server.net.limits import Quota
from server.people.names import NAME_LIMIT, tidy
from server.rooms.guest import Guest
from server.settings import Settings
from server.store.base import Store


class Players:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._records, self._settings = store, store.records, settings
        self._players = store.records.players

    async def obey(self, guest: Guest, quota: Quota, command: c.PlayerCommand) -> None:
        if isinstance(command, c.ClaimPlayer):
            await self._claim(guest, quota, command.code)
            return
        player = codes.hashed(command.token)
        match command:
            case c.Listing():
                if not command.listed:
                    _allow_a_new_row(quota)
                await self._records.set_listed(player, command.listed, self._store.now())
            case c.SavePlayer():
                await self._save(quota, player, command)
                guest.send(Player(await self._players.profile(player), link=guest.link_base))
            case c.ErasePlayer():
                await self._records.erase(player)
                guest.send(Player())
            case c.OfferPlayer():
                await self._offer(guest, quota, command.token)

    async def _save(self, quota: Quota, player: str, command: c.SavePlayer) -> None:
        _check_token(command.token)
        if not await self._players.profile(player):
            _allow_a_new_row(quota)
        name = tidy(command.name, NAME_LIMIT)
        profile = Profile(name, command.face, command.settings, command.stats)
        await self._players.save(
            player, profile, self._store.now(), reset_stats=command.reset_stats
        )

    async def _offer(self, guest: Guest, quota: Quota, token: str) -> None:
        _check_token(token)
        _allow_a_new_row(quota)
        code = codes.new_code(codes.PLAYER_CODE_LENGTH)
        until = self._store.now() + self._settings.timing.move_code
        await self._players.offer(codes.hashed(code), _sealed(token.encode(), code), until)
        guest.send(MoveCode(code, until))

    async def _claim(self, guest: Guest, quota: Quota, typed: str) -> None:
        if not quota.wrong_codes.has():
            raise Refusal("too_many_guesses", "Your network has tried too many wrong codes.")
        code = codes.read_code(typed, codes.PLAYER_CODE_LENGTH)
        sealed = code and await self._players.claim(codes.hashed(code), self._store.now())
        if not code or not sealed:
            quota.wrong_codes.spend()
            raise Refusal("bad_move_code", "That code is wrong, used or out of date.")
        token = _sealed(sealed, code).decode()
        guest.send(Player(await self._players.profile(codes.hashed(token)), token))


def _sealed(token: bytes, code: str) -> bytes:
    """Its own inverse. The store has only the code's hash, so it never holds a usable token."""
    pad = shake_256(f"seal:{code}".encode()).digest(len(token))
    return bytes(a ^ b for a, b in zip(token, pad, strict=True))


def _check_token(token: str) -> None:
    if codes.token_for(token) != token:
        raise Refusal("bad_message", "A token is 32 letters, digits, - and _.")


def _allow_a_new_row(quota: Quota) -> None:
    """Any token can be stored, so this must not be a way to fill the store."""
    if not quota.new_rows.spend():
        raise Refusal("too_many_requests", "Too many changes from your network. Try later.")
