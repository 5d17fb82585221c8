"""This checks and draws a replay file that a page has opened. The server keeps nothing of it."""

import asyncio
from typing import Final

from engine.refusal import Refusal
from protocol.commands import ShowReplay
from protocol.messages import ReplayViews
from server.features.replays.checking import positions
from server.features.replays.frames import MOVES_A_SLICE, VIEWS_COST, frames
from server.features.replays.reading import read_replay
from server.web.caller import Caller, Handlers, Upload

LONGEST: Final = 150_000  # characters, or about 1,000 moves
UPLOAD_SECONDS = 30.0


class Uploads:
    """This handles `show_replay`, whose file may come in several parts. It needs no table."""

    def __init__(self) -> None:
        self.handlers = Handlers(anywhere={ShowReplay: _add_part})


async def _add_part(caller: Caller, part: ShowReplay) -> None:
    """Hold one more part of the file, and after the last, send its views."""
    upload = caller.upload = caller.upload or _begin(caller)
    try:
        upload.characters += len(part.text)
        if upload.characters > LONGEST:
            raise Refusal("replay_too_long", f"A replay to show has at most {LONGEST} characters.")
        data = part.text.encode()
        caller.quota.account.hold_upload(len(data))
        upload.file += data
    except Refusal:
        caller.drop_upload()
        raise
    if not part.more:
        upload.timer.cancel()
        try:
            await _show(caller, upload.file)
        finally:
            caller.drop_upload()


def _begin(caller: Caller) -> Upload:
    def give_up() -> None:
        caller.drop_upload()
        caller.viewer.refuse("try_again", "The rest of that replay did not come in time.")

    return Upload(asyncio.get_running_loop().call_later(UPLOAD_SECONDS, give_up))


async def _show(caller: Caller, file: bytearray) -> None:
    caller.quota.spend_requests(2 * VIEWS_COST)
    async with caller.quota.costly_request:
        replay = read_replay(bytes(file))
        for number, _ in enumerate(positions(replay)):
            if not number % MOVES_A_SLICE:
                await asyncio.sleep(0)
        caller.viewer.send_whole(ReplayViews(await frames(replay)))
