"""The moves of a turn, and what each card does."""

from engine import calls, drawing, house, options, scoring, teams
from engine import facts as f
from engine.cards import COLOR, FACE, PENALTY, REVERSE, SKIP, Color
from engine.draft import Draft
from engine.house import seven_zero, wild_four
from engine.house.rule import Hooks
from engine.refusal import Refusal
from engine.round import Round


def play(draft: Draft, move: f.Play) -> None:
    """Play a card, or refuse it: the card lands, hands may move, and then it takes effect."""
    round, hooks = draft.round, house.in_force(draft.round.deal.rules)
    move, color_before = _checked(round, move), round.color
    _begin(draft, move)
    for card_played in hooks.card_played:
        card_played(draft, move)
    if not round.hands[move.seat]:
        _go_out(draft, move)
        return
    for move_hands in hooks.move_hands:
        if move_hands(draft, move):
            break
    else:
        calls.after_play(draft, move)
    _take_effect(draft, move, color_before, hooks)


def draw(draft: Draft, move: f.Draw) -> None:
    options.require(draft.round, move.seat, "draw")
    _begin(draft, move)
    if _pick_up(draft, move.seat):
        draft.add(f.Turn(move.seat, drew=True))
    else:
        draft.pass_turn(move.seat)


def keep(draft: Draft, move: f.Keep) -> None:
    options.require(draft.round, move.seat, "keep")
    _begin(draft, move)
    draft.pass_turn(move.seat)


def challenge(draft: Draft, move: f.Challenge) -> None:
    options.require(draft.round, move.seat, "challenge")
    _begin(draft, move)
    wild_four.challenge(draft, move)


def time_out(draft: Draft, move: f.TimeOut) -> None:
    options.require_turn(draft.round, move.seat)
    _begin(draft, move)
    if not draft.round.drawn:
        _pick_up(draft, move.seat)
    draft.pass_turn(move.seat)


def time_up(draft: Draft, action: f.TimeUp) -> None:
    draft.add(action)
    draft.add(scoring.as_it_stands(draft.round))


def leave(draft: Draft, action: f.Leave) -> None:
    round = draft.round
    teams.check_enough(round.deal.rules, len(round.seats) - 1)
    draft.add(action)
    if len(round.seats) < 2:
        draft.add(f.Ended())
    elif round.turn == action.seat:
        if round.penalty:
            draft.add(f.PenaltyOver())
        draft.pass_turn(action.seat)
    else:
        for bystander_left in house.in_force(round.deal.rules).bystander_left:
            bystander_left(draft, action.seat)


def _begin(draft: Draft, move: f.Move) -> None:
    draft.add(move)
    if draft.round.exposed:
        calls.close_catches(draft)


def _pick_up(draft: Draft, seat: int) -> bool:
    """Take the open penalty, or else draw. Says whether a drawn card may now be played."""
    if draft.round.penalty:
        draft.serve(seat)
        return False
    return drawing.draw(draft, seat)


def _checked(round: Round, move: f.Play) -> f.Play:
    """Refuse an illegal play. Give a legal one with only the parts that count, for storing."""
    seat, card = move.seat, move.card
    options.require_playable(round, seat, card)
    if move.also:
        options.require_companions(round, seat, card, move.also)
    if not COLOR[card] and not move.color:
        raise Refusal("color_needed", "A wild needs a colour.")
    calls.check_last_card(round, move)
    left = len(round.hands[seat]) - 1 - len(move.also)
    swaps = left and options.swapping(round, seat, (card,))
    target = seven_zero.target(round, move) if swaps else None
    due = move.call and left <= 1 and round.deal.rules.last_call != "off"
    return f.Play(seat, card, None if COLOR[card] else move.color, target, due, move.also)


def _take_effect(draft: Draft, move: f.Play, color_before: Color | None, hooks: Hooks) -> None:
    """Do what the card says, and begin the next turn."""
    round, face = draft.round, FACE[move.card]
    if face == REVERSE:
        draft.add(f.Reversed(-round.direction))
    following = round.after(move.seat)
    if face in PENALTY and _held_open(round, hooks):
        draft.add(f.Penalty(following, round.penalty + PENALTY[face]))
        for penalty_opened in hooks.penalty_opened:
            penalty_opened(draft, move, color_before)
        draft.add(f.Turn(following))
    elif face in PENALTY:
        draft.serve(following, PENALTY[face])
        draft.pass_turn(following)
    elif face == SKIP or (face == REVERSE and len(round.seats) == 2):
        draft.add(f.Skipped(following))
        draft.pass_turn(following)
    else:
        draft.add(f.Turn(following))


def _held_open(round: Round, hooks: Hooks) -> bool:
    return any(holds_open(round) for holds_open in hooks.holds_penalty_open)


def _go_out(draft: Draft, move: f.Play) -> None:
    """End the round. A last draw card still makes the next player take cards, which then score."""
    round, face = draft.round, FACE[move.card]
    if face in PENALTY:
        draft.serve(round.after(move.seat), PENALTY[face])
    draft.add(scoring.going_out(round, move.seat))
