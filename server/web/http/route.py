"""These are the types of an HTTP route, and of what it answers with."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import NamedTuple, TypeAlias

import msgspec
from websockets.http11 import Request


class Reply(NamedTuple):
    """This is a route's answer. The router adds the headers that every answer has."""

    body: bytes
    type: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    headers: tuple[tuple[str, str], ...] = ()


class Route(NamedTuple):
    """This is what answers one path. `reply` is given the request and its parsed query."""

    reply: Callable[[Request, dict[str, str]], Awaitable[Reply]]
    cost: int  # against the address's requests a minute
    takes_a_code: bool = False  # its "not found" then counts as a wrong guess


Routes: TypeAlias = dict[str, Route]  # by path


def json_reply(value: object) -> Reply:
    return Reply(msgspec.json.encode(value), "application/json")
