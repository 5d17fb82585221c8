"""These are the types that a command's handler deals in: who sent it, and how it is listed."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from server.rooms.room import Room
from server.rooms.viewer import Viewer
from server.web.limits.quotas import Quota


@dataclass(slots=True)
class Upload:
    """This holds the parts of a replay file that have come so far."""

    timer: asyncio.TimerHandle  # gives up on the rest
    file: bytearray = field(default_factory=bytearray)
    characters: int = 0


@dataclass(slots=True)
class Caller:
    """This is the socket that sent a command, with its address's limits and the room it is in."""

    viewer: Viewer
    quota: Quota
    same_site: bool  # it is our own page, or a program
    room: Room[Any, Any] | None = None
    upload: Upload | None = None
    only_return: bool = False  # its address has no guess left, so it may not come anywhere new
    only_watch: bool = False  # it was opened as `/ws?watch`, and may do nothing else
    end_watch: Callable[[], None] = lambda: None

    @property
    def place(self) -> Room[Any, Any]:
        """Give the socket's room, for a handler that is only ever called in one."""
        assert self.room
        return self.room

    def drop_upload(self) -> None:
        """Forget a replay file that was coming, and give its memory back to the address."""
        if upload := self.upload:
            self.upload = None
            upload.timer.cancel()
            self.quota.account.release_upload(len(upload.file))


Handler: TypeAlias = Callable[[Caller, Any], Awaitable[None]]


@dataclass(frozen=True, kw_only=True)
class Handlers:
    """These are one feature's handlers, by each command's type and by where its socket must be."""

    anywhere: Mapping[type, Handler] = field(default_factory=dict)
    watching: Mapping[type, Handler] = field(default_factory=dict)  # and anywhere else
    at_a_table: Mapping[type, Handler] = field(default_factory=dict)
    in_a_club: Mapping[type, Handler] = field(default_factory=dict)
