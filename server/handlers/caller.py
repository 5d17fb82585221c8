"""Who sent a command, and the shape of whatever handles it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from engine.refusal import Refusal
from server import codes
from server.net.limits import Quota
from server.players import devices
from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.store.base import Store


@dataclass(slots=True)
class Caller:
    viewer: Viewer
    quota: Quota
    same_site: bool  # it is our own page, or a program
    room: Room[Any, Any] | None = None
    upload: str = ""  # the parts of a replay file so far

    @property
    def place(self) -> Room[Any, Any]:
        assert self.room
        return self.room

    async def redeem(self, store: Store, typed: str, length: int) -> str:
        """The secret behind a code that works once. A wrong code counts as a guess."""
        self.quota.require_a_guess()
        code = codes.read_code(typed, length)
        if not (secret := code and await devices.claim(store.documents, code, store.now())):
            self.quota.wrong_codes.spend()
            raise Refusal("bad_move_code", "That code is wrong, used or out of date.")
        return secret


Handler: TypeAlias = Callable[[Caller, Any], Awaitable[None]]
Routes: TypeAlias = dict[type, Handler]
