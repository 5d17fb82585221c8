"""All that a room needs in order to keep a club alive: the answers to `rooms/kind.py`."""

from typing import Final

from engine.rules import LATER_RULES, version_for
from server.club import members
from server.club.draft import ClubContext, ClubDraft
from server.club.facts import Deleted, Fact, Touched, evolve_club
from server.club.state import Club
from server.club.views import ClubViews
from server.entries import Entry, LogFormat

CLUB_LOG: Final = LogFormat(
    Entry[Club, Fact],
    newest_version=max([1, *LATER_RULES.values()]),
    version_for=lambda club, _: version_for(club.rules),
    evolve=evolve_club,
    fresh_start=Deleted,
)
_TOUCH_MS: Final = 3_600_000  # so that a quiet club with people in it does not count as unused


def log_of(key: str) -> str:
    """No table's code can be this."""
    return f"club-{key}"


class ClubKind:
    name = "club"
    log = CLUB_LOG
    mark_here = staticmethod(members.mark_here)
    mark_away = staticmethod(members.mark_away)

    def __init__(self, context: ClubContext) -> None:
        self._context = context
        self.views = ClubViews(context.timing)

    def draft(self, club: Club, now: int) -> ClubDraft:
        return ClubDraft(club, now, self._context)

    def next_deadline(self, club: Club) -> int:
        return club.at + _TOUCH_MS

    def meet_deadline(self, draft: ClubDraft, skipping: int) -> None:
        draft.add(Touched())

    def restart_clocks(self, draft: ClubDraft) -> None:
        draft.add(Touched())

    def record(self, draft: ClubDraft) -> None:
        pass

    def letter(self, draft: ClubDraft) -> None:
        pass

    def count_moves(self, draft: ClubDraft) -> int:
        return 0
