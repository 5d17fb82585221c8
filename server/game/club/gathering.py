"""Getting a club together: its next game, and "I want to play"."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Final

from msgspec import structs

from engine.refusal import Refusal
from protocol.commands import SetNextGame
from protocol.messages import Nudged
from server.game.club.draft import ClubDraft
from server.game.club.facts import NextGameSet, Notified
from server.game.club.state import Club, NextGame

BETWEEN_NUDGES_MS: Final = 3_600_000
WARNING_MS: Final = 600_000  # before the next game
_SHOWN_AFTER_MS: Final = 2 * 3_600_000
_FURTHEST_MS: Final = 366 * 86_400_000
_FORGOTTEN_MS: Final = 60 * 86_400_000  # or a weekly game would keep an unused club for ever


def set_next_game(draft: ClubDraft, command: SetNextGame) -> None:
    first, was = command.at, draft.club.next_game
    if first is None:
        draft.add(NextGameSet(None))
        return
    zone = _known_zone(draft, first, command)
    if was and (was.at, was.weekly, was.zone) == (first, command.weekly, zone):
        return  # saved unchanged, perhaps in a week when the clocks skip its hour, or once begun
    at = draft.context.weekly_after(draft.now, first, zone) if command.weekly else first
    if not draft.now < at < draft.now + _FURTHEST_MS:
        raise Refusal("bad_time", "The next game must be in the future, and within a year.")
    game = NextGame(at, first, command.weekly, zone)
    if was and was.at == at:  # the answers were about this very time
        game = structs.replace(game, answers=was.answers, announced=was.announced)
    draft.add(NextGameSet(game))


def _known_zone(draft: ClubDraft, first: int, command: SetNextGame) -> str | None:
    """Give the command's zone or, if we do not know that name, its offset. Refuse if neither."""
    for zone in (command.zone or command.offset, command.offset or command.zone):
        with suppress(Refusal):
            draft.context.weekly_after(draft.now, first, zone)
            return zone
    raise Refusal("bad_message", "zone is such as Europe/Paris, and offset such as +05:30.")


def answer(draft: ClubDraft, id: str, coming: bool) -> None:
    game = draft.club.next_game
    assert game
    answers = {other: yes for other, yes in game.answers.items() if other in draft.club.members}
    draft.add(NextGameSet(structs.replace(game, answers=answers | {id: coming})))


def next_due(club: Club) -> int | None:
    if not (game := club.next_game):
        return None
    return game.at + _SHOWN_AFTER_MS if game.announced else game.at - WARNING_MS


def go_on(draft: ClubDraft) -> None:
    """Announce the next game, or once it has passed set the following week's or clear it."""
    club, game, now = draft.club, draft.club.next_game, draft.now
    assert game
    in_use = any(who.nodes or now - who.seen < _FORGOTTEN_MS for who in club.members.values())
    if not game.announced:
        draft.add(NextGameSet(structs.replace(game, announced=True)))
        # Not long after it began, and not again and again because the host keeps moving it.
        if now < game.at + WARNING_MS and now - club.announced_at >= WARNING_MS:
            asked = (id for id in club.members if game.answers.get(id, True))
            draft.add(Notified("next_game", to_tell(club, asked)))
    elif game.weekly and in_use:
        at = draft.context.weekly_after(now, game.first, game.zone)
        draft.add(NextGameSet(NextGame(at, game.first, True, game.zone)))
    else:
        draft.add(NextGameSet(None))


def nudge(draft: ClubDraft, by: str, subscribed: Collection[str]) -> Nudged:
    """Tell the absent members that this one wants to play, and say how many could be told."""
    club = draft.club
    absent = [id for id, who in club.members.items() if not who.looking and id != by]
    in_reach = [id for id in to_tell(club, absent) if club.members[id].player in subscribed]
    told = [id for id in in_reach if draft.now - club.membership(id).nudged_at >= BETWEEN_NUDGES_MS]
    if told:
        draft.add(Notified("nudge", tuple(told), by))
    return Nudged(len(told), len(in_reach) - len(told), len(absent) - len(in_reach))


def to_tell(club: Club, ids: Iterable[str]) -> tuple[str, ...]:
    """Those of these members who should get a notification: they want them, and are not looking."""
    return tuple(id for id in ids if not (club.members[id].looking or club.membership(id).silenced))
