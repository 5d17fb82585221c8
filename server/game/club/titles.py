"""A club's title. One that the page made from the founder's name follows that name."""

import re
from typing import Final

from engine.refusal import Refusal
from server.game.club.draft import ClubDraft
from server.game.club.facts import Arranged
from server.game.club.state import Club
from server.game.roster.identity import ANONYMOUS, Identity
from server.game.roster.names import tidy

TITLE_LIMIT: Final = 40
FOUNDER: Final = "m1"
# `club.usualTitle` in each of the page's languages. Stored clubs have such titles, so none may go.
FORMS: Final = (
    *("{plain}’s club", "Club de {plain}", "Clube de {plain}", "Chez {plain}"),
    *("Club von {plain}", "{plain} 的俱乐部", "نادي {plain}"),
    "{plain}'s club",  # the first of them, as a keyboard gives it
)


def clean_title(title: str) -> str:
    if title := tidy(title, TITLE_LIMIT):
        return title
    raise Refusal("bad_name", "Please give a title with at least one visible character.")


def form_of(club: Club) -> str:
    """The form from which the title was made, or nothing if someone typed it."""
    founder = club.members.get(FOUNDER) or club.suspended.get(FOUNDER)
    return club.title_form or (founder and _names_in(club.title).get(founder.name)) or ""


def set_title(draft: ClubDraft, title: str) -> None:
    draft.add(Arranged(title=clean_title(title), title_form=""))


def follow_founder(draft: ClubDraft, name: str, who: Identity | None = None) -> None:
    """Call this before the founder's name changes. A founder who has left is known by `who`."""
    club = draft.club
    known = (
        form for old, form in _names_in(club.title).items() if who and who.was_called(old, None)
    )
    if form := form_of(club) or next(known, ""):
        set_made_title(draft, form, name)


def set_made_title(draft: ClubDraft, form: str, name: str = ANONYMOUS) -> None:
    club, title = draft.club, clean_title(form.format(plain=name))
    if (club.title, club.title_form) != (title, form):
        draft.add(Arranged(title=title, title_form=form))


def _names_in(title: str) -> dict[str, str]:
    """Each name from which the page would make this title, with the form."""
    matches = ((re.fullmatch(form.format(plain="(.+)"), title), form) for form in FORMS)
    return {found[1]: form for found, form in matches if found}
