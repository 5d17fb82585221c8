"""What a player has won on the ladder: stars, and two faces that nobody else may wear."""

from typing import Final, TypeVar

from msgspec import structs

from protocol.commands import Arrival, SavePlayer
from protocol.player import ALL_STARS_FACE, FREE_FACES, LADDER_FACE
from server.features.players.record import PlayerRecord
from server.game.table.ladder import LADDER, MOST_STARS

_Command = TypeVar("_Command", bound=Arrival | SavePlayer)

_STARS_ON_EACH_STEP: Final = {LADDER_FACE: 1, ALL_STARS_FACE: MOST_STARS}


def stars(player: PlayerRecord) -> tuple[int, ...]:
    """Give their best on each step. A step that was won before there were stars has one."""
    best = dict(enumerate(player.stars))
    return tuple(
        max(best.get(step, 0), int(step < player.steps_won)) for step in range(len(LADDER))
    )


def after(player: PlayerRecord, step: int, earned: int) -> PlayerRecord:
    """Give the record with a round on this step counted. Only their best is kept."""
    if not earned:
        return player
    best = list(stars(player))
    best[step - 1] = max(best[step - 1], earned)
    return player.but(stars=tuple(best), steps_won=max(player.steps_won, step))


def faces(player: PlayerRecord) -> tuple[int, ...]:
    """Give the faces that they have earned."""
    fewest = min(stars(player))
    return tuple(face for face, needed in _STARS_ON_EACH_STEP.items() if fewest >= needed)


def without_unearned_face(command: _Command, player: PlayerRecord | None) -> _Command:
    """Give the command as if it named no face, where it names one that is not theirs to wear.

    A refusal would lock out a device that still has such a face after its player has expired.
    """
    face = command.face
    if face is None or face < FREE_FACES or (player and face in faces(player)):
        return command
    return structs.replace(command, face=None)
