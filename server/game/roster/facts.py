"""What can happen to a roster. The logs of tables and of clubs both store these."""

from typing import Final, Literal, TypeAlias, TypeVar

from msgspec import Struct, structs

from protocol.events import Why
from server.game.roster.identity import Out, person_id
from server.game.roster.state import Agreement, Person, Place, Remark

MOST_REMOVED: Final = 200
_MOST_MOVED: Final = 64

WhyGone: TypeAlias = Why | Out | Literal["moved"]
V = TypeVar("V")


class RosterFact(Struct, frozen=True, omit_defaults=True, gc=False):
    def apply(self, place: Place) -> None:
        raise NotImplementedError


class PersonSet(RosterFact, tag="person_set", frozen=True):
    """Someone has been given a place, or their row has changed."""

    id: str
    person: Person
    moved_from: str | None = None  # the other player who had this row until now

    def apply(self, place: Place) -> None:
        roster = place.roster
        roster.people = roster.people | {self.id: self.person}
        if self.id in roster.former:
            roster.former = without(roster.former, self.id)
        if self.moved_from:
            _note_moved(place, self.moved_from)
        if roster.moved:
            back = person_id(place.id, self.person.player)
            roster.moved = tuple(id for id in roster.moved if id != back)


class PersonGone(RosterFact, tag="person_gone", frozen=True):
    """Someone no longer has a place. Their row is kept, because history may name them."""

    id: str
    player: str
    why: WhyGone | None = None  # what their sockets are told; with none, they may join again

    def apply(self, place: Place) -> None:
        roster = place.roster
        gone = structs.replace(roster.people[self.id], nodes=(), hidden=(), cohost=False)
        roster.people = without(roster.people, self.id)
        roster.former = roster.former | {self.id: gone}
        if self.why == "removed":
            roster.removed = (*roster.removed, self.player)[-MOST_REMOVED:]
        elif self.why == "moved":
            _note_moved(place, self.player)


class FormerSet(RosterFact, tag="former_set", frozen=True):
    """The row of someone who has gone has changed. A ban also deletes what they said."""

    id: str
    person: Person

    def apply(self, place: Place) -> None:
        roster = place.roster
        roster.former = roster.former | {self.id: self.person}
        if self.person.banned:
            roster.chat = {n: line for n, line in roster.chat.items() if line.who != self.id}


class Forgotten(RosterFact, tag="forgotten", frozen=True):
    """These people's rows are deleted, with what they said.

    Its entry is a checkpoint, so the earlier entries that hold their names go too.
    """

    ids: tuple[str, ...] = ()

    def apply(self, place: Place) -> None:
        roster = place.roster
        roster.former = {id: who for id, who in roster.former.items() if id not in self.ids}
        roster.chat = {n: line for n, line in roster.chat.items() if line.who not in self.ids}


class Said(RosterFact, tag="remarked", frozen=True):
    line: Remark
    rested_at: int | None = None

    def apply(self, place: Place) -> None:
        roster, lines = place.roster, list(place.roster.chat.items())
        number = int(lines[-1][0]) + 1 if lines else 1
        roster.chat = dict([*lines, (str(number), self.line)][-place.chat_lines :])
        if self.rested_at is not None:
            roster.amend(self.line.who, rested_at=self.rested_at)


class RosterChanged(RosterFact, tag="roster_changed", frozen=True):
    """Each field that is given replaces the roster's field of that name."""

    host: str | None = None
    absent_hosts: dict[str, tuple[str, ...]] | None = None
    locked: bool | None = None
    removed: tuple[str, ...] | None = None
    readmitted: tuple[str, ...] | None = None
    requests: dict[str, str] | None = None
    agreements: tuple[Agreement, ...] | None = None
    screens: dict[str, str] | None = None
    screen_passes: tuple[str, ...] | None = None
    screen_sponsors: dict[str, str] | None = None
    generations: dict[str, int] | None = None

    def apply(self, place: Place) -> None:
        set_given(self, place.roster)


def _note_moved(place: Place, player: str) -> None:
    """Remember whose place has moved, so that a device that was asleep is told when it returns."""
    place.roster.moved = (*place.roster.moved, person_id(place.id, player))[-_MOST_MOVED:]


def set_given(fact: Struct, target: Struct) -> None:
    """Copy each field of the fact that is not None to the target's field of that name."""
    for name, value in structs.asdict(fact).items():
        if value is not None:
            setattr(target, name, value)


def without(items: dict[str, V], key: str) -> dict[str, V]:
    return {other: value for other, value in items.items() if other != key}
