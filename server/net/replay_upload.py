"""A replay file that the page has opened. The server checks it and draws it, and keeps nothing."""

import asyncio
from typing import Final

from engine.refusal import Refusal
from protocol.commands import ShowReplay
from protocol.messages import ReplayViews
from server.net.limits import Quota
from server.replays.checking import positions
from server.replays.frames import MOVES_A_SLICE, VIEWS_COST, frames
from server.replays.reading import read_replay
from server.rooms.guest import Guest

LONGEST: Final = 150_000  # characters, or about 1,000 moves


class ReplayUpload:
    def __init__(self, guest: Guest, quota: Quota) -> None:
        self._guest, self._quota, self._text = guest, quota, ""

    async def add(self, part: ShowReplay) -> None:
        text, self._text = self._text + part.text, ""
        if len(text) > LONGEST:
            raise Refusal("replay_too_long", f"A replay to show has at most {LONGEST} characters.")
        if part.more:
            self._text = text
            return
        self._quota.spend_requests(2 * VIEWS_COST)
        async with self._quota.costly_request:
            replay = read_replay(text.encode())
            for number, _ in enumerate(positions(replay)):
                if not number % MOVES_A_SLICE:
                    await asyncio.sleep(0)
            self._guest.send_whole(ReplayViews(await frames(replay)))
