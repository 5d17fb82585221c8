"""A replay file that the page has opened. The server checks it and draws it, and keeps nothing."""

import asyncio
from typing import Final

from engine.refusal import Refusal
from protocol.commands import ShowReplay
from protocol.messages import ReplayViews
from server.handlers.caller import Caller
from server.replays.checking import positions
from server.replays.frames import MOVES_A_SLICE, VIEWS_COST, frames
from server.replays.reading import read_replay

LONGEST: Final = 150_000  # characters, or about 1,000 moves


async def add(caller: Caller, part: ShowReplay) -> None:
    text, caller.upload = caller.upload + part.text, ""
    if len(text) > LONGEST:
        raise Refusal("replay_too_long", f"A replay to show has at most {LONGEST} characters.")
    if part.more:
        caller.upload = text
        return
    caller.quota.spend_requests(2 * VIEWS_COST)
    async with caller.quota.costly_request:
        replay = read_replay(text.encode())
        for number, _ in enumerate(positions(replay)):
            if not number % MOVES_A_SLICE:
                await asyncio.sleep(0)
        caller.viewer.send_whole(ReplayViews(await frames(replay)))
