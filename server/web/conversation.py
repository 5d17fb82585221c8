"""A conversation is one socket's life: read a command, call its handler, answer a refusal."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from typing import Final, Protocol

from websockets.frames import CloseCode

from engine.refusal import Refusal
from protocol import commands as c
from protocol.messages import Pong
from server.formats.entries import UnreadableLog
from server.process import metrics
from server.settings import Settings
from server.store.base import Store
from server.store.errors import OutcomeUnknown, StoreDown
from server.web.caller import Caller, Handler, Handlers
from server.web.limits.quotas import Quota

_WRONG_PLACE: Final = {
    None: ("not_joined", "Create or join a table first."),
    "watch": ("bad_message", "A socket at /ws?watch takes only watch_players and ping."),
    "table": ("not_in_club", "This socket is at a table. That is a club's command."),
    "club": ("not_at_table", "This socket is in a club. That is a table's command."),
}

logger = logging.getLogger("four_colors")


class Charges(Protocol):
    """This is whatever charges an address for the commands that it sends."""

    def begin(self, quota: Quota) -> None:
        """Charge this address for all that the running task writes from now on."""

    async def run(self, handler: Handler, caller: Caller, command: c.Command) -> None:
        """Run the handler, unless the caller's address has used up its allowance."""


class Conversations:
    """This reads each socket's commands, and gives them to the handlers that features supply."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        page_version: str,
        features: Iterable[Handlers],
        check_words: Callable[[c.Command], None],
        charges: Charges,
    ) -> None:
        """`check_words` sees every command before its handler does, and may refuse it."""
        self._store, self._settings, self._page_version = store, settings, page_version
        self._check_words, self._charges = check_words, charges
        looking: dict[type, Handler] = {c.Looking: _set_looking}
        own = Handlers(watching={c.Ping: self._ping}, at_a_table=looking, in_a_club=looking)
        # These are by the kind of room that the socket is in.
        self._handlers: dict[str | None, dict[type, Handler]] = {
            where: {} for where in _WRONG_PLACE
        }
        for one in (own, *features):
            anywhere = {**one.watching, **one.anywhere}
            self._handlers["watch"] |= one.watching
            self._handlers[None] |= anywhere
            self._handlers["table"] |= {**anywhere, **one.at_a_table}
            self._handlers["club"] |= {**anywhere, **one.in_a_club}

    async def run(self, caller: Caller) -> None:
        """Answer one socket's commands, one at a time, until it closes."""
        viewer = caller.viewer
        self._charges.begin(caller.quota)
        loop = asyncio.get_running_loop()
        join_timer = loop.call_later(self._settings.join_seconds, _close_unless_joined, caller)
        try:
            while (frame := await viewer.socket.receive()) is not None:
                await viewer.turn()
                if not viewer.closing:
                    await self._answer(caller, frame)
                if caller.room or viewer.watching:
                    join_timer.cancel()
        finally:
            join_timer.cancel()
            caller.drop_upload()
            caller.end_watch()
            if caller.room:
                await viewer.turn()
                await caller.room.part(viewer)

    async def _answer(self, caller: Caller, frame: bytes) -> None:
        viewer, outside = caller.viewer, "watch" if caller.only_watch else None
        where = caller.room.kind.name if caller.room else outside
        try:
            command = c.decode(frame)
            self._check_words(command)
            if not (handler := self._handlers[where].get(type(command))):
                raise Refusal(*_WRONG_PLACE[where])
            await self._charges.run(handler, caller, command)
        except Refusal as refusal:
            viewer.refuse(refusal.code, refusal.message, refusal.detail)
        except OutcomeUnknown:
            viewer.close(CloseCode.TRY_AGAIN_LATER, "join again to see if that was saved")
        except StoreDown:
            viewer.refuse("store_down", "The server cannot save just now. Try again shortly.")
        except UnreadableLog as error:
            logger.error("table unreadable", extra={"cause": str(error)})
            viewer.refuse("unreadable", f"This server cannot read that table: {error}.")
        except Exception:
            logger.exception("command failed")
            metrics.REFUSALS.labels("failed").inc()
            viewer.close(CloseCode.INTERNAL_ERROR)

    async def _ping(self, caller: Caller, ping: c.Ping) -> None:
        caller.viewer.send(Pong(self._store.now(), ping.page not in (None, self._page_version)))


def _close_unless_joined(caller: Caller) -> None:
    if not (caller.room or caller.viewer.watching):
        caller.viewer.refuse_and_close("join_timeout", "No table was joined in time.")


async def _set_looking(caller: Caller, looking: c.Looking) -> None:
    room, caller.viewer.looking = caller.place, looking.on
    await room.submit(lambda draft: room.note_looking(draft, caller.viewer.player))
