"""The costliest things that one address can do to a server of our own on loopback."""

import json
import re
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple

from websockets.frames import Frame, Opcode

_seconds = 0  # how long this process is rude for
SOCKETS, CONNECTIONS, BURST, RATE = 200, 1500, 80, 28  # just within the default limits
LABEL = "X-Forwarded-For: 192.0.2.1\r\n"  # only a label, so that it is not the neighbours' address
PROXY = "127.0.0.2"  # they come through one, which lifts the cap on connections
UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)


class Stock(NamedTuple):
    """What the store holds for them."""

    long_table: str
    long_replay: str
    replay_text: str  # of a file that is nearly as long as can be shown
    last_player: str  # a token


def frame(**message: object) -> bytes:
    text = json.dumps(message, ensure_ascii=False)
    return Frame(Opcode.TEXT, text.encode()).serialize(mask=True)


def request(path: str, headers: str = "") -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{LABEL}{headers}\r\n".encode()


def dial(port: int) -> socket.socket:
    return socket.create_connection(("127.0.0.1", port), timeout=15, source_address=(PROXY, 0))


def enter(port: int, hello: bytes) -> socket.socket:
    raw = dial(port)
    raw.sendall(request("/ws", UPGRADE))
    raw.recv(1024)
    raw.sendall(hello)
    return raw


def until_time_is_up() -> Iterator[None]:
    end = time.monotonic() + _seconds
    while time.monotonic() < end:
        yield


def never_reading(port: int, burst: bytes, pause: float) -> None:
    """Keep sending, and come back whenever cut off."""
    clock = until_time_is_up()
    for _ in clock:
        with suppress(OSError), enter(port, frame(type="create", name="Rude")) as raw:
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)  # or it absorbs megabytes
            raw.settimeout(3)
            for _ in clock:
                raw.sendall(burst)
                time.sleep(pause)


def on_every_socket(port: int, hello: Callable[[int], bytes], pair: bytes) -> None:
    with ExitStack() as stack:
        _keep_sending([stack.enter_context(enter(port, hello(n))) for n in range(SOCKETS)], pair)


def _keep_sending(crowd: list[socket.socket], pair: bytes) -> None:
    """A full burst on all of them at once, and then as many as are allowed each second."""
    count = BURST
    for raw in crowd:
        raw.setblocking(False)
    for _ in until_time_is_up():
        for raw in crowd:
            with suppress(OSError):
                raw.send(pair * (count // 2))
                raw.recv(1 << 20)
        count = RATE
        time.sleep(1)


def all_at_once(port: int, message: bytes, count: int) -> None:
    for _ in until_time_is_up():
        with ExitStack() as stack:
            crowd = [stack.enter_context(dial(port)) for _ in range(count)]
            for raw in crowd:
                with suppress(OSError):
                    raw.sendall(message)
            for raw in crowd:
                with suppress(OSError):
                    raw.recv(1024)


def nobody(_port: int, _: Stock) -> None:
    time.sleep(_seconds)


def flood(port: int, _: Stock) -> None:
    never_reading(port, frame(type="ping") * 2000, 0)


def deaf_client(port: int, _: Stock) -> None:
    never_reading(port, frame(type="add_bot", level="x" * 200), 0.04)


def piles_of_marks(port: int, _: Stock) -> None:
    line = frame(type="say", text="a" + "\u0344" * 1000 + "\u0334" * 1000)
    on_every_socket(port, lambda _: frame(type="create", name="Rude"), line * 2)


def hints_and_bots(port: int, _: Stock) -> None:
    hello = frame(type="create", name="Rude", bots=["hard"] * 3, rules={"starting_hand": 15})
    on_every_socket(port, lambda _: hello, frame(type="hint") + frame(type="start", restart=True))


def watching(stock: Stock, number: int) -> bytes:
    token = f"{number % 20:032}"
    return frame(type="join", table=stock.long_table, name="W", token=token, watch=True)


def crowded_table(port: int, stock: Stock) -> None:
    changes = frame(type="sit") + frame(type="sit", want=False)
    on_every_socket(port, partial(watching, stock), changes)


def opening_a_long_table(port: int, stock: Stock) -> None:
    """A refused join lets the table go, so each one reads its whole log."""
    join = frame(type="join", table=stock.long_table, resume=True)
    with ExitStack() as stack:
        crowd = [stack.enter_context(enter(port, join)) for _ in range(SOCKETS)]
        for number, _ in enumerate(until_time_is_up()):
            with suppress(OSError):
                crowd[number % SOCKETS].sendall(join * 4)
            time.sleep(0.04)


def long_replays(port: int, stock: Stock) -> None:
    all_at_once(port, request(f"/api/replay/views?id={stock.long_replay}"), 100)


def long_reviews(port: int, stock: Stock) -> None:
    all_at_once(port, request(f"/api/replay/review?id={stock.long_replay}&seat=0"), 100)


def recaps(port: int, stock: Stock) -> None:
    on_every_socket(port, partial(watching, stock), frame(type="recap") * 2)


def replay_files(port: int, stock: Stock) -> None:
    text = stock.replay_text
    parts = (text[at : at + 2000] for at in range(0, len(text), 2000))
    upload = b"".join(frame(type="show_replay", text=part, more=True) for part in parts)
    with ExitStack() as stack:
        crowd = [stack.enter_context(enter(port, upload)) for _ in range(SOCKETS // 4)]
        for raw in crowd:
            raw.sendall(frame(type="show_replay", text=""))
        time.sleep(_seconds - 1)


def full_clubs(port: int, _: Stock) -> None:
    """Each seating opens 16 tables, and each change goes to 64 sockets."""
    with ExitStack() as stack:
        crowd = []
        for _club in range(SOCKETS // 64):
            host = stack.enter_context(enter(port, frame(type="create_club", title="T", name="H")))
            (code,) = re.findall(r'"club":"(\w+)"', host.recv(4096).decode(errors="replace"))
            join = frame(type="join_club", club=code, name="M")
            crowd += [host, *(stack.enter_context(enter(port, join)) for _ in range(63))]
        time.sleep(1)
        for host in crowd[::64]:
            host.sendall(frame(type="seat_all", fill=True))
        _keep_sending(crowd, frame(type="sit_out", on=True) + frame(type="sit_out", on=False))


def last_rank(port: int, stock: Stock) -> None:
    asked = request("/api/leaderboard?games=all&by=wins", f"X-Token: {stock.last_player}\r\n")
    all_at_once(port, asked, 200)


def qr_codes(port: int, _: Stock) -> None:
    with ExitStack() as stack:
        crowd = [stack.enter_context(dial(port)) for _ in range(300)]
        for number, raw in enumerate(crowd):
            raw.sendall(request(f"/qr.svg?link=http://{number:0160}/%3Ftable=AEFHK23456"))
        for raw in crowd:
            raw.recv(1024)


def readiness_checks(port: int, _: Stock) -> None:
    all_at_once(port, request("/readyz"), CONNECTIONS)


def long_headers(port: int, _: Stock) -> None:
    all_at_once(port, request("/", f"X-Filler: {'x' * 500}\r\n" * 120), CONNECTIONS)


Rudeness = Callable[[int, Stock], None]
ALL: list[Rudeness] = [
    nobody,
    flood,
    deaf_client,
    piles_of_marks,
    hints_and_bots,
    crowded_table,
    opening_a_long_table,
    long_replays,
    long_reviews,
    recaps,
    replay_files,
    full_clubs,
    last_rank,
    qr_codes,
    readiness_checks,
    long_headers,
]


def run(rudeness: Rudeness, port: int, stock: Stock, seconds: int) -> None:
    """This is the whole work of a process."""
    global _seconds
    _seconds = seconds
    rudeness(port, stock)
