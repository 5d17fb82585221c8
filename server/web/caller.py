"""Who sent a command, and the shape of whatever handles it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from engine.refusal import Refusal
from server import codes
from server.features.players import devices
from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.store.base import Store
from server.web.limits.quotas import Quota


@dataclass(slots=True)
class Upload:
    """This holds the parts of a replay file that have come so far."""

    timer: asyncio.TimerHandle  # gives up on the rest
    file: bytearray = field(default_factory=bytearray)
    characters: int = 0


@dataclass(slots=True)
class Caller:
    viewer: Viewer
    quota: Quota
    same_site: bool  # it is our own page, or a program
    room: Room[Any, Any] | None = None
    upload: Upload | None = None
    only_return: bool = False  # its address has no guess left, so it may not come anywhere new

    @property
    def place(self) -> Room[Any, Any]:
        assert self.room
        return self.room

    def drop_upload(self) -> None:
        if upload := self.upload:
            self.upload = None
            upload.timer.cancel()
            self.quota.account.release_upload(len(upload.file))

    async def redeem(self, store: Store, typed: str, length: int) -> str:
        """The secret behind a code that works once. A wrong code counts as a guess."""
        async with self.quota.guess():
            code = codes.read_code(typed, length)
            if not (secret := code and await devices.claim(store.documents, code, store.now())):
                raise Refusal("bad_move_code", "That code is wrong, used or out of date.")
            return secret


Handler: TypeAlias = Callable[[Caller, Any], Awaitable[None]]
Routes: TypeAlias = dict[type, Handler]
