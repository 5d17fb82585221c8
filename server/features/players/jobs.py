"""These jobs count finished rounds, and take a player's changes to all their places."""

from server.features.players.record import UNFINISHED
from server.features.players.results import Results
from server.features.players.updates import Updates
from server.formats.document import Change
from server.game.table.record import OUTBOX
from server.rooms.worker import Job, MustWait
from server.store import meter
from server.store.documents import Documents

HEAD_START_SECONDS = 1.0  # for the command that marks a player, so that its own address pays


class CountRounds(Job):
    """This job counts rounds in batches. Only a round that fails there is an item of its own."""

    name = "round's count"
    index = OUTBOX
    check_seconds = 2

    def __init__(self, results: Results) -> None:
        super().__init__()
        self._results = results

    async def take(self) -> list[str]:
        await self._results.count_or_raise()
        return list(self._results.failed)

    async def do(self, id: str) -> None:
        await self._results.count_alone(id)


class FinishUpdates(Job):
    """This job finishes the renames, bans and erasures that no command is seeing through.

    Those are the ones that the command line asked for, and those that a node left half done.
    """

    name = "player's update"
    check_seconds = 1
    at_once = 4

    def __init__(self, documents: Documents, updates: Updates, nobody: meter.Payer) -> None:
        """`nobody` is an account that pays for this work, so that it too takes turns."""
        super().__init__()
        self._documents, self._updates, self.payer = documents, updates, nobody

    def notice(self, change: Change) -> None:
        if UNFINISHED in change.indexes:
            self.wake(HEAD_START_SECONDS)

    async def take(self) -> list[str]:
        marked = [id async for ids in self._documents.walk(UNFINISHED) for id in ids]
        if any(player not in self.retries for player in marked):
            self.wake(HEAD_START_SECONDS)  # a command that is at work on one may yet fail
        return marked

    async def do(self, player: str) -> None:
        if not await self._updates.finish(player, unless_begun=True):
            raise MustWait
