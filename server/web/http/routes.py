"""What an HTTP route is, and what it answers with."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request


class Reply(NamedTuple):
    body: bytes
    type: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    headers: tuple[tuple[str, str], ...] = ()


class Route(NamedTuple):
    reply: Callable[[Request, dict[str, str]], Awaitable[Reply]]
    cost: int  # against the address's requests a minute
    takes_a_code: bool = False  # its "not found" then counts as a wrong guess
