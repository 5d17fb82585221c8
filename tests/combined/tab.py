"""One socket of one person's. The bytes are a real WebSocket's, and only the wire is in memory."""

import asyncio
from types import SimpleNamespace

import msgspec
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN
from websockets.uri import parse_uri

from protocol.diff import merge
from server import codes
from server.game.club.kind import log_of

_NAMES = ("Ana", "Ben", "Cyd", "Dia", "Eve", "Flo")


def mark_in(name):
    return name[:7]


class Person:
    """Every name that they choose begins with their mark, which nothing else can hold by chance."""

    def __init__(self, number):
        self.mark = self.name = f"{_NAMES[number % len(_NAMES)]}~{number:03}"
        self.token = f"token-{number}".ljust(32, "_")
        self.erased = False
        self.reports = []  # that they last saw as the operator
        self.player = codes.hashed(self.token)
        self.move_code = "none"

    def __repr__(self):
        return self.mark


class Tab:
    def __init__(self, person, loop, on_message):
        self.person, self._on_message = person, on_message
        self.kind = self.log = None  # "table" or "club", and the code of its log
        self.screen = self._asked_as_screen = False  # a shared screen is nobody
        self.screen_token = None
        self.view, self.errors, self.reclaiming = {}, [], None
        self.checked = (None, None)  # the state and the view that were last found to agree
        self._client = ClientProtocol(parse_uri("ws://127.0.0.1/ws"), max_size=None)
        self._wire = _Wire(loop, self._receive)
        self._client.send_request(self._client.connect())
        self._flush()

    def __repr__(self):
        return f"{self.person.name} at {self.log}"

    @property
    def open(self):
        return self._client.state is OPEN and not self._wire.is_closing()

    def post(self, command):
        self._asked_as_screen = getattr(command, "screen", self._asked_as_screen)
        self._client.send_text(msgspec.json.encode(command))
        self._flush()

    def drop(self):
        self._wire.abort()

    def _flush(self):
        for data in filter(None, self._client.data_to_send()):
            self._wire.deliver(data)

    def _receive(self, data):
        self._client.receive_data(data)
        for event in self._client.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self._read(bytes(event.data).decode())
        self._flush()

    def _read(self, text):
        match message := msgspec.json.decode(text):
            case {"type": "welcome", "table": code, "view": view}:
                self.kind, self.log, self.view = "table", code, view
                self.screen = self._asked_as_screen
            case {"type": "welcome", "club": code, "view": view}:
                self.kind, self.log = "club", log_of(code[: codes.TABLE_CODE_LENGTH])
                self.view, self.screen = view, "you" not in view
            case {"type": "patch", "diff": diff}:
                self.view = merge(self.view, diff)
            case {"type": "error", "code": code}:
                self.errors.append(code)
            case {"type": "reclaiming", "state": state}:
                self.reclaiming = state
            case {"type": "overview"}:
                self.person.reports = [report["id"] for report in message.get("reports", ())]
            case {"type": "screen", "token": token}:
                self.screen_token = token
            case {"type": "move_code", "code": code}:
                self.person.move_code = code
        self._on_message(self, message, text)


class _Wire(asyncio.Transport):
    """The server's end."""

    def __init__(self, loop, receive):
        socket = SimpleNamespace(setsockopt=self._ignore)
        super().__init__({"peername": ("127.0.0.1", 1), "socket": socket})
        self._loop, self._receive = loop, receive
        self._closed = False
        loop.call_soon(self._connect)
        loop.run_turns(1)

    def _connect(self):
        self._connection = self._loop.accept()
        self._connection.connection_made(self)

    def deliver(self, data):
        if not self._closed:
            self._loop.call_soon(self._connection.data_received, data)

    def write(self, data):
        if not self._closed:
            self._receive(data)

    def abort(self):
        if not self._closed:
            self._closed = True
            self._loop.call_soon(self._connection.connection_lost, None)

    def is_closing(self):
        return self._closed

    def can_write_eof(self):
        return True

    def get_write_buffer_size(self):
        return 0

    def _ignore(self, *_, **__):
        pass

    close = write_eof = abort
    set_write_buffer_limits = pause_reading = resume_reading = _ignore
