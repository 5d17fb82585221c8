"""What the operator's page is told. It holds no card and no token."""

from msgspec import Struct


class Person(Struct, frozen=True):
    id: str  # the hash of their token
    name: str


class Place(Struct, frozen=True):
    """A table or a club that someone has open."""

    kind: str
    code: str
    about: str
    people: tuple[Person, ...]


class Sample(Struct, frozen=True):
    """One node's last few seconds."""

    node: str
    at: int
    sockets: int
    moves_a_second: float
    delay_ms: float
    errors: int
    store_trouble: str | None = None


class Complaint(Struct, frozen=True):
    at: int
    by: Person
    about: Person
    code: str
    chat: tuple[tuple[str, str], ...]  # a name and a text


class Ranked(Struct, frozen=True):
    id: str
    name: str
    wins: int
    losses: int
    points: int
    seconds_a_round: float | None  # none for figures from before it was measured
