"""The fields of a view that follow from the round alone, with a table or without one."""

from typing import Any

from engine import options
from engine.cards import in_order
from engine.house.wild_four import WRONG_CHALLENGE
from engine.round import Round
from engine.shuffle import commitment
from protocol.view import Shown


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
    playable, shown = options.playable(round, seat), round.shown
    playable = playable and in_order(playable)
    taker = round.handed_to[seat] if round.handed_to else None
    return {
        "you": seat,
        "hand": in_order(round.hands[seat]),
        "playable": playable,
        "swaps": playable and options.swapping(round, seat, playable),
        "companions": options.companions(round, seat, playable) or None,
        "can": options.can(round, seat),
        "drawn": round.drawn if seat == round.turn else None,
        "gave": None if taker is None else Shown(taker, in_order(round.handed[seat])),
        "shown": Shown(shown.target, in_order(shown.hand))
        if shown and shown.seat == seat
        else None,
    }
