"""What the server sends."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from protocol.events import Event, Why
from protocol.view import View

Farewell: TypeAlias = Why | Literal["moved", "closed"]


class _Message(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Welcome(_Message, tag="welcome", frozen=True):
    protocol: int
    table: str
    token: str
    now: int
    view: View
    link: str | None = None  # the invitation, where the page's own address would not do


class Patch(_Message, tag="patch", frozen=True):
    diff: dict[str, Any]
    events: tuple[Event, ...] = ()


class Error(_Message, tag="error", frozen=True):
    code: str
    message: str


class Pong(_Message, tag="pong", frozen=True):
    now: int


class MoveCode(_Message, tag="move_code", frozen=True):
    code: str
    until: int


class Bye(_Message, tag="bye", frozen=True):
    """The viewer is no longer at this table. The socket closes, and should not reconnect."""

    why: Farewell


Message: TypeAlias = Welcome | Patch | Error | Pong | MoveCode | Bye
