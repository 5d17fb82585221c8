"""A place in a club, for a program."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Final
from urllib.parse import parse_qs, urlsplit

from four_colors.client import Client, Gone, code_in
from protocol import commands as c

_CODE_LENGTH: Final = 16


def club_in(link: str) -> str:
    return code_in(parse_qs(urlsplit(link).query).get("club", [""])[0], _CODE_LENGTH)


class Member(Client):
    def __init__(
        self, link: str, name: str, token: str | None = None, *, program: bool = False
    ) -> None:
        super().__init__(link, name, token=token, program=program)
        self._club = club_in(link)

    async def tables(self) -> AsyncIterator[str]:
        """The link of each table that the club seats this member at, until the club is gone."""
        last = None
        with suppress(Gone):
            while True:
                await self._wait(lambda: self._my_table() not in (None, last))  # noqa: B023
                last = self._my_table()
                yield f"{self.server}?table={last}"

    def _my_table(self) -> str | None:
        code: str | None = self._json["members"].get(self._json.get("you"), {}).get("table")
        return code

    def _hello(self) -> c.Command:
        return c.JoinClub(
            self._club, self._name, self.token, resume=bool(self._json), program=self._program
        )
