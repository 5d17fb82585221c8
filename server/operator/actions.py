"""The operator's actions, from the page or the command line. The nodes find them in the store."""

import re
from time import time
from typing import Literal

import msgspec
from msgspec import Struct

from engine.refusal import Refusal
from server import codes
from server.people.names import tidy
from server.store.records import Records


class Order(Struct, frozen=True):
    """A stored format. A node passes over an action that it does not know."""

    v: int
    at: int  # in seconds, by the clock of whoever gave it
    action: str
    subject: str


async def act(
    records: Records, action: Literal["close", "ban", "unban", "new_season", "notice"], subject: str
) -> str:
    """Says what was done."""
    if action == "close":
        subject, done = _code_in(subject), "It will be closed within a second or two."
    elif action == "notice":
        subject, done = tidy(subject, 200), "The notice is on its way."
        if not subject:
            raise Refusal("bad_message", "A notice needs some text.")
    elif action == "new_season":
        subject, done = "", f"Season {await records.new_season()} has begun."
    else:
        subject = subject.strip().lower()
        if not re.fullmatch(r"[0-9a-f]{32}", subject):
            raise Refusal(
                "bad_message", "A player's id is 32 of 0-9 and a-f, as `board list` shows."
            )
        if action == "ban":
            await records.desk.ban(subject)
        elif not await records.desk.unban(subject):
            raise Refusal("not_banned", "That id is not banned.")
        done = f"{action.capitalize()}ned."
    await records.desk.post("orders", msgspec.json.encode(Order(1, int(time()), action, subject)))
    return done


def _code_in(text: str) -> str:
    typed = re.sub(r".*(?:table|club)=|[&#].*", "", text)
    code = codes.read_code(typed) or codes.read_code(typed, codes.CLUB_CODE_LENGTH)
    if not code:
        raise Refusal("bad_message", "That is not the code or the link of a table or a club.")
    return code
