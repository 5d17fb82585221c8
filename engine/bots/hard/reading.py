"""What the other players' moves give away about their hands."""

from typing import Final, NamedTuple

from engine.bots.hard.kinds import ALL, FACES, WILD, bits, count

ROOM: Final = 108
_CARDS_WEIGHED: Final = 10  # a longer hand can answer nearly anything


class Reading(NamedTuple):
    held: list[int]  # by seat
    could_be: list[int]  # at seat * ROOM + n: what that seat's nth oldest card may be
    likes: list[float]  # at seat * 4 + hue: it has lately named or switched to this colour
    avoids: list[float]  # the same, for switching away


def note_cards(reading: Reading, seat: int, cards: int, could_be: int) -> None:
    for _ in range(cards):
        reading.could_be[seat * ROOM + reading.held[seat]] = could_be
        reading.held[seat] += 1
        for hue in range(4):
            reading.avoids[seat * 4 + hue] *= 0.8


def note_hand_given(reading: Reading, seat: int, hand: list[int]) -> None:
    for place in range(len(hand)):
        reading.could_be[seat * ROOM + place] = bits(hand[place])


def note_stuck(reading: Reading, seat: int, fit: int) -> None:
    """A player who draws probably held nothing that fitted."""
    for place in range(seat * ROOM, seat * ROOM + reading.held[seat]):
        reading.could_be[place] &= ~fit


def note_play(reading: Reading, seat: int, kind: int, hue_before: int, hue: int) -> None:
    start, end = seat * ROOM, seat * ROOM + reading.held[seat]
    place = start
    while place < end and not reading.could_be[place] & bits(kind):
        place += 1
    if place == end:  # they drew by choice, so what was inferred is wrong
        for other in range(start, end):
            reading.could_be[other] = ALL
    for later in range(place + 1, end):
        reading.could_be[later - 1] = reading.could_be[later]
    reading.held[seat] -= 1
    if kind >= WILD or kind // FACES != hue_before:
        reading.likes[seat * 4 + hue] = 1.0 if kind >= WILD else 0.6
        reading.likes[seat * 4 + hue_before] *= 1.0 if hue == hue_before else 0.0
        reading.avoids[seat * 4 + hue_before] = 1.0 if kind >= WILD else 0.6
    else:
        reading.likes[seat * 4 + hue] *= 0.5
    reading.avoids[seat * 4 + hue] *= 0.3


def chance_holds(reading: Reading, seat: int, wanted: int, unseen: tuple[int, int]) -> float:
    """That `seat` holds at least one of the `wanted` cards."""
    none, last, miss = 1.0, -1, 1.0
    for place in range(seat * ROOM, seat * ROOM + min(reading.held[seat], _CARDS_WEIGHED)):
        could_be = reading.could_be[place]
        if could_be != last:
            last, options = could_be, count(unseen, could_be)
            if not options:
                could_be, options = ALL, max(1, count(unseen, ALL))
            miss = 1 - count(unseen, could_be & wanted) / options
        none *= miss
    return 1 - none
