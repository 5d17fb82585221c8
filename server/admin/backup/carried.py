"""A restore must not undo an erasure, a ban, an opt-out or the replacing of a token.

So this module carries those over from the store that is being replaced.

Each is made again in the restored store, in the way that it was first made. That marks the player's
record, so the next server takes it to their tables, clubs, replays and reports.
"""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Final

from server.admin.backup import salvage
from server.admin.backup.files import OnProgress
from server.admin.migration.replacing import settle
from server.features.leaderboard import standings
from server.features.players import changes, subscriptions
from server.features.players.record import PlayerRecord
from server.features.players.tokens import StoredToken
from server.formats.document import Document
from server.settings import Settings
from server.store import share_store
from server.store.documents import Documents
from server.store.errors import StoreDown


async def _player(restored: Documents, id: str, was: PlayerRecord) -> None:
    """Repeat one player's opt-out, ban or erasure, if the restored store lacks it."""
    if not (was.erased or was.banned_at or was.unlisted):
        return
    record = await restored.get(PlayerRecord, id) or PlayerRecord(was.seen, was.source)
    # Moving back to an old store replaces one that knows less: they may have opted in since.
    if was.unlisted and was.unlisted != record.unlisted and was.seen >= record.seen:
        await restored.write(standings.taken_off(record, was.unlisted).saved_as(id))
    if was.banned_at and not record.banned_at:
        await changes.set_ban(restored, id, True, was.banned_at, [was.banned_as])
    if was.erased and not record.erased:
        await changes.erase(restored, id, was.source, was.seen)


async def _token(restored: Documents, id: str, was: StoredToken) -> None:
    """Repeat the replacing of a token.

    A token that leaked stays dead, and the one that replaced it still leads to its player.
    """

    def renewed(record: PlayerRecord | None) -> PlayerRecord:
        return (record or PlayerRecord(was.at, was.source)).changed(generation=was.generation)

    known = await restored.get(StoredToken, id)
    record = await restored.get(PlayerRecord, was.player)
    if not (known and known.replaced):
        await restored.write(was.saved_as(id))
    if was.generation > (record.generation if record else 0):
        await restored.update(PlayerRecord, was.player, renewed)
        await subscriptions.forget(restored, was.player)


# Each function gets the restored documents, and one document of the replaced store with its id.
_CARRIED: Final[dict[type[Document], Callable[[Documents, str, Any], Awaitable[None]]]] = {
    PlayerRecord: _player,
    StoredToken: _token,
}


async def carry_over(replaced: Path, draft: Path, report: OnProgress) -> None:
    """Repeat in the store at `draft` what must outlive the store at `replaced`.

    Nothing may be serving `draft` yet. `replaced` is only read, and may be damaged.
    """
    store = await share_store(Settings(store=str(draft)))
    try:
        for id, document in salvage.documents(replaced, _CARRIED):
            report("keeping erasures and bans", None)
            await _CARRIED[type(document)](store.documents, id, document)
    except StoreDown as error:
        raise OSError(None, str(error)) from None
    finally:
        await store.close()
    settle(draft)
