"""What is known of a club without opening it."""

from bisect import bisect
from typing import ClassVar, Self

from msgspec import structs

from server.club import history
from server.club.state import Club, NextGame
from server.documents import LogSummary, Present
from server.people import requests


class ClubSummary(LogSummary, frozen=True, kw_only=True):
    kind: ClassVar[str] = "club"
    code: str = ""
    title: str = ""
    next_game: NextGame | None = None  # without its answers
    replays: tuple[str, ...] = ()  # they last for as long as it lists them

    @classmethod
    def of(cls, club: Club, used: int, due: int | None = None) -> Self:
        said = [line.at for line in (club.chat or {}).values()]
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
                    p.name,
                    p.nodes,
                    p.looking,
                    0 if id in readers else len(said) - bisect(said, p.read_until),
                    p.silenced,
                )
                for id, p in club.members.items()
            ),
            next_game=club.next_game and structs.replace(club.next_game, answers={}),
            named=history.named(club),
            asked_for=requests.names_asked_for(club.all_requests, club.away),
            lenders=tuple(club.lenders),
        )

    @property
    def _order(self) -> int:
        return 0  # or each change would move 200 index entries

    @staticmethod
    def listing(replay: str) -> str:
        return f"clubs-listing:{replay}"

    def indexes(self) -> dict[str, int]:
        return super().indexes() | dict.fromkeys(map(self.listing, self.replays), 0)
