"""Requests that no HTTP client would send as they are."""

import asyncio

import pytest

from tests.support.sockets import PATIENCE


def raw_request(line, *headers, body=b""):
    sized = [f"Content-Length: {len(body)}"] if body else []
    lines = [f"{line} HTTP/1.1", "Host: 127.0.0.1", *headers, *sized, "", ""]
    return "\r\n".join(lines).encode() + body


async def status_of(port, request, tls=None):
    """0 if the connection ends with no answer."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, ssl=tls)
    try:
        writer.write(request)
        return int((await asyncio.wait_for(reader.readline(), PATIENCE))[9:12] or 0)
    finally:
        writer.transport.abort()


_CHUNKED = raw_request("PUT /", "Transfer-Encoding: chunked") + b"1\r\na\r\n0\r\n\r\n"
UNREADABLE_REQUESTS = [
    pytest.param(request, status, id=name)
    for name, request, status in [
        ("post", raw_request("POST /", body=b"a=1"), 405),
        ("large post", raw_request("POST /ws", body=b"a" * 300_000), 405),
        ("chunked", _CHUNKED, 405),
        ("get with a body", raw_request("GET /", body=b"a=1"), 400),
        ("raw accent", raw_request("GET /?é"), 400),
        ("long address", raw_request("GET /?" + "a" * 100_000), 414),
        ("long header", raw_request("GET /", "Cookie: " + "a" * 100_000), 431),
        ("many headers", raw_request("GET /", *(f"X-{n}: a" for n in range(200))), 431),
        ("large headers", raw_request("GET /", *(f"X-{n}: {'a' * 7000}" for n in range(20))), 431),
    ]
]
