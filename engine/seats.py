"""Seats are numbered clockwise from 0. What each seat has is kept in a tuple of four."""

from functools import lru_cache
from typing import Final, TypeVar

SEATS: Final = range(4)

T = TypeVar("T")


def put(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    changed = [*by_seat]
    changed[seat] = value
    return tuple(changed)


def drop(seats: tuple[int, ...], seat: int) -> tuple[int, ...]:
    return tuple([other for other in seats if other != seat]) if seat in seats else seats


@lru_cache(maxsize=1024)
def next_seat(seats: tuple[int, ...], seat: int, direction: int = 1) -> int:
    """The first of `seats` after `seat`, which need not be one of them."""
    for _ in SEATS:
        seat = (seat + direction) % len(SEATS)
        if seat in seats:
            return seat
    raise ValueError("nobody is seated")
