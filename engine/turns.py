"""The moves of a turn, and what each card does."""

from engine import calls, options
from engine.cards import COLOR, FACE, PENALTY, REVERSE, SKIP, points
from engine.draft import Draft
from engine.facts import Draw, Ended, Keep, Leave, Move, Play, Reversed, Skipped, TimeOut, Turn
from engine.refusal import Refusal
from engine.round import Round


def play(draft: Draft, move: Play) -> None:
    round, seat = draft.round, move.seat
    _check_play(round, move)
    color = None if COLOR[move.card] else move.color
    due = move.call and len(round.hands[seat]) <= 2
    move = Play(seat, move.card, color, None, due)
    _begin(draft, move)
    if not round.hands[seat]:
        _go_out(draft, move)
        return
    calls.after_play(draft, move)
    _take_effect(draft, move)


def draw(draft: Draft, move: Draw) -> None:
    round, seat = draft.round, move.seat
    _check_turn(round, seat)
    if round.drawn:
        raise Refusal("already_drew", "You have drawn: play that card or keep it.")
    _begin(draft, move)
    took = draft.take(seat, 1, "draw")
    if took and round.hands[seat][-1] in options.fitting(round, seat):
        draft.add(Turn(seat, drew=True))
    else:
        draft.pass_turn(seat)


def keep(draft: Draft, move: Keep) -> None:
    _check_turn(draft.round, move.seat)
    if not draft.round.drawn:
        raise Refusal("nothing_drawn", "You have no drawn card to keep.")
    _begin(draft, move)
    draft.pass_turn(move.seat)


def time_out(draft: Draft, move: TimeOut) -> None:
    _check_turn(draft.round, move.seat)
    _begin(draft, move)
    if not draft.round.drawn:
        draft.take(move.seat, 1, "draw")
    draft.pass_turn(move.seat)


def leave(draft: Draft, action: Leave) -> None:
    round = draft.round
    draft.add(action)
    if len(round.seats) < 2:
        draft.add(Ended())
    elif round.turn == action.seat:
        draft.pass_turn(action.seat)


def _begin(draft: Draft, move: Move) -> None:
    draft.add(move)
    calls.close_catches(draft)


def _check_turn(round: Round, seat: int) -> None:
    if seat != round.turn:
        raise Refusal("not_your_turn", "It is not your turn.")


def _check_play(round: Round, move: Play) -> None:
    if move.card not in options.playable(round, move.seat):
        _check_turn(round, move.seat)
        if move.card not in round.hands[move.seat]:
            raise Refusal("not_in_hand", "You do not hold that card.")
        if round.drawn:
            raise Refusal("not_playable", "After a draw, only the drawn card can be played.")
        raise Refusal("not_playable", "That card cannot be played now.")
    if not COLOR[move.card] and not move.color:
        raise Refusal("color_needed", "A wild needs a colour.")
    calls.check_last_card(round, move)


def _take_effect(draft: Draft, move: Play) -> None:
    round, seat, face = draft.round, move.seat, FACE[move.card]
    if face == REVERSE:
        draft.add(Reversed(-round.direction))
    following = round.after(seat)
    if face in PENALTY:
        draft.take(following, PENALTY[face], "penalty")
        draft.pass_turn(following)
    elif face == SKIP or (face == REVERSE and len(round.seats) == 2):
        draft.add(Skipped(following))
        draft.pass_turn(following)
    else:
        draft.add(Turn(following))


def _go_out(draft: Draft, move: Play) -> None:
    round, face = draft.round, FACE[move.card]
    if face in PENALTY:
        draft.take(round.after(move.seat), PENALTY[face], "penalty")
    draft.add(Ended(move.seat, sum(points(hand) for hand in round.hands)))
