"""This gathers everything that the operator's page shows, from the store alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nlargest
from typing import Final

import msgspec
from msgspec import structs

from protocol.messages import Overview
from protocol.operator import Complaint, Person, Place, Sample, StoredClub, Waiting
from server import codes
from server.features.leaderboard import standings
from server.features.players import places, reports
from server.features.players.record import BANS, PlayerRecord
from server.formats.document import ASKED, IN_USE, Present, share_of
from server.game.club.kind import log_of
from server.game.club.summary import ClubSummary
from server.game.table.summary import TableSummary
from server.store.base import Store
from server.store.documents import Documents
from server.store.errors import StoreDown
from server.store.set_aside import Unreadable

_PLACES_LISTED: Final = 100  # of each kind
_ASKED_LISTED: Final = 20  # places of each kind
_CLUBS_LISTED: Final = 100
_BANS_LISTED: Final = 5000


def _place(code: str, summary: TableSummary | ClubSummary, people: Sequence[Present] = ()) -> Place:
    listed = tuple(Person(who.player, who.name) for who in people)
    if isinstance(summary, ClubSummary):
        return Place("club", summary.code, summary.title, listed)
    about = f"round {summary.round}" if summary.round else "no match"
    return Place(summary.policy, code, about, listed)


async def _busiest(store: Store) -> list[Place]:
    found: dict[str, TableSummary | ClubSummary] = {}
    for type in (ClubSummary, TableSummary):
        found |= await store.documents.top(type, f"{type.kind}s-{IN_USE}", _PLACES_LISTED)
    dead = await places.dead_nodes(store, found.values())
    listed = []
    for code, one in found.items():
        if here := places.here(one, dead):
            people = here if isinstance(one, ClubSummary) else one.people
            listed.append(_place(code, one, await places.named(store.documents, code, people)))
    return listed


async def _waiting(documents: Documents) -> list[Waiting]:
    """List the requests to be vouched for, at the places where one was last made."""
    found: dict[str, TableSummary | ClubSummary] = {}
    for type in (ClubSummary, TableSummary):
        found |= await documents.top(type, f"{type.kind}s-{ASKED}", _ASKED_LISTED)
    return [
        Waiting(name, _place(code, one)) for code, one in found.items() for name in one.asked_for
    ]


async def _reports(documents: Documents) -> list[Complaint]:
    listed = []
    for id, stored in (await reports.latest(documents)).items():
        code = stored.report.code
        summary: TableSummary | ClubSummary | None = None
        with suppress(Unreadable):
            summary = await documents.get(TableSummary, code)
            summary = summary or await documents.get(ClubSummary, log_of(code))
        place = _place(code, summary) if summary else None
        listed.append(structs.replace(stored.report, id=id, place=place))
    return listed


def _readable(samples: list[tuple[int, bytes]]) -> Iterator[Sample]:
    for _, body in samples:
        with suppress(msgspec.DecodeError, UnicodeError):  # newer ones soon take its place
            yield msgspec.json.decode(body, type=Sample)


async def overview(store: Store, search: str = "") -> Overview:
    """Give the whole page. If the store is down, give what is known without it."""
    documents, now = store.documents, store.now()
    hosting = store.backups.hosting()
    try:
        samples = await store.posts("samples")
        banned = await documents.top(PlayerRecord, BANS, _BANS_LISTED)
        return Overview(
            now,
            tuple(await _busiest(store)),
            tuple(_readable(samples)),
            tuple(await _reports(documents)),
            tuple(await standings.for_the_operator(documents)),
            tuple(Person(id, who.banned_as or who.shown_name) for id, who in banned.items()),
            store.health.cause,
            tuple(await find_clubs(documents, search)),
            set_aside=dict(Counter(item.kind for item in await documents.set_aside())),
            hosting=hosting,
            requests=tuple(await _waiting(documents)),
        )
    except StoreDown as error:
        return Overview(now, (), (), (), (), (), str(error), hosting=hosting)


async def find_clubs(documents: Documents, search: str) -> list[StoredClub]:
    """Find stored clubs by a part of the title or the code. With no search, give the latest."""
    index, wanted = share_of(ClubSummary.pool()), search.strip().casefold()
    found = {} if wanted else await documents.top(ClubSummary, index, _CLUBS_LISTED)
    if wanted:
        async for ids in documents.walk(index):
            for id, club in (await documents.get_all(ClubSummary, ids)).items():
                linked = club.code and club.code[: codes.TABLE_CODE_LENGTH].casefold() in wanted
                if linked or wanted in f"{club.title} {club.code}".casefold():
                    found[id] = club
    latest = nlargest(_CLUBS_LISTED, found.values(), key=lambda club: club.used)
    return [StoredClub(club.code, club.title, len(club.people), club.blank) for club in latest]
