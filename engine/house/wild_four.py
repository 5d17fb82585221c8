"""`wild_four`: forbidden (`strict`) or risky (`challenge`) while holding the colour in force."""

from typing import Final

from engine.cards import COLOR, PENALTY, WILD_FOUR, Cards, Color
from engine.draft import Draft
from engine.facts import Challenge, Challenged, Penalty, PenaltyOver, Play, Shown, Suspect, Turn
from engine.house.rule import HouseRule
from engine.round import Round

WRONG_CHALLENGE: Final = 2


def forbidden(round: Round, seat: int) -> bool:
    return round.rules.wild_four == "strict" and _holds(round.hands[seat], round.color)


def holds_penalty_open(round: Round) -> bool:
    return round.rules.wild_four == "challenge" and round.top == WILD_FOUR


def note_suspect(draft: Draft, play: Play, color_before: Color | None) -> None:
    """Record the hand that a Wild Draw Four left, as a missed call could add to it meanwhile."""
    if color_before and holds_penalty_open(draft.round):
        draft.add(Suspect(play.seat, draft.round.hands[play.seat], color_before))


def challenge(draft: Draft, move: Challenge) -> None:
    suspect, seat = draft.round.suspect, move.seat
    assert suspect
    guilty = _holds(suspect.hand, suspect.color)
    draft.add(Challenged(seat, suspect.seat, guilty))
    if guilty:
        draft.serve(suspect.seat)
        draft.add(Turn(seat))
    else:
        draft.serve(seat, WRONG_CHALLENGE)
        draft.pass_turn(seat)
    draft.add(Shown(seat, suspect.seat, suspect.hand))


def withdraw(draft: Draft, leaver: int) -> None:
    """Take a leaver's Wild Draw Four off the penalty, since nobody can challenge it any more."""
    round = draft.round
    if round.suspect and round.suspect.seat == leaver:
        rest = round.penalty - PENALTY[WILD_FOUR]
        draft.add(Penalty(round.turn, rest) if rest else PenaltyOver())
        draft.add(Turn(round.turn))


def _holds(hand: Cards, color: Color | None) -> bool:
    return color is not None and any(COLOR[card] == color for card in hand)


RULE = HouseRule(
    in_force=lambda rules: rules.wild_four != "free",
    fitting=[lambda round, seat, fit: fit - {WILD_FOUR} if forbidden(round, seat) else fit],
    holds_penalty_open=[holds_penalty_open],
    penalty_opened=[note_suspect],
    bystander_left=[withdraw],
)
