"""What the operator's page is told. It holds no card and no token."""

from msgspec import Struct


class Person(Struct, frozen=True):
    id: str  # the hash of their token
    name: str


class Place(Struct, frozen=True):
    """A table or a club, with the people who are in it."""

    kind: str
    code: str
    about: str
    people: tuple[Person, ...]


class StoredClub(Struct, frozen=True):
    """A club in the store, whether or not anyone has it open."""

    code: str
    title: str
    members: int
    blank: bool  # nothing has ever happened in it


class Waiting(Struct, frozen=True):
    """Someone says that they are the absent person of this name, and waits to be vouched for."""

    name: str
    place: Place


class Sample(Struct, frozen=True):
    """One node's last few seconds."""

    node: str
    at: int
    sockets: int
    moves_a_second: float
    delay_ms: float
    errors: int
    store_trouble: str | None = None


class Hosting(Struct, frozen=True):
    """How the store and its back-ups stand, as the node that answers sees them."""

    version: str
    store_bytes: int | None  # for Redis, all the memory that it uses
    free_bytes: int | None  # on the store's disk; for Redis, on that of the back-ups
    backs_up: bool
    last_backup: int | None  # epoch milliseconds
    backup_age: int | None  # milliseconds by the system's clock, which a table's may lag behind
    backup_trouble: str | None


class Complaint(Struct, frozen=True, omit_defaults=True):
    """What a player has reported to the operator."""

    at: int
    by: Person
    about: Person
    code: str
    chat: tuple[tuple[str, str], ...]  # a name and a text
    id: str = ""  # for dismissing it
    place: Place | None = None  # where it was made, unless that has closed


class Ranked(Struct, frozen=True):
    id: str
    name: str
    wins: int
    losses: int
    points: int
    seconds_a_round: float | None  # none for figures from before it was measured
