"""The engine's one way in: an action becomes facts, or is refused."""

from collections.abc import Callable
from typing import Any, Final

from engine import calls, turns
from engine import facts as f
from engine.draft import Draft
from engine.refusal import Refusal
from engine.round import Round

_RULES: Final[dict[type[f.Action], Callable[[Draft, Any], None]]] = {
    f.Play: turns.play,
    f.Draw: turns.draw,
    f.Keep: turns.keep,
    f.Challenge: turns.challenge,
    f.TimeOut: turns.time_out,
    f.TimeUp: turns.time_up,
    f.Leave: turns.leave,
    f.Call: calls.call,
    f.Catch: calls.catch,
    f.MissCall: calls.miss,
    f.ForgetCall: calls.miss,
}


def decide(round: Round, action: f.Action) -> tuple[Round, tuple[f.Fact, ...]]:
    """The position after `action`, and the facts that lead there. The first fact is the action."""
    draft = work_out(round, action)
    facts = tuple(draft.facts)
    draft.round.remember(facts)
    return draft.round, facts


def work_out(round: Round, action: f.Action) -> Draft:
    """Decide an action, but leave its facts out of the history, for a caller that keeps its own."""
    if round.end:
        raise Refusal("not_playing", "The round is over.")
    if action.seat not in round.seats:
        raise Refusal("not_seated", "That seat is not in this round.")
    draft = Draft(round.copy(), [])
    _RULES[type(action)](draft, action)
    return draft
