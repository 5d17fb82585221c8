"""A site under trial: its size, the people on it, and what each trial has cost."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import choice, choices, randint
from time import perf_counter
from typing import Any, Final, NamedTuple, Self

from websockets.asyncio.client import connect

from server.features.players.places import MOST_CLUBS
from server.game.club.members import MOST_MEMBERS, MOST_PRESENT
from server.settings import Settings
from tools.bench.support.costs import Cost, forget_peak, peak_mib
from tools.costs.bench import Client
from tools.processes import Node

PASSWORD: Final = "only for this bench"
_ALPHABETS: Final = ("aeioulmnrstéøñ", "αεηικλμνορσ", "авеиклмнор", "ابتدرسلمن", "明华丽伟芳娜敏静")


class Size(NamedTuple):
    players: int  # in the store
    members: int  # of a club
    present: int
    seatings: int  # that the club has played
    lines: int  # of chat
    clubs: int  # of one player
    watchers: int  # at one table
    moves: int  # in one round
    rounds: int  # between bots
    bots: int  # in a tournament

    @classmethod
    def times(cls, scale: int) -> Self:
        """Give the usual size multiplied, as far as the bounds allow."""
        return cls(
            players=1000 * scale,
            members=min(20 * scale, MOST_MEMBERS),
            present=min(8 * scale, MOST_PRESENT),
            seatings=scale,
            lines=10 * scale,
            clubs=min(5 * scale, MOST_CLUBS),
            watchers=min(2 * scale + 1, Settings.max_watchers),
            moves=min(80 * scale, 800),  # a longer replay may be too long for `show_replay`
            rounds=20 * scale,
            bots=2 * scale,
        )

    def of(self, *names: str) -> str:
        return ", ".join(f"{getattr(self, name):,} {name}" for name in names)


class Trial(NamedTuple):
    feature: str
    way: str


def words(count: int) -> str:
    alphabet = choice(_ALPHABETS)
    return " ".join("".join(choices(alphabet, k=randint(5, 9))) for _ in range(count))


def somebody() -> dict[str, Any]:
    return {"name": words(2), "token": secrets.token_urlsafe(24)}


class Site:
    """The trials share it, and the early ones leave the club and the replay that the rest use."""

    def __init__(self, node: Node, folder: Path, size: Size) -> None:
        self.node, self.folder, self.size = node, folder, size
        self.costs: dict[Trial, tuple[str, Cost]] = {}  # each with its size in words
        self.host = somebody()
        self.club = self.file_pass = self.replay = ""
        self.replay_file = folder / "replay.json"
        self.sockets: list[Client] = []

    def note(self, feature: str, way: str, sizes: str, cost: Cost) -> None:
        """`sizes` names the fields of `Size` that the feature's work may depend on."""
        self.costs[Trial(feature, way)] = self.size.of(*sizes.split()), cost

    @contextmanager
    def timing(self, feature: str, sizes: str, way: str = "socket") -> Iterator[None]:
        """Note how long the block takes, and what it costs the server."""
        node = self.node
        forget_peak(node.process.pid)
        cpu, began = node.cpu_seconds, perf_counter()
        yield
        cost = Cost(perf_counter() - began, node.cpu_seconds - cpu, peak_mib(node.process.pid))
        self.note(feature, way, sizes, cost)

    async def connect(self) -> Client:
        url = f"ws://127.0.0.1:{self.node.port}/ws"
        self.sockets.append(client := Client(await connect(url, proxy=None, max_size=None)))
        return client

    async def enter(self, type: str, **fields: object) -> Client:
        """Open a socket, and send its first command."""
        client = await self.connect()
        await client.do(type, **fields)
        return client
