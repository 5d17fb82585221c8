"""What someone may do. One table gives both a view's `may` and a command's refusal."""

from collections.abc import Mapping
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from engine.refusal import Refusal

M = TypeVar("M", bound=str)


class Permissions(Generic[M]):
    """The actions of a table or a club, each with the conditions that it needs.

    A situation is a named tuple that says which conditions hold.
    """

    def __init__(self, needs: Mapping[M, str], refusals: Mapping[str, tuple[str, str]]) -> None:
        self._needs: dict[str, list[str]] = {what: needs[what].split() for what in needs}
        self._actions, self._refusals = tuple(needs), refusals
        self.granted = cache(self._granted)

    def _granted(self, situation: NamedTuple) -> tuple[M, ...]:
        return tuple(what for what in self._actions if not self._unmet(what, situation))

    def __contains__(self, action: object) -> bool:
        return action in self._needs

    def require(self, action: str, situation: NamedTuple) -> None:
        if unmet := self._unmet(action, situation):
            raise Refusal(*self._refusals[unmet])

    def _unmet(self, action: str, situation: NamedTuple) -> str | None:
        return next((name for name in self._needs[action] if not getattr(situation, name)), None)


SHARED_REFUSALS = {
    "chat": ("no_chat", "Here there are only the reactions."),
    "reports": ("no_operator", "Nobody reads reports on this server."),
}
