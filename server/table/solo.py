"""A game of one person against bots goes at that person's pace."""

from typing import Final

from engine.refusal import Refusal
from protocol.view import Pace
from server.table import play
from server.table.draft import TableDraft, Timing
from server.table.facts import SoloSet
from server.table.state import Table

_DELAYS: Final = {"slow": 1.8, "fast": 0.5}


def hold(draft: TableDraft, on: bool) -> None:
    table = draft.table
    if on and not table.solo:
        raise Refusal("not_solo", "Only a game against bots alone can wait.")
    if on != table.hold:
        was_held = table.held
        draft.add(SoloSet(on, table.pace))
        if was_held:
            play.restart_clocks(draft)


def set_pace(draft: TableDraft, pace: Pace) -> None:
    if pace != draft.table.pace:
        draft.add(SoloSet(draft.table.hold, pace))


def bot_delay(table: Table, timing: Timing) -> int:
    if table.pace == "normal" or not table.solo:
        return timing.bot_delay
    return round(timing.bot_delay * _DELAYS[table.pace])
