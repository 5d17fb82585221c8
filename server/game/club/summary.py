"""What is known of a club without opening it."""

from bisect import bisect
from typing import ClassVar, Self

from msgspec import structs

from server.formats.document import Change, Document, LogSummary, Present
from server.game.club.state import Club, NextGame
from server.game.roster import vouching


class MemberNames(Document, frozen=True):
    """The names of those members of one club whose players begin with the same hex digit.

    They are kept apart from its summary, so that a rename writes a dozen names and not all of that.
    """

    kind: ClassVar[str] = "names"
    names: dict[str, str]  # by player

    @staticmethod
    def id_for(code: str, player: str) -> str:
        return f"{code}:{player[0]}"

    @classmethod
    def changes(cls, code: str, before: Club, after: Club) -> tuple[Change, ...]:
        """What must be stored with the entry that leads from one club to the other."""
        if before.members is after.members and not (before.has_older_summary or after.closed):
            return ()
        old, new = cls._of(code, before), cls._of(code, after)
        return (
            *(cls(names).saved_as(id) for id, names in new.items() if names != old.get(id)),
            *(cls.deleted(id) for id in old if id not in new),
        )

    @classmethod
    def _of(cls, code: str, club: Club) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {}
        for who in () if club.has_older_summary or club.closed else club.members.values():
            groups.setdefault(cls.id_for(code, who.player), {})[who.player] = who.name
        return groups


class ClubSummary(LogSummary, frozen=True, kw_only=True):
    """A club's summary. Its people have names only if an earlier release last wrote its log."""

    kind: ClassVar[str] = "club"
    code: str = ""
    title: str = ""
    next_game: NextGame | None = None  # without its answers
    replays: tuple[str, ...] = ()  # they last for as long as it lists them

    @classmethod
    def of(cls, club: Club, used: int, due: int | None = None) -> Self:
        said = [line.at for line in club.roster.chat.values()]
        readers = club.readers
        return cls(
            used=used,
            due=due,
            replays=tuple(id for match in club.recent.values() for id in match.replays),
            source=club.source,
            blank=club.blank,
            code=club.code,
            title=club.title,
            people=tuple(
                Present(
                    p.player,
                    p.name if club.has_older_summary else "",
                    p.nodes,
                    p.looking,
                    0 if id in readers else len(said) - bisect(said, club.read_until(id)),
                    club.membership(id).silenced,
                )
                for id, p in club.members.items()
            ),
            next_game=club.next_game and structs.replace(club.next_game, answers={}),
            named=club.roster.mentioned,
            asked_for=vouching.names_asked_for(club.roster),
            lenders=tuple(club.lenders),
        )

    @classmethod
    def all_deleted(cls, code: str) -> tuple[Change, ...]:
        names = (MemberNames.deleted(MemberNames.id_for(code, f"{digit:x}")) for digit in range(16))
        return (cls.deleted(code), *names)

    @property
    def _order(self) -> int:
        return 0  # or each change would move 200 index entries

    @staticmethod
    def listing(replay: str) -> str:
        return f"clubs-listing:{replay}"

    def indexes(self) -> dict[str, int]:
        return super().indexes() | dict.fromkeys(map(self.listing, self.replays), 0)
