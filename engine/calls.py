"""The last-card call, in each form of `last_call`. The table says when its time is up."""

from engine import teams
from engine.draft import Draft
from engine.facts import (
    Call,
    Called,
    Catch,
    Exposed,
    ForgetCall,
    GotAway,
    MissCall,
    Owes,
    Play,
    Why,
)
from engine.refusal import Refusal
from engine.round import Round


def owes(round: Round, seat: int) -> bool:
    return seat in round.owing or seat in round.exposed


def may_call(round: Round, seat: int) -> bool:
    if seat == round.turn and len(round.hands[seat]) == 2:
        return seat not in round.called and round.rules.last_call != "off"
    return owes(round, seat)


def catchable(round: Round, by: int) -> tuple[int, ...]:
    return teams.opponents(round.rules, round.exposed, by)


def call(draft: Draft, action: Call) -> None:
    if not may_call(draft.round, action.seat):
        raise Refusal("no_call", "There is no last card to call now.")
    draft.add(action)
    draft.add(Called(action.seat))


def catch(draft: Draft, action: Catch) -> None:
    targets = catchable(draft.round, action.seat)
    if action.target is None and len(targets) > 1:
        raise Refusal("seat_needed", "More than one player can be caught: name the seat.")
    target = targets[0] if action.target is None and targets else action.target
    if target is None or target not in targets:
        raise Refusal("no_catch", "There is nobody to catch there.")
    draft.add(Catch(action.seat, target))
    _forfeit(draft, target, caught=True)


def miss(draft: Draft, action: MissCall | ForgetCall) -> None:
    """Deal with a missed call: it costs cards at once, or lays the seat open to a catch."""
    if action.seat not in draft.round.owing:
        raise Refusal("no_call", "That seat owes no call.")
    draft.add(action)
    if isinstance(action, MissCall) and draft.round.rules.last_call == "auto":
        _forfeit(draft, action.seat, caught=False)
    else:
        draft.add(Exposed(action.seat))


def check_last_card(round: Round, play: Play) -> None:
    if not play.call and owes(round, play.seat):
        raise Refusal("call_first", "Call your last card before you play it.")


def after_play(draft: Draft, play: Play) -> None:
    """Note that a seat which is down to one card has called it, or now owes the call."""
    round = draft.round
    left = len(round.hands[play.seat])
    if left == 1 and play.seat not in round.called and round.rules.last_call != "off":
        draft.add(Called(play.seat) if play.call else Owes(play.seat))


def close_catches(draft: Draft) -> None:
    """Let everyone who could be caught get away, as each move does."""
    for seat in draft.round.exposed:
        draft.add(GotAway(seat))


def _forfeit(draft: Draft, seat: int, *, caught: bool) -> None:
    why: Why = "caught" if caught else "missed_call"
    if not draft.take(seat, draft.round.rules.call_penalty, why):
        draft.add(GotAway(seat))  # with no cards to take, the debt still ends
