"""This stores the complaints that players have reported to the operator."""

from typing import ClassVar, Final

from msgspec import structs

from protocol.operator import Complaint, Person
from server.formats.document import Document, in_pool, share_of
from server.game.roster.identity import ANONYMOUS, Identity
from server.game.roster.older import alias
from server.store.documents import Documents, Transaction

KEPT: Final = 100
REPORTS: Final = "reports"


class StoredReport(Document, frozen=True):
    """This is a complaint as the store keeps it, with what bounds it and what an erasure needs."""

    kind: ClassVar[str] = "report"
    report: Complaint
    source: str = ""
    speakers: tuple[str, ...] = ()  # the player behind each line of chat, where that is known

    def indexes(self) -> dict[str, int]:
        return in_pool(REPORTS, self.source, self.report.at)


async def latest(documents: Documents) -> dict[str, StoredReport]:
    return await documents.top(StoredReport, share_of(REPORTS), 2 * KEPT)


async def anonymise(documents: Documents, who: Identity) -> None:
    """Take an erased player's name out of the reports. What they said stays, for the operator."""

    def person(one: Person) -> Person:
        return Person(one.id, ANONYMOUS) if one.id == who.player else one

    async def work(transaction: Transaction) -> None:
        for id, stored in (await transaction.get_all(StoredReport, ids)).items():
            report = stored.report
            own = {one.name for one in (report.by, report.about) if one.id == who.player}
            others = {report.by.name, report.about.name} - own
            speakers = stored.speakers or ("",) * len(report.chat)
            chat = tuple(
                (ANONYMOUS, text)
                if speaker == who.player
                or (
                    not speaker
                    and (name in own or (name not in others and alias(name, None) in who.aliases))
                )
                else (name, text)
                for (name, text), speaker in zip(report.chat, speakers, strict=True)
            )
            report = structs.replace(
                report, by=person(report.by), about=person(report.about), chat=chat
            )
            transaction.put(id, structs.replace(stored, report=report))

    ids = list(await latest(documents))
    await documents.transact(work)
