"""What someone should be told though they are not looking. It is stored with its entry."""

from typing import ClassVar, Final, Literal, TypeAlias

from server.formats.document import Change, Document

What: TypeAlias = Literal["nudge", "next_game", "seated", "turn"]

UNSENT: Final = "notifications"
BEING_SENT: Final = "notifications-being-sent"


class Notification(Document, frozen=True):
    """A notification that waits to be sent. It holds no name or title: those are looked up then."""

    kind: ClassVar[str] = "notification"

    what: What
    log: str  # the code of the table's log, or the club's
    players: tuple[str, ...]
    at: int
    by: str | None = None  # the player who nudged
    node: str = ""  # the one that is sending it

    def indexes(self) -> dict[str, int]:
        return {BEING_SENT if self.node else UNSENT: self.at}

    def queued(self, unique: str) -> Change:
        """The change that stores it. It replaces any that has the same `unique` and still waits."""
        return self.saved_as(f"{self.log}:{self.what}:{unique}")
