"""The fields of a view that follow from the round alone, with a table or without one."""

from typing import Any, Final

from engine import options
from engine.cards import in_order
from engine.house.wild_four import WRONG_CHALLENGE
from engine.round import Round
from engine.shuffle import commitment
from protocol.view import Shown

# Every keyword adds to the cost of making a view, and most views have none of these.
SELDOM_SET: Final = {"drawn": None, "swaps": (), "companions": None, "gave": None, "shown": None}


def public_fields(round: Round, playing: bool) -> dict[str, Any]:
    fields = {
        "commitment": commitment(round.deal.seed),
        "top": round.discards[-1],
        "color": round.color,
        "turn": round.turn if playing else None,
        "next": round.after(round.turn) if playing else None,
        "direction": round.direction,
        "pile": len(round.pile),
        "penalty": round.penalty,
    }
    if suspect := round.suspect:
        fields["suspect"] = suspect.seat
        fields["suspect_color"] = suspect.color
        fields["wrong_challenge"] = round.penalty + WRONG_CHALLENGE
    return fields


def own_fields(round: Round, seat: int) -> dict[str, Any]:
    """The fields that only `seat` sees. Those in `SELDOM_SET` are left out when they are empty."""
    hand = in_order(round.hands[seat])
    playable = options.playable(round, seat, hand)
    fields: dict[str, Any] = {
        "you": seat,
        "hand": hand,
        "playable": playable,
        "can": options.can(round, seat),
    }
    if round.drawn and seat == round.turn:
        fields["drawn"] = round.drawn
    if swaps := options.swapping(round, seat, playable):
        fields["swaps"] = swaps
    if companions := options.companions(round, seat, playable):
        fields["companions"] = companions
    if round.handed_to and (taker := round.handed_to[seat]) is not None:
        fields["gave"] = Shown(taker, in_order(round.handed[seat]))
    if (shown := round.shown) and shown.seat == seat:
        fields["shown"] = Shown(shown.target, in_order(shown.hand))
    return fields
