"""The moves of a turn, and what each card does."""

from engine import calls, options
from engine import facts as f
from engine.cards import COLOR, FACE, PENALTY, REVERSE, SKIP, Color, points
from engine.draft import Draft
from engine.house import drawing, jump_in, seven_zero, stacking, wild_four
from engine.refusal import Refusal
from engine.round import Round


def play(draft: Draft, move: f.Play) -> None:
    round, seat = draft.round, move.seat
    _check_play(round, move)
    color_before = round.color
    # What is stored holds only the parts of the move that count.
    named = None if COLOR[move.card] else move.color
    due = move.call and len(round.hands[seat]) <= 2 and round.rules.last_call != "off"
    move = f.Play(seat, move.card, named, seven_zero.target(round, move), due)
    _begin(draft, move)
    jump_in.announce(draft, move)
    if not round.hands[seat]:
        _go_out(draft, move)
        return
    if not seven_zero.move_hands(draft, move):
        calls.after_play(draft, move)
    _take_effect(draft, move, color_before)


def draw(draft: Draft, move: f.Draw) -> None:
    _check_turn(draft.round, move.seat)
    if draft.round.drawn:
        raise Refusal("already_drew", "You have drawn: play that card or keep it.")
    _begin(draft, move)
    if _pick_up(draft, move.seat):
        draft.add(f.Turn(move.seat, drew=True))
    else:
        draft.pass_turn(move.seat)


def keep(draft: Draft, move: f.Keep) -> None:
    _check_turn(draft.round, move.seat)
    if not draft.round.drawn:
        raise Refusal("nothing_drawn", "You have no drawn card to keep.")
    _begin(draft, move)
    draft.pass_turn(move.seat)


def challenge(draft: Draft, move: f.Challenge) -> None:
    _check_turn(draft.round, move.seat)
    _begin(draft, move)
    wild_four.challenge(draft, move)


def time_out(draft: Draft, move: f.TimeOut) -> None:
    _check_turn(draft.round, move.seat)
    _begin(draft, move)
    if not draft.round.drawn:
        _pick_up(draft, move.seat)
    draft.pass_turn(move.seat)


def leave(draft: Draft, action: f.Leave) -> None:
    round = draft.round
    draft.add(action)
    if len(round.seats) < 2:
        draft.add(f.Ended())
    elif round.turn == action.seat:
        if round.penalty:
            draft.add(f.PenaltyOver())
        draft.pass_turn(action.seat)
    else:
        wild_four.withdraw(draft, action.seat)


def _begin(draft: Draft, move: f.Move) -> None:
    draft.add(move)
    calls.close_catches(draft)


def _pick_up(draft: Draft, seat: int) -> bool:
    """Take the open penalty, or else draw. Says whether a drawn card may now be played."""
    if draft.round.penalty:
        draft.serve(seat)
        return False
    return drawing.draw(draft, seat)


def _check_turn(round: Round, seat: int) -> None:
    if seat != round.turn:
        raise Refusal("not_your_turn", "It is not your turn.")


def _check_play(round: Round, move: f.Play) -> None:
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


def _take_effect(draft: Draft, move: f.Play, color_before: Color) -> None:
    round, face = draft.round, FACE[move.card]
    if face == REVERSE:
        draft.add(f.Reversed(-round.direction))
    following = round.after(move.seat)
    if face in PENALTY and (
        stacking.holds_penalty_open(round) or wild_four.holds_penalty_open(round)
    ):
        draft.add(f.Penalty(following, round.penalty + PENALTY[face]))
        wild_four.note_suspect(draft, move, color_before)
        draft.add(f.Turn(following))
    elif face in PENALTY:
        draft.serve(following, PENALTY[face])
        draft.pass_turn(following)
    elif face == SKIP or (face == REVERSE and len(round.seats) == 2):
        draft.add(f.Skipped(following))
        draft.pass_turn(following)
    else:
        draft.add(f.Turn(following))


def _go_out(draft: Draft, move: f.Play) -> None:
    round, face = draft.round, FACE[move.card]
    if face in PENALTY:
        draft.serve(round.after(move.seat), PENALTY[face])
    draft.add(f.Ended(move.seat, sum(points(hand) for hand in round.hands)))
