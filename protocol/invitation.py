"""What someone who has only a link is told of a table or a club, before they give a name."""

from msgspec import Struct

from engine.rules import Rules


class Absent(Struct, frozen=True, omit_defaults=True):
    """A person who is away, and whom someone in a new browser could say that they are."""

    name: str
    face: int | None = None


class Invitation(Struct, frozen=True, omit_defaults=True):
    """This describes a table or a club. It is empty if the link alone would let nobody in."""

    names: tuple[str, ...] = ()  # of up to four who are there, the host first
    faces: tuple[int | None, ...] = ()
    more: int = 0  # how many others are there
    title: str | None = None
    rules: Rules | None = None
    preset: str | None = None  # the one that is most like the rules
    changed: tuple[str, ...] = ()  # the rules that differ from it
    away: tuple[Absent, ...] = ()  # only if asked for
