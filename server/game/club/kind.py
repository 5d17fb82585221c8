"""All that a room needs in order to keep a club alive: the answers to `rooms/kind.py`."""

from typing import Final

from msgspec import structs

from protocol.codes import TABLE_CODE_LENGTH
from server.formats.document import Change
from server.formats.entries import LogFormat
from server.game.club import (
    changes,
    gathering,
    loans,
    members,
    older,
    seating,
    tournament,
    vouching,
)
from server.game.club.draft import ClubContext, ClubDraft
from server.game.club.facts import Deleted, Fact, Notified, Touched, evolve_club
from server.game.club.state import Club
from server.game.club.summary import ClubSummary, MemberNames
from server.game.club.views import ClubViews
from server.game.notifications import Notification
from server.game.roster.facts import Forgotten, RosterFact

CLUB_LOG: Final[LogFormat[Club, Fact | RosterFact]] = LogFormat(
    Club, (Fact, RosterFact), evolve_club, fresh_start={Forgotten}, older=older.FORMAT
)
LOG_PREFIX: Final = "club-"
_SETTLE_MS: Final = 500
_LOOK_AGAIN_MS: Final = 300_000
_TOUCH_MS: Final = 3_600_000  # so that a quiet club with people in it does not count as unused


def log_of(code: str) -> str:
    """The key of a club's log, from its code or the lasting part of that. No table has this key."""
    return LOG_PREFIX + code[:TABLE_CODE_LENGTH]


class ClubKind:
    """The kind of log that a club is, with the context that its decisions need."""

    name = "club"
    missing = members.NO_CLUB
    log = CLUB_LOG
    summary = ClubSummary
    mark_here = staticmethod(members.mark_here)
    mark_away = staticmethod(members.mark_away)
    say_goodbye = staticmethod(members.say_goodbye)
    follow_player = staticmethod(changes.follow)
    vouch = staticmethod(vouching.vouch)

    def __init__(self, context: ClubContext) -> None:
        self._context = context
        self.views = ClubViews(context)

    def draft(self, club: Club, now: int) -> ClubDraft:
        return ClubDraft(club, now, self._context)

    def is_in_play(self, club: Club) -> bool:
        """Only a timed tournament counts, because each of its tables answers for itself."""
        return bool(club.tournament and club.tournament.ends_at)

    def next_deadline(self, club: Club) -> int:
        dues = (seating.next_due(club), gathering.next_due(club), loans.next_lapse(club))
        return min(filter(None, (club.at + _TOUCH_MS, *dues)))

    def meet_deadline(self, draft: ClubDraft, skipping: int) -> None:
        if not skipping and (due := seating.next_due(draft.club)) is not None and due <= draft.now:
            seating.go_on(draft)
        elif (due := gathering.next_due(draft.club)) is not None and due <= draft.now:
            gathering.go_on(draft)
        elif (due := loans.next_lapse(draft.club)) is not None and due <= draft.now:
            loans.lapse(draft)
        elif draft.before.awake and draft.before.at + _TOUCH_MS <= draft.now:
            draft.add(Touched())

    def restart_clocks(self, draft: ClubDraft) -> None:
        if not draft.facts:
            tournament.set_back(draft, draft.before.at - draft.now)
        draft.add(Touched())

    def allow_for_outage(self, draft: ClubDraft, interrupted: bool) -> None:
        """Nothing follows, because a timed tournament ends on time whatever happens."""

    def due(self, club: Club, now: int) -> int | None:
        """When it must be opened though nobody is there, if only because a node may have died."""
        timed = club.tournament and club.tournament.ends_at
        ends = (table.ends_at for table in club.tables.values() if timed and table.ends_at)
        dues = [
            seating.next_due(club),
            gathering.next_due(club),
            loans.next_lapse(club),
            *(max(at, now) + _SETTLE_MS for at in ends),
        ]
        dues += [now + (_SETTLE_MS if club.unconfirmed else _LOOK_AGAIN_MS)] if club.tables else []
        return min(filter(None, dues), default=None)

    def _summary(self, club: Club, now: int) -> ClubSummary:
        """The club's summary. It is remembered on the club, which is the next entry's `before`."""
        if "summary" not in (kept := vars(club)):
            kept["summary"] = ClubSummary.of(club, now)
        summary: ClubSummary = kept["summary"]
        return structs.replace(summary, used=now, due=self.due(club, now))

    def documents(self, draft: ClubDraft, code: str) -> tuple[Change, ...]:
        """The summary, names and notifications that must be stored with this entry."""
        stored = draft.before.at and Forgotten not in map(type, draft.facts)
        before = self._summary(draft.before, draft.now) if stored else None
        club, now = draft.club, draft.now
        changes = self._summary(club, now).changes(code, before, closed=club.closed)
        changes += MemberNames.changes(code, draft.before, club)
        for fact in draft.facts:
            if type(fact) is Notified and fact.members and self._context.push:
                players = tuple(club.members[id].player for id in fact.members)
                by = fact.by and club.members[fact.by].player
                changes += (Notification(fact.what, code, players, now, by).queued(players[0]),)
        return changes

    def mail(self, draft: ClubDraft) -> None:
        pass

    def close(self, draft: ClubDraft, by_operator: bool = False) -> None:
        draft.add(Deleted(by_operator))

    def count_moves(self, draft: ClubDraft) -> int:
        return 0
