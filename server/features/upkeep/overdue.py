"""An overdue club waits before it is deleted, for a time that is counted while the server runs.

A wrong clock or a long stop makes every club look unused at once. So a club goes only if every
reading of the clock, through days of running, has called it overdue.
"""

from typing import ClassVar, Final

from server.formats.document import Document
from server.store.documents import Documents, Transaction

WAIT_DAYS: Final = 8  # a club that meets weekly is opened within this, and so is in use again
_ID: Final = "clubs"


class Wait(Document, frozen=True):
    """This is how long clubs have been overdue. It is stored only while some club is."""

    kind: ClassVar[str] = "wait"
    earliest: int  # the lowest reading of the clock since it began
    latest: int  # the reading at which a node last added to it
    waited: int = 0


async def begin(documents: Documents, now: int) -> None:
    await documents.update(Wait, _ID, lambda found: found or Wait(now, now))


async def end(documents: Documents) -> None:
    await documents.write(Wait.deleted(_ID))


async def go_on(documents: Documents, now: int, ran: int) -> Wait | None:
    """Count the `ran` milliseconds that this node has just run, less what others have counted."""

    async def work(transaction: Transaction) -> Wait | None:
        if wait := await transaction.get(Wait, _ID):
            more = min(ran, max(0, now - wait.latest))
            wait = Wait(min(wait.earliest, now), now, wait.waited + more)
            transaction.put(_ID, wait)
        return wait

    return await documents.transact(work)
