"""A table becomes a club. Its people keep what they had there, and nobody gains anything."""

from collections.abc import Sequence

from server.game.club import members, seating
from server.game.club.draft import ClubDraft
from server.game.club.facts import Arranged
from server.game.roster import screens
from server.game.table.state import Seat, Table, Watcher


def from_table(
    draft: ClubDraft, table: Table, founders: Sequence[Seat | Watcher], by: str, *, split: bool
) -> None:
    club = draft.club
    for who in sorted(founders, key=lambda who: who.player != by):
        id = members.enrol(draft, who.player or "", who.name, who.face)
        draft.amend(id, time=who.time, program=who.program, since=0)  # they all know each other
    draft.add(Arranged(locked=table.locked))
    if not split:
        return
    if host := club.id_of(table.rightful_host or ""):  # and `by` is only standing in
        draft.amend(club.host, cohost=True)
        draft.add(Arranged(host=host))
    # Those who only watched go on watching, through a lock too.
    for watcher in (watcher for watcher in table.watchers if not club.id_of(watcher.player)):
        members.give_screen_pass(draft, watcher.player)
    for player in dict.fromkeys(map(screens.owner, table.screens)):
        members.give_screen_pass(draft, player, table.screen_sponsors.get(player))
    present = {who.player for who in founders if who.nodes}
    ids = [id for id, who in club.members.items() if who.player in present]
    seating.seat(draft, ids, fill=len(ids) == 1)
