"""The kinds of table. Each is one row, and no other code asks which kind a table is."""

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from protocol.view import Onward


class Policy(Struct, frozen=True, cache_hash=True):
    """How a table of one kind behaves. The defaults are those of a table among friends."""

    name: str = "table"  # for the operator
    hosted: bool = True  # one player chooses the rules and the bots, and starts the match
    private: bool = True  # its people decide who comes and goes, and when to play again
    typed_chat: bool = True
    starts_itself: bool = False
    bot_replaces_leaver: bool = False
    stands_in_for_absent: bool = True  # with nobody asking, and before any turn is lost
    pauses: bool = True  # anyone seated can stop it for a while
    waits: bool = False  # its one player can hold it, and sets the bots' pace
    kept: int = 1  # how long its match waits with nobody there, in the server's `table_hours`
    hints: bool = False
    time_to_jump_in: bool = False  # bots give a person as long to jump in as to call a last card
    ranked: bool = True
    ends_when_abandoned: bool = False
    podium: int = 1  # how many times as long as a round's result the podium is shown
    onward: Onward = "rematch"  # what follows a match
    tried_until_won: bool = False  # its match is set up by the server, and can be tried again


FRIENDS: Final = Policy()
SOLO: Final = Policy(waits=True, kept=30, hints=True, stands_in_for_absent=False)
OPEN: Final = Policy(
    "open table",
    hosted=False,
    private=False,
    typed_chat=False,
    starts_itself=True,
    bot_replaces_leaver=True,
    stands_in_for_absent=False,
    pauses=False,
    ends_when_abandoned=True,
    podium=10,  # time to report a stranger
    onward="find_table",
)
OPEN_AND_ALONE: Final = replace(OPEN, waits=True, hints=True)
CLUB: Final = Policy(
    "club's table",
    private=False,
    ends_when_abandoned=True,
    podium=2,
    onward="club",
)
DAILY: Final = replace(
    SOLO,
    name="daily deal",
    hosted=False,
    private=False,
    ranked=False,
    podium=2,
    onward="share",
    tried_until_won=True,
)
CHALLENGE: Final = replace(DAILY, name="ladder", onward="next_step", time_to_jump_in=True)


def policy_for(*, of_club: bool, open: bool, daily: bool, challenge: bool, people: int) -> Policy:
    if daily or challenge:
        return DAILY if daily else CHALLENGE
    if of_club:
        return CLUB
    if open:
        return OPEN_AND_ALONE if people == 1 else OPEN
    return SOLO if people == 1 else FRIENDS
