"""Who is connected, on which nodes, and whether any of their pages is in sight."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from msgspec import structs

from server.game.roster import screens
from server.game.roster.draft import Draft
from server.game.roster.facts import PersonGone, PersonSet, RosterChanged, WhyGone
from server.game.roster.identity import person_id
from server.game.roster.state import Roster


def connect(draft: Draft[Any], id: str, node: str) -> bool:
    """Note that this person has a socket on this node, and say whether that is new."""
    nodes = draft.roster.people[id].nodes
    if node not in nodes:
        back = {"expected": False, "excused": False, "seated_asleep": False}
        draft.amend(id, nodes=(*nodes, node), seen=draft.now, waited_at=0, **back)
    return node not in nodes


def disconnect(draft: Draft[Any], gone: Callable[[str, str], bool]) -> list[str]:
    """Drop each connection for which `gone(player, node)` holds. Returns who is now away."""
    roster, now_away = draft.roster, []
    for id, who in roster.people.items():
        if (nodes := tuple(node for node in who.nodes if not gone(who.player, node))) != who.nodes:
            # Even within one millisecond, they were here with everyone who has joined so far.
            seen = max(draft.now, *(other.since for other in roster.people.values()))
            draft.amend(id, nodes=nodes, seen=seen, waited_at=0)
            now_away += [] if nodes else [id]
    showing = {screen: node for screen, node in roster.screens.items() if not gone(screen, node)}
    draft.change_roster(screens=showing)
    return now_away


def note_device(draft: Draft[Any], player: str, device: str) -> None:
    """Note which device a player is on. Like an id, its hash follows nobody from place to place."""
    if device and (id := draft.roster.id_of(player)):
        draft.amend(id, device=person_id(draft.state.id, device))


def excuse(draft: Draft[Any], ids: Iterable[str]) -> None:
    """Leave those of these people who are away out of every deal, until they are back."""
    for id in ids:
        if draft.roster.people[id].away:
            draft.amend(id, excused=True)


def mark_looking(draft: Draft[Any], player: str, node: str, on: bool) -> None:
    """Note whether any of this player's pages on this node is in sight."""
    if id := draft.roster.id_of(player):
        who = draft.roster.people[id]
        hidden = (one for one in who.nodes if (not on if one == node else one in who.hidden))
        now = structs.replace(who, hidden=tuple(hidden))
        looked_at = draft.now if who.looking and not now.looking else who.looked_at
        draft.amend(id, hidden=now.hidden, looked_at=looked_at)


def is_shown_as_away(roster: Roster, players: Collection[str], node: str) -> bool:
    """Is any of these players, who all have a socket on this node, not listed as having one?"""
    return any(who.player in players and node not in who.nodes for who in roster.people.values())


def has_replaced_token(roster: Roster, viewer: str, generation: int) -> bool:
    """Did this viewer come in with a token that has since been replaced?"""
    return generation < roster.generations.get(screens.owner(viewer), 0)


def why_gone(roster: Roster, facts: Sequence[object], viewer: str) -> WhyGone | None:
    """Why a player or a screen is no longer there after these facts, if that is known."""
    for fact in reversed(facts):
        if type(fact) is PersonGone and fact.player == viewer:
            return fact.why
        if type(fact) is PersonSet and fact.moved_from == viewer:
            return "moved"
        passes_changed = type(fact) is RosterChanged and fact.screen_passes is not None
        if passes_changed and screens.is_screen(viewer):
            return "removed"
    return "removed" if screens.owner(viewer) in roster.removed else None
