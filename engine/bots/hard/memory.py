"""Rebuilding the bot's beliefs from the public history. Nothing is kept between decisions."""

from engine import facts as f
from engine.bots.hard import kinds
from engine.bots.hard.features import Position
from engine.bots.hard.kinds import ALL, HUE, KIND
from engine.bots.hard.reading import (
    ROOM,
    Reading,
    note_cards,
    note_hand_given,
    note_play,
    note_stuck,
)
from engine.cards import COLOR
from engine.seats import SEATS, next_seat
from engine.sight import Public, Sight


def position(sight: Sight) -> Position:
    unseen = kinds.WHOLE_DECK
    for card in sight.hand + sight.discards:
        unseen = kinds.take_one(unseen, KIND[card])
    following, rules = sight.next_seat, sight.rules
    second = next_seat(sight.seats, following, sight.direction)
    previous = next_seat(sight.seats, sight.seat, -sight.direction)
    needs = [max(0, rules.target - score) for score in sight.scores]
    return Position(
        hand=[KIND[card] for card in sight.hand],
        unseen=unseen,
        hue=HUE[sight.color or "r"],
        face=kinds.face_of(KIND[sight.discards[-1]]),
        players=len(sight.seats),
        following=following,
        second=second,
        previous=previous,
        just_drew=sight.drawn is not None,
        my_need=needs[sight.seat],
        their_need=min(needs[seat] for seat in sight.opponents),
        needs=(needs[following], needs[second], needs[previous]),
        penalty=sight.penalty,
        swap_with=min(sight.opponents, key=sight.counts.__getitem__),
        stacking=rules.stacking,
        seven_zero=rules.seven_zero,
        jump_in=rules.jump_in,
        teams=rules.teams,
    )


def read_table(sight: Sight) -> Reading:
    history = _since_hands_moved(sight)
    reading = Reading([0] * len(SEATS), [ALL] * (len(SEATS) * ROOM), [0.0] * 16, [0.0] * 16)
    for seat in sight.seats:
        reading.held[seat] = sight.counts[seat]
    for fact in history:  # back to the hand sizes at the start of this history
        if type(fact) is f.Play and fact.seat in sight.seats:
            reading.held[fact.seat] += 1 + len(fact.also)
        elif type(fact) is f.Took and fact.seat in sight.seats:
            reading.held[fact.seat] -= fact.count

    top = sight.opening
    if len(history) < len(sight.history):
        moved = sight.history[: len(sight.history) - len(history)]
        top = next((fact.top for fact in reversed(moved) if type(fact) is f.Play), None)
        if sight.gave_to is not None and sight.gave_to in sight.seats:
            note_hand_given(reading, sight.gave_to, [KIND[card] for card in sight.gave])
    hue, face = divmod(KIND[top], kinds.FACES) if top and COLOR[top] else (-1, -1)
    for place, fact in enumerate(history):
        if type(fact) is f.Play:
            for card in fact.cards:
                kind, hue_before = KIND[card], hue
                hue, face = HUE[COLOR[card] or fact.color or "r"], kinds.face_of(kind)
                if fact.seat in sight.seats:
                    note_play(reading, fact.seat, kind, hue if hue_before < 0 else hue_before, hue)
        elif type(fact) is f.Took and fact.seat in sight.seats:
            timed_out = history[place - 1 : place] == (f.TimeOut(fact.seat),)
            if fact.why == "draw" and fact.count and hue >= 0 and not timed_out:
                _note_draw(
                    sight, reading, fact, history[place + 1 : place + 3], kinds.fitting(hue, face)
                )
            else:
                note_cards(reading, fact.seat, fact.count, ALL)
    return reading


def _note_draw(
    sight: Sight, reading: Reading, took: f.Took, then: tuple[Public, ...], fit: int
) -> None:
    choice = next((fact for fact in then if isinstance(fact, (f.Play, f.Keep, f.Took))), None)
    fitted = choice is not None and choice.seat == took.seat and type(choice) is not f.Took
    note_stuck(reading, took.seat, fit)
    note_cards(reading, took.seat, took.count - 1, ALL & ~fit)
    note_cards(
        reading, took.seat, 1, fit if fitted else ALL & ~fit if sight.rules.play_drawn else ALL
    )


def _since_hands_moved(sight: Sight) -> tuple[Public, ...]:
    history = sight.history
    if sight.rules.seven_zero:
        for place in range(len(history) - 1, -1, -1):
            if isinstance(history[place], (f.Swapped, f.Rotated)):
                return history[place + 1 :]
    return history
