"""`jump_in`: the top card's twin may be played out of turn, and play goes on from there."""

from engine.cards import COLOR, Cards
from engine.draft import Draft
from engine.facts import JumpedIn, Play
from engine.house.rule import HouseRule
from engine.round import Round


def twins(round: Round, seat: int) -> Cards:
    """What `seat` may play while it is someone else's turn."""
    top = round.discards[-1]
    return (top,) if top in round.hands[seat] and COLOR[top] else ()


def announce(draft: Draft, play: Play) -> None:
    if play.seat != draft.round.turn:
        draft.add(JumpedIn(play.seat))


RULE = HouseRule(in_force=lambda rules: rules.jump_in, out_of_turn=[twins], card_played=[announce])
